"""Draws what the robot takes itself to see: outlines, names and ids."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.messages import Shape, Thing
from tutee_core.perception.cloud import Cloud
from tutee_core.perception.images import Colour
from tutee_core.perception.numbering import showing
from tutee_core.perception.surfaces import as_mask

INK = (0, 255, 255)
TYPE_SIZE = 0.03
"""As a share of the picture's shorter side."""


@dataclass(frozen=True)
class Tracked:
    thing: Thing
    points: Array


@dataclass(frozen=True)
class Annotated:
    stamp: float
    frame: str
    colour: Colour


def caption(thing: Thing) -> str:
    return f"{thing.id} {thing.name}" + f" ({', '.join(thing.names)})" * bool(thing.names)


def edges(shape: Shape) -> Array:
    """Of the prism that the planner takes it for: the two ends of each edge, in the base frame."""
    outline = geometry.polygon(shape.outline)
    low, high = (np.c_[outline, np.full(len(outline), z)] for z in (shape.bottom, shape.top))
    pairs = (low, np.roll(low, 1, axis=0)), (high, np.roll(high, 1, axis=0)), (low, high)
    return np.vstack([np.stack(pair, axis=1) for pair in pairs])


def annotate(views: Mapping[int, Cloud], tracked: Sequence[Tracked]) -> Annotated | None:
    """Each view below the last. None before the first picture."""
    if not views:
        return None
    latest = max((cloud.picture for cloud in views.values()), key=lambda picture: picture.stamp)
    tiles = [_draw(cloud, tracked) for cloud in views.values()]
    return Annotated(latest.stamp, latest.frame, np.vstack(tiles))


def _draw(cloud: Cloud, tracked: Sequence[Tracked]) -> Colour:
    picture, captions = cloud.picture.colour.copy(), []
    for one in tracked:
        if (mask := as_mask(cloud, showing(cloud, one.points))).any():
            whole = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
            contours = cv2.findContours(whole, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
            cv2.drawContours(picture, contours, -1, INK, 2)
            left, top, width, _ = cv2.boundingRect(whole)
            captions.append((caption(one.thing), left + width / 2, top))
    return _write(picture, captions)


def _write(picture: Colour, captions: Sequence[tuple[str, float, int]]) -> Colour:
    """Each above its object, within the picture, and clear of those before it."""
    image, size = Image.fromarray(picture), max(round(TYPE_SIZE * min(picture.shape[:2])), 11)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(size)
    taken: list[tuple[float, float, float]] = []
    for text, middle, top in captions:
        width = pen.textlength(text, font)
        left, row = max(min(middle - width / 2, image.width - width), 0), max(top - size - 4, 0)
        while any(a < left + width and left < b and abs(row - at) < size for a, b, at in taken):
            row += size // 2
        taken.append((left, left + width, row))
        pen.text((left, row), text, "white", font, stroke_width=2, stroke_fill="black")
    return np.array(image)
