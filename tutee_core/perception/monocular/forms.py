"""The simple solids that an outline is taken to show, since one picture holds no distances."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.messages import Shape

FLOOR = 0.006
"""How thick a vessel's bottom is taken to be."""
_AROUND = np.array([geometry.heading(math.tau * (i + 0.5) / 32) for i in range(32)])


@dataclass(frozen=True)
class Form:
    name: str
    side: tuple[tuple[float, float], ...]
    """Shares of its height, each with the share of its full width that it has there."""
    ratio: float
    """Its usual height over its width."""
    firmness: float
    """How much that counts against the outline, which says nothing of a wide dish's height."""
    widths: tuple[float, float] = (0.008, 0.13)
    corner: float = 1.0
    """The radius of its corners, as a share of half its width. At 1 it is round."""
    hollow: bool = False
    level: bool = True
    handled: bool = False
    odds: float = 0.0
    """Its log odds against the other forms, before anything is seen."""

    @property
    def is_round(self) -> bool:
        return self.corner == 1


_UPRIGHT, _WIDE = ((0.0, 1.0), (1.0, 1.0)), (0.075, 0.4)
_SPHERE = tuple((0.5 - math.cos(a) / 2, math.sin(a)) for a in np.linspace(0, math.pi, 17))
FORMS = (
    Form("box", _UPRIGHT, 1.0, 1.0, (0.008, 0.4), corner=0.04),
    Form("cylinder", _UPRIGHT, 1.5, 1.0, odds=-3.0),
    Form("can", ((0, 0.85), (0.06, 1), (0.88, 1), (1, 0.8)), 1.8, 4.0),
    Form("cup", _UPRIGHT, 1.1, 3.0, (0.025, 0.13), hollow=True, handled=True),
    Form("bottle", ((0, 0.9), (0.04, 1), (0.6, 1), (0.8, 0.45), (1, 0.45)), 3.0, 4.0, level=False),
    Form("ball", _SPHERE, 1.0, 300.0, (0.008, 0.3), level=False),
    Form("bowl", ((0, 0.6), (0.25, 0.82), (0.6, 0.95), (1, 1)), 0.31, 60.0, _WIDE, hollow=True),
    Form("plate", ((0, 0.7), (1, 1)), 0.1, 60.0, _WIDE, hollow=True),
    Form("tray", ((0, 0.92), (1, 1)), 0.12, 30.0, _WIDE, corner=0.25, hollow=True),
)


@dataclass(frozen=True)
class Solid:
    """Standing upright on a level surface, at the height `base`."""

    form: Form
    x: float
    y: float
    yaw: float
    length: float
    width: float
    height: float
    base: float

    @property
    def centre(self) -> Array:
        return np.array([self.x, self.y])

    @property
    def top(self) -> float:
        return self.base + self.height

    @property
    def surface(self) -> float:
        """The height at which something would rest on it or in it."""
        return self.base + min(FLOOR, self.height / 2) if self.form.hollow else self.top

    def reach(self, directions: Array) -> Array:
        """How far its footprint extends from its centre along each."""
        straight, corner = self._sides()
        return np.asarray(np.abs(directions @ geometry.axes(self.yaw).T) @ straight + corner)

    def rim(self) -> Array:
        """Its footprint, about its centre."""
        straight, corner = self._sides()
        return np.asarray(
            (np.sign(_AROUND) * straight + _AROUND * corner) @ geometry.axes(self.yaw)
        )

    def covers(self, point: Array) -> bool:
        return geometry.depth_inside(point - self.centre, self.rim()) > 0

    def shape(self, handles: Array) -> Shape:
        """`handles` are points of its thin parts, in plan."""
        body = geometry.hull(self.centre + self.rim())
        outlines = map(geometry.flatten, (geometry.hull(np.vstack([body, handles])), body))
        return Shape(
            next(outlines), next(outlines), self.base, self.top, self.surface, self.form.level
        )

    def _sides(self) -> tuple[Array, float]:
        halves = np.array([self.length, self.width]) / 2
        corner = self.form.corner * float(halves.min())
        return halves - corner, corner
