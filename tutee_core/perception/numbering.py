"""Draws numbers on the objects that the user is asked to choose among."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tutee_core.arrays import Array
from tutee_core.perception.cloud import Cloud, Pixels
from tutee_core.perception.evidence import SAME_DEPTH
from tutee_core.perception.images import Colour

TYPE_SIZE = 0.075
"""As a share of the picture's shorter side."""
SHOWN = 0.6
"""The share of an object that another view than its own must show, to be numbered there too."""

Spot = tuple[int, int]
"""A column and a row."""


@dataclass(frozen=True)
class Candidate:
    number: int
    view: int
    points: Array


@dataclass(frozen=True)
class Mark:
    number: int
    pixel: Spot
    """What the number stands on, or points to when there is no room."""
    point: tuple[float, ...]
    """What the camera saw at that pixel, in the arm's base frame."""


@dataclass(frozen=True)
class Numbered:
    stamp: float
    frame: str
    colour: Colour
    marks: tuple[Mark, ...]


def draw_numbers(views: Mapping[int, Cloud], candidates: Sequence[Candidate]) -> Numbered | None:
    """One view that shows them all, or else their own views, each below the last."""
    shown = {view: dict(_shown(view, cloud, candidates)) for view, cloud in views.items()}
    whole = [view for view in views if len(shown[view]) == len(candidates)]
    own = [view for view in views if any(candidate.view == view for candidate in candidates)]
    tiles: list[Colour] = []
    marks: list[Mark] = []
    for view in whole[:1] or own:
        tile, found = _draw(views[view], shown[view], sum(map(len, tiles)))
        tiles.append(tile)
        marks += found
    if not marks:
        return None
    latest = max((cloud.picture for cloud in views.values()), key=lambda picture: picture.stamp)
    marks.sort(key=lambda mark: mark.number)
    return Numbered(latest.stamp, latest.frame, np.vstack(tiles), tuple(marks))


def showing(cloud: Cloud, points: Array) -> Pixels:
    """The pixel of each point that the picture shows."""
    pixels, depths = cloud.project(points)
    return pixels[(pixels >= 0) & (np.abs(cloud.depth[pixels] - depths) < 2 * SAME_DEPTH)]


def _shown(view: int, cloud: Cloud, among: Sequence[Candidate]) -> Iterator[tuple[int, Pixels]]:
    """Each candidate's number and pixels. In its own view, a hidden one has those that hide it."""
    for candidate in among:
        seen, is_own = showing(cloud, candidate.points), candidate.view == view
        if len(seen) >= SHOWN * len(candidate.points) or (is_own and len(seen)):
            yield candidate.number, seen
        elif is_own and ((pixels := cloud.project(candidate.points)[0]) >= 0).any():
            yield candidate.number, pixels[pixels >= 0]


def _draw(cloud: Cloud, shown: Mapping[int, Pixels], top: int) -> tuple[Colour, list[Mark]]:
    size = max(round(TYPE_SIZE * min(cloud.width, cloud.height)), 16)
    image = Image.fromarray(cloud.picture.colour)
    pen, font, marks = ImageDraw.Draw(image), ImageFont.load_default(size), []
    spots = {number: _innermost(cloud, pixels) for number, pixels in shown.items()}
    places = dict(zip(spots, _spread(list(spots.values()), size, image.size), strict=True))
    for number, (column, row) in spots.items():
        if places[number] != (column, row):
            for ink, width in (("black", size // 6), ("white", size // 12)):
                pen.line([(column, row), places[number]], ink, width)
        point = cloud.points(np.array([row * cloud.width + column]))[0]
        marks.append(Mark(number, (column, top + row), tuple(point.tolist())))
    for number, place in places.items():  # White in black reads on any paint, and hides little.
        for ink, stroke in (("black", size / 9), ("white", size / 36)):
            pen.text(place, str(number), ink, font, "mm", stroke_width=stroke)
    return np.array(image), marks


def _innermost(cloud: Cloud, pixels: Pixels) -> Spot:
    """Of its own pixels, since the middle of a bowl may show what is in it."""
    mask = np.zeros((cloud.height, cloud.width), np.uint8)
    mask.flat[pixels] = 1
    filled = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    inside = cv2.distanceTransform(np.pad(filled, 1), cv2.DIST_L2, 5)[1:-1, 1:-1].ravel()
    deep = np.array(np.divmod(pixels[inside[pixels] >= 0.8 * inside[pixels].max()], cloud.width)).T
    row, column = deep[np.linalg.norm(deep - deep.mean(axis=0), axis=1).argmin()].tolist()
    return column, row


def _spread(spots: Sequence[Spot], size: int, frame: Spot) -> list[Spot]:
    """Where to write: on the spot, or towards the picture's middle if another number is there."""
    places: list[Spot] = []
    for spot in spots:
        column, row = np.clip(spot, size // 2, np.subtract(frame, size // 2)).tolist()
        step = size * (3 if column < frame[0] / 2 else -3) // 2
        tries = ((x, row) for x in count(column, step))
        places.append(
            next(at for at in tries if all(math.dist(at, p) > 0.9 * size for p in places))
        )
    return places
