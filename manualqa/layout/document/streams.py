"""Whether the data of a PDF stream is intact, judged by what each encoding lets us check."""

import re
import struct
from collections.abc import Sequence

import simplejpeg
from zlib_ng import zlib_ng

# A failed disk or download leaves whole blocks of zeros. Text and compressed data have no such runs.
ZEROED_BLOCK = bytes(1024)
INFLATE_STEP_BYTES = 1 << 20

_FLATE_HEADER_BYTES = 2
_FLATE_FLUSH = b"\x00\x00\xff\xff"
_ZEROS_IN_TEXT = bytes(16)
_INLINE_IMAGE = re.compile(rb"\bBI\b.*?\bID\s.*?\sEI\b", re.DOTALL)
_ZEROS_IN_CODE = bytes(256)
_JPEG_START, _JPEG_SCAN, _JPEG_END = b"\xff\xd8", b"\xff\xda", b"\xff\xd9"
_NO_JPEG_MARKER = re.compile(rb"\xff[\x02-\xbf]")
_JPEG_DAMAGE = re.compile(
    r"(?i)premature|bad huffman|bogus|instead of RST|\d\d+ extraneous|missing|not defined"
)
_JPEG_2000_DATA = b"\xff\x4f\xff\x51"
_CID_OPERATOR = b"\x0c\x1e"
_FONT_HEADER_BYTES = 256
_TRUETYPE_SIGNATURES = (b"\x00\x01\x00\x00", b"true", b"OTTO")


def is_intact(data: bytes, filters: Sequence[str], kind: str) -> bool:
    """`data` is as stored, and `kind` is "content", "font", "image" or anything else."""
    if not data.strip(b"\r\n "):
        return True
    match filters[0] if filters else None:
        case "FlateDecode":
            return _inflates(data)
        case "DCTDecode":
            return _is_intact_jpeg(data)
        case "JPXDecode":
            return ZEROED_BLOCK not in data.partition(_JPEG_2000_DATA)[2]
        case None | "Crypt":
            return _is_intact_plain(data, kind)
    return _ZEROS_IN_CODE not in data


def _inflates(data: bytes) -> bool:
    try:
        if _reaches_end(data, zlib_ng.MAX_WBITS):
            return True
        # Some producers leave out the checksum, or flush the stream without ending it.
        is_flushed = data.rstrip(b"\r\n").endswith(_FLATE_FLUSH)
        return is_flushed or _reaches_end(data[_FLATE_HEADER_BYTES:], -zlib_ng.MAX_WBITS)
    except zlib_ng.error:  # type: ignore[misc]
        return False


def _reaches_end(data: bytes, window_bits: int) -> bool:
    """The output is dropped step by step, since a small stream may unpack to gigabytes."""
    inflater = zlib_ng.decompressobj(window_bits)
    for start in range(0, len(data), INFLATE_STEP_BYTES):
        rest = data[start : start + INFLATE_STEP_BYTES]
        while not inflater.eof and inflater.decompress(rest, INFLATE_STEP_BYTES):
            rest = inflater.unconsumed_tail
    return inflater.eof


def _is_intact_jpeg(data: bytes) -> bool:
    scan = data[: data.rfind(_JPEG_END)].rpartition(_JPEG_SCAN)[2].partition(_JPEG_END)[0]
    if _JPEG_START not in data or _NO_JPEG_MARKER.search(scan):
        return False
    picture = data[data.index(_JPEG_START) :] + _JPEG_END  # some producers leave the end marker out
    try:
        # MuPDF and Pillow decode a broken JPEG without a word.
        simplejpeg.decode_jpeg_header(picture, strict=True)
        # Decoding is slow, so only suspects are decoded. A plain background gives zeros too.
        if _ZEROS_IN_CODE in data or not data.rstrip().endswith(_JPEG_END):
            simplejpeg.decode_jpeg(picture, min_height=1, min_width=1, strict=True)
    except ValueError as error:
        # Other complaints, such as an unknown version in the header, are about healthy files.
        return not _JPEG_DAMAGE.search(str(error))
    return True


def _is_intact_plain(data: bytes, kind: str) -> bool:
    if kind == "content":
        return _ZEROS_IN_TEXT not in data or _ZEROS_IN_TEXT not in _INLINE_IMAGE.sub(b"", data)
    if kind == "font" and ZEROED_BLOCK in data:
        if data.startswith(_TRUETYPE_SIGNATURES):
            return _font_tables_add_up(data)
        # Font collections and CID-keyed fonts have long runs of zeros, and no checksums that we read.
        return data.startswith(b"ttcf") or _CID_OPERATOR in data[:_FONT_HEADER_BYTES]
    return True  # zeros in raw pixels are black


def _font_tables_add_up(font: bytes) -> bool:
    """A subset font has long runs of zeros too, so the checksum of each table with such a run decides."""
    count = int.from_bytes(font[4:6])
    directory = font[12 : 12 + 16 * count]
    if len(directory) < 16 * count or bytes(16) in directory:
        return False
    for _tag, checksum, start, length in struct.iter_unpack(">4sIII", directory):
        table = font[start : start + length] + bytes(-length % 4)
        if checksum and ZEROED_BLOCK in table:
            words = struct.unpack_from(f">{len(table) // 4}I", table)
            if sum(words) % 2**32 != checksum:
                return False
    return True
