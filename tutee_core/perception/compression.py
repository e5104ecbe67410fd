"""The wire formats of image_transport's `compressed` and `compressedDepth` plugins."""

from __future__ import annotations

import struct
from typing import Any

import cv2
import numpy as np

from tutee_core.perception.images import Colour, Depth, ImageError, RawImage
from tutee_core.robots.profile import Camera

COLOUR, DEPTH = "/compressed", "/compressedDepth"
"""What each adds to a topic's name."""
_HEADER = struct.Struct("<iff")
"""A format number that is always 0, and the two constants that quantise float depth."""
# Objects are cut apart by hue, which JPEG would otherwise keep at half the resolution.
_JPEG = (
    *(cv2.IMWRITE_JPEG_QUALITY, 95),
    *(cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444),
)


def is_compressed(topic: str) -> bool:
    return topic.endswith((COLOUR, DEPTH))


def compressed(camera: Camera) -> Camera:
    """The same camera, by its compressed topics."""
    topics = {"color": (camera.color, COLOUR), "depth": (camera.depth, DEPTH)}
    raw = {
        key: name + end for key, (name, end) in topics.items() if name and not is_compressed(name)
    }
    return camera.model_copy(update=raw)


def pack_colour(colour: Colour) -> tuple[str, bytes]:
    """The `format` and `data` of a `sensor_msgs/CompressedImage`."""
    data = cv2.imencode(".jpg", cv2.cvtColor(colour, cv2.COLOR_RGB2BGR), _JPEG)[1]
    return "rgb8; jpeg compressed bgr8", data.tobytes()


def pack_depth(depth: Depth) -> tuple[str, bytes]:
    """In whole millimetres, which loses nothing of a camera that reports them."""
    millimetres = np.where(depth < 65.5, np.rint(depth * 1000), 0).astype(np.uint16)
    data = cv2.imencode(".png", millimetres)[1]
    return "16UC1; compressedDepth png", _HEADER.pack(0, 0, 0) + data.tobytes()


def unpack(stamp: float, frame: str, format_: str, data: Any) -> RawImage:
    encoding, _, how = (part.strip() for part in format_.partition(";"))
    if how.startswith("compressedDepth") or (not how and encoding in ("16UC1", "32FC1")):
        if how not in ("", "compressedDepth", "compressedDepth png"):
            raise ImageError(f"its format is '{how}'; set the driver's format to png")
        pixels = _depth(encoding, memoryview(data))
        encoding = "32FC1" if pixels.dtype == np.float32 else "16UC1"
    else:
        pixels = _decoded(memoryview(data), cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
        encoding = "rgb8" if how.endswith("compressed rgb8") else "bgr8"
    height, width = pixels.shape[:2]
    return RawImage(stamp, frame, width, height, encoding, pixels.strides[0], pixels)


def _depth(encoding: str, data: memoryview) -> Any:
    pixels = _decoded(data[_HEADER.size :], cv2.IMREAD_UNCHANGED)
    if pixels.dtype != np.uint16 or pixels.ndim != 2:
        raise ImageError("a depth frame is not one channel of 16 bits")
    if encoding != "32FC1":
        return pixels
    _, scale, offset = _HEADER.unpack_from(data)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(pixels > 0, scale / (pixels - np.float32(offset)), 0).astype(np.float32)


def _decoded(data: memoryview, flags: int) -> Any:
    try:
        pixels = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    except cv2.error:
        pixels = None
    if pixels is None:
        raise ImageError("a frame is not a whole JPEG or PNG picture")
    return pixels
