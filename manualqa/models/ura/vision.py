"""A region's appearance: one pass of a frozen vision transformer over its page, pooled by its box."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from manualqa.models.hub import backbone_folder
from manualqa.models.pretrained import load_pretrained
from manualqa.models.runtimes.choice import resolve_torch_runtime
from manualqa.models.runtimes.torch_runtime import DTYPES
from manualqa.schemas.models import Backbone
from manualqa.schemas.regions import Box
from manualqa.schemas.settings import RuntimeOptions

# ImageNet's, with which DINOv2 was trained.
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class VisionBackbone:
    # A page is stretched to a square of this side.
    page_pixels = 224

    def __init__(self, backbone: Backbone, options: RuntimeOptions) -> None:
        resolved = resolve_torch_runtime(options)
        self._device, self._dtype = resolved.device, DTYPES[resolved.precision]
        self._model: Any = load_pretrained(
            transformers.AutoModel, backbone_folder(backbone), dtype=self._dtype
        )
        self._model.to(self._device).eval()

    @torch.inference_mode()
    def appearances(self, page: NDArray[np.uint8], boxes: Sequence[Box]) -> NDArray[np.float16]:
        """Of unit length. `page` is [rows, columns, RGB], and the boxes are shares of it."""
        pixels = ((page / 255 - _MEAN) / _DEVIATION).transpose(2, 0, 1)
        side = self.page_pixels // self._model.config.patch_size
        hidden = self._model(torch.from_numpy(pixels)[None].to(self._device, self._dtype)).last_hidden_state
        return pool_by_box(hidden[0, -side * side :].float().view(side, side, -1).cpu().numpy(), boxes)


def pool_by_box(grid: NDArray[np.float32], boxes: Sequence[Box]) -> NDArray[np.float16]:
    """Each patch of the [rows, columns, width] grid weighs as much as the box covers of it."""
    side = len(grid)
    corners, cells = np.array(boxes) * side, np.arange(side)
    # Even an empty box, or one off the page, takes a sliver of the nearest patch.
    starts = corners[:, :2, None].clip(0, side - 0.01)
    ends = np.maximum(corners[:, 2:, None], starts + 0.01)
    covered = (np.minimum(ends, cells + 1) - np.maximum(starts, cells)).clip(0)
    pooled = (covered[:, 1, :, None] * covered[:, 0, None, :]).reshape(len(boxes), -1) @ grid.reshape(
        side**2, -1
    )
    return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True), "<f2")
