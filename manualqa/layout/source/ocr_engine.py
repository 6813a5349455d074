"""RapidOCR, whose models come inside its wheel, with most of its recogniser turned into int8."""

import tempfile
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from rapidocr import RapidOCR

MAX_SIDE_PIXELS = 6000
# Bounds the detector's memory. The lines that it finds are still read at full size.
DETECTION_SIDE_PIXELS = 1600

_RECOGNISER = "models/PP-OCRv6_rec_small.onnx"
_LINE_PIXELS = 48
# A narrower layer gains nothing from int8.
_MIN_CHANNELS = 96
# Seven bits, because x86 without VNNI overflows on eight. All processors use them, to read the same text.
_WEIGHT_PEAK = 63


@cache
def ocr_engine() -> Any:
    with tempfile.TemporaryDirectory() as scratch:
        recogniser = Path(scratch, "recogniser.onnx")
        onnx.save(with_int8_layers(published_recogniser()), recogniser)
        engine = RapidOCR(
            params={
                "Global.log_level": "critical",
                "Global.use_cls": False,
                "Global.text_score": 0.0,
                "Global.max_side_len": MAX_SIDE_PIXELS,
                "Det.limit_type": "max",
                "Det.limit_side_len": DETECTION_SIDE_PIXELS,
                "Rec.model_path": str(recogniser),
                # Dynamic int8 takes its scales from the whole batch, so each line is read alone.
                "Rec.rec_batch_num": 1,
                # The width is a minimum, to which short lines are padded.
                "Rec.rec_img_shape": [3, _LINE_PIXELS, _LINE_PIXELS],
                # Without it, each layer asks the system for fresh memory, a third of the detector's time.
                "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
                "EngineConfig.onnxruntime.intra_op_num_threads": 1,
                "EngineConfig.onnxruntime.inter_op_num_threads": 1,
            }
        )
        # The engine opens the file at its first line.
        engine.recognize_txt([np.zeros((_LINE_PIXELS, _LINE_PIXELS, 3), np.uint8)])
    return engine


def published_recogniser() -> onnx.ModelProto:
    return onnx.load_from_string((files("rapidocr") / _RECOGNISER).read_bytes())


def with_int8_layers(model: onnx.ModelProto) -> onnx.ModelProto:
    """Its wide 1x1 convolutions become matrix products, for which ONNX Runtime has fast int8 kernels."""
    graph, nodes = model.graph, []
    weights = {tensor.name: tensor for tensor in graph.initializer}
    for node in graph.node:
        kernel = weights.get(node.input[-1]) if node.op_type == "Conv" else None
        if kernel is None or list(kernel.dims[2:]) != [1, 1] or min(kernel.dims[:2]) < _MIN_CHANNELS:
            nodes.append(node)
            continue
        matrix = numpy_helper.to_array(kernel)[:, :, 0, 0].T
        scales = np.abs(matrix).max(axis=0).clip(min=1e-12) / _WEIGHT_PEAK
        kernel.CopyFrom(numpy_helper.from_array(np.rint(matrix / scales).astype(np.int8), kernel.name))
        [output] = node.output
        rows, products, scales_name = (f"{output}.{name}" for name in ("rows", "products", "scales"))
        graph.initializer.append(numpy_helper.from_array(scales, scales_name))
        factors = [rows, kernel.name, scales_name]
        nodes += [
            helper.make_node("Transpose", [node.input[0]], [rows], perm=[0, 2, 3, 1]),
            helper.make_node("DynamicQuantizeMatMul", factors, [products], domain="com.microsoft"),
            helper.make_node("Transpose", [products], [output], perm=[0, 3, 1, 2]),
        ]
    del graph.node[:]
    graph.node.extend(nodes)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return model
