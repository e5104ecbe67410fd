"""The camera's newest picture for people to watch, with where the objects are in it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np

from tutee_core import geometry
from tutee_core.messages import Region, Viewfinder
from tutee_core.perception.annotating import Tracked
from tutee_core.perception.cloud import Cloud, Pixels
from tutee_core.perception.evidence import SAME_COLOUR
from tutee_core.perception.images import Colour
from tutee_core.perception.numbering import SHOWN, showing

QUALITY = 80
UNCHANGED = 0.6
"""The share of an object's pixels that must look as they did, for its outline to be kept."""


@dataclass(frozen=True)
class _Found:
    region: Region
    pixels: Pixels
    colours: Colour


class Outlines:
    """In the pictures that were last taken in: one view that shows every object, or else all.

    Each view is then below the last, and an object is outlined in the one that shows most of it.
    """

    def __init__(self, views: Mapping[int, Cloud], tracked: Sequence[Tracked]) -> None:
        whole = (
            cloud
            for cloud in views.values()
            if all(len(showing(cloud, one.points)) >= SHOWN * len(one.points) for one in tracked)
        )
        clouds = list(islice(whole, 1)) or list(views.values())
        self._pictures = [cloud.picture for cloud in clouds]
        self._found = [found for one in tracked if clouds and (found := _find(one, clouds))]

    def as_taken(self) -> Viewfinder | None:
        if not self._pictures:
            return None
        colour = np.vstack([picture.colour for picture in self._pictures])
        return _encoded(self._pictures[-1].stamp, colour, self._found)

    def over(self, stamp: float, colour: Colour) -> Viewfinder:
        """A later picture, without the outline of whatever has moved or been covered since."""
        if [picture.colour.shape for picture in self._pictures] != [colour.shape]:
            return _encoded(stamp, colour, ())
        pixels = colour.reshape(-1, 3)

        def is_there(found: _Found) -> bool:
            change = cv2.absdiff(pixels[found.pixels], found.colours).max(axis=1)
            return bool((change <= SAME_COLOUR).mean() >= UNCHANGED)

        return _encoded(stamp, colour, list(filter(is_there, self._found)))


def _find(one: Tracked, clouds: Sequence[Cloud]) -> _Found | None:
    shown = ((showing(cloud, one.points), number) for number, cloud in enumerate(clouds))
    pixels, number = max(shown, key=lambda view: len(view[0]))
    if len(pixels) < 3:
        return None
    rows, columns = np.divmod(pixels, (cloud := clouds[number]).width)
    hull = cv2.convexHull(np.c_[columns, rows + number * cloud.height].astype(np.int32))
    name = next(iter(one.thing.names), one.thing.name)
    region = Region(one.thing.id, name, geometry.flatten(hull.astype(float)))
    return _Found(region, pixels, cloud.colour[pixels])


def _encoded(stamp: float, colour: Colour, found: Sequence[_Found]) -> Viewfinder:
    options = [cv2.IMWRITE_JPEG_QUALITY, QUALITY]
    jpeg = cv2.imencode(".jpg", cv2.cvtColor(colour, cv2.COLOR_RGB2BGR), options)[1].tobytes()
    height, width = colour.shape[:2]
    return Viewfinder(stamp, width, height, jpeg, tuple(one.region for one in found))
