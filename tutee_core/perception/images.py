"""Camera messages as arrays, and colour paired with depth."""

from __future__ import annotations

import logging
from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tutee_core.arrays import Array
from tutee_core.robots.profile import Camera

Colour = NDArray[np.uint8]
Depth = NDArray[np.float32]
"""Metres along the optical axis, and 0 where there is no reading."""

_COLOUR = {  # Bytes a pixel, and which of them are red, green and blue.
    "rgb8": (3, slice(0, 3)),
    "rgba8": (4, slice(0, 3)),
    "bgr8": (3, slice(2, None, -1)),
    "bgra8": (4, slice(2, None, -1)),
}
_DEPTH = {"16UC1": ("u2", 0.001), "mono16": ("u2", 0.001), "32FC1": ("f4", 1.0)}
_PAIRED_WITHIN = 0.017
_log = logging.getLogger(__name__)


class ImageError(ValueError):
    """A frame cannot be read."""


@dataclass(frozen=True)
class RawImage:
    """The fields of a `sensor_msgs/Image`."""

    stamp: float
    frame: str
    width: int
    height: int
    encoding: str
    step: int
    data: Any
    big_endian: bool = False


def _check(image: RawImage, encodings: dict[str, Any]) -> int:
    """Return the bytes in a pixel."""
    if image.encoding not in encodings:
        raise ImageError(f"the encoding '{image.encoding}' is not one of {', '.join(encodings)}")
    layout = encodings[image.encoding][0]
    size: int = layout if isinstance(layout, int) else np.dtype(layout).itemsize
    if not image.width or not image.height or image.step < image.width * size:
        raise ImageError(f"{image.width}x{image.height} pixels do not fit a step of {image.step}")
    if (have := memoryview(image.data).nbytes) < (need := image.step * image.height):
        raise ImageError(f"a frame has {have} bytes, where its step and height need {need}")
    return size


def _rows(image: RawImage, size: int) -> NDArray[np.uint8]:
    rows = np.frombuffer(image.data, np.uint8, image.step * image.height)
    return np.ascontiguousarray(rows.reshape(image.height, -1)[:, : image.width * size])


def decode_colour(image: RawImage) -> Colour:
    pixels = _rows(image, _check(image, _COLOUR)).reshape(image.height, image.width, -1)
    return np.ascontiguousarray(pixels[..., _COLOUR[image.encoding][1]])


def decode_depth(image: RawImage) -> Depth:
    rows = _rows(image, _check(image, _DEPTH))
    layout, unit = _DEPTH[image.encoding]
    depth = rows.view((">" if image.big_endian else "<") + layout).astype(np.float32)
    depth *= unit
    depth[~(np.isfinite(depth) & (depth > 0))] = 0
    return depth


@dataclass(frozen=True)
class Picture:
    stamp: float
    frame: str
    colour: Colour
    depth: Depth
    intrinsics: Array


class CameraFeed:
    """Keeps the last few messages of each camera topic. They are decoded only when looked at.

    A camera with no depth topic gives pictures that have no reading anywhere.
    """

    def __init__(self, topics: Camera) -> None:
        self._topics = topics
        self._images: dict[str, deque[RawImage]] = {
            topic: deque(maxlen=6) for topic in (topics.color, topics.depth) if topic
        }
        self._intrinsics: Array | None = None
        self._problems: dict[str, str] = {}

    def add_colour(self, image: RawImage) -> None:
        self._add(self._topics.color, image, _COLOUR)

    def add_depth(self, image: RawImage) -> None:
        self._add(self._topics.depth, image, _DEPTH)

    def drop(self, topic: str, error: ImageError) -> None:
        """Note a frame that could not be read."""
        if self._problems.get(topic) != str(error):
            _log.warning("Dropped a frame on %s: %s", topic, error)
        self._problems[topic] = str(error)

    def set_intrinsics(self, matrix: Array) -> None:
        if matrix[0, 0] > 0 and matrix[1, 1] > 0:
            self._intrinsics = matrix

    @property
    def stamp(self) -> float:
        """Each topic has brought a picture from this time or later."""
        return min(past[-1].stamp if past else -np.inf for past in self._images.values())

    def has_picture_after(self, stamp: float) -> bool:
        return self._intrinsics is not None and self._pair_after(stamp) is not None

    def picture_after(self, stamp: float) -> Picture | None:
        """The newest picture, if it was taken after `stamp`."""
        if self._intrinsics is None or (pair := self._pair_after(stamp)) is None:
            return None
        colour, depth = pair
        size = colour.height, colour.width
        metres = decode_depth(depth) if self._topics.depth else np.zeros(size, np.float32)
        return Picture(depth.stamp, colour.frame, decode_colour(colour), metres, self._intrinsics)

    def newest_colour(self) -> tuple[float, Colour] | None:
        """With its stamp. It needs neither depth nor calibration."""
        images = self._images[self._topics.color].copy()
        return (images[-1].stamp, decode_colour(images[-1])) if images else None

    def _pair_after(self, stamp: float) -> tuple[RawImage, RawImage] | None:
        """With no depth, a colour picture is its own partner."""
        colours = self._after(self._topics.color, stamp)
        depths = self._after(self._topics.depth, stamp) if self._topics.depth else colours
        for depth in reversed(depths) if colours else ():
            colour = min(colours, key=lambda image: abs(image.stamp - depth.stamp))
            aligned = (colour.width, colour.height) == (depth.width, depth.height)
            if aligned and abs(colour.stamp - depth.stamp) <= _PAIRED_WITHIN:
                return colour, depth
        return None

    def why_no_picture(self, stamp: float) -> str:
        for topic in self._images:
            if not self._after(topic, stamp):
                if problem := self._problems.get(topic):
                    return f"I cannot read the pictures on {topic}: {problem}"
                return f"no new pictures are arriving on {topic}"
        if self._intrinsics is None:
            return f"no calibration has arrived on {self._topics.info}"
        return f"the pictures on {' and '.join(self._images)} differ in size or in time"

    def _after(self, topic: str, stamp: float) -> list[RawImage]:
        return [image for image in self._images[topic].copy() if image.stamp > stamp]

    def _add(self, topic: str, image: RawImage, encodings: dict[str, Any]) -> None:
        try:
            _check(image, encodings)
        except ImageError as error:
            self.drop(topic, error)
        else:
            self._problems.pop(topic, None)
            self._images[topic].append(image)
