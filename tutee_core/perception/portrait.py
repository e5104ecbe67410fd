"""An object's crop from a real camera, whose masks are ragged and whose light is uneven."""

from __future__ import annotations

import math

import cv2
import numpy as np

from tutee_core.arrays import Array
from tutee_core.perception.cloud import Cloud, Pixels
from tutee_core.perception.images import Colour
from tutee_core.perception.surfaces import as_mask

_MARGIN = 1.2
_SURROUNDINGS = 0.35
"""How much of them shows through the backdrop. It tells what hides the object from its own edge."""
_WHITE, _MAX_GAIN, _MAX_CAST = 235, 2.0, 1.25


def portrait(cloud: Cloud, pixels: Pixels, size: int, backdrop: tuple[int, int, int]) -> Colour:
    """Upright and well exposed, with all else faded."""
    matrix = cv2.getRotationMatrix2D((0, 0), _lean(cloud, pixels), 1)
    turned = np.column_stack(np.divmod(pixels, cloud.width)[::-1]) @ matrix[:, :2].T
    low, high = turned.min(axis=0), turned.max(axis=0)
    scale = size / (_MARGIN * (high - low).max() + 4)
    matrix = np.column_stack([scale * matrix[:, :2], (size - scale * (low + high)) / 2])
    picture = cv2.warpAffine(
        cloud.picture.colour, matrix, (size, size), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE
    )
    exposed = np.minimum(picture * _gains(cloud), 255)
    soft = cv2.GaussianBlur(as_mask(cloud, pixels).astype(np.float32), (0, 0), 1.5)
    own = np.clip(3 * cv2.warpAffine(soft, matrix, (size, size)) - 0.9, _SURROUNDINGS, 1)[..., None]
    return np.asarray(own * exposed + (1 - own) * backdrop).astype(np.uint8)


def _gains(cloud: Cloud) -> Array:
    """For each channel. The brightest things on the table are taken to be about white."""
    brightest = np.maximum(np.percentile(cloud.colour[cloud.raised][::7], 97, axis=0), 1)
    balance = np.minimum(brightest.max() / brightest, _MAX_CAST)
    return np.asarray(balance * np.clip(_WHITE / brightest.max(), 1, _MAX_GAIN))


def _lean(cloud: Cloud, pixels: Pixels) -> float:
    """By how many degrees clockwise something upright leans at that place in the picture."""
    middle = cloud.surface(pixels).mean(axis=0)
    ends, _ = cloud.project(np.array([middle, middle + np.array([0, 0, 0.05])]))
    down, right = np.diff(np.divmod(ends, cloud.width)).ravel()
    if ends.min() < 0 or math.hypot(down, right) < 8:  # Out of view, or seen from straight above.
        return 90.0 * cloud.quarter_turns
    return math.degrees(math.atan2(right, -down))
