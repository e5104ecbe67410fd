"""Fits a solid to an outline, by how far each reaches in every direction on the table plane.

A slanted view smears an object away from the camera by its height. The near edge gives its place,
the sides its width, and, for a form that is as deep as it is wide, the far edge its height.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.optimize import least_squares

from tutee_core import geometry
from tutee_core.arrays import Array, Mask
from tutee_core.perception.masks import grown
from tutee_core.perception.monocular.forms import FORMS, Form, Solid
from tutee_core.perception.monocular.sight import Sight, opened, window_of
from tutee_core.perception.surfaces import MIN_PIXELS

_DIRECTIONS = np.array([geometry.heading(math.tau * i / 48) for i in range(48)])
_MM = 0.001
_THIN = 0.012
"""Narrower parts are handles, unless the whole thing is small."""
_SQUARE, _TOUCHING, _AS_PUT = 5.0, 0.12, 0.2
"""The weights of a square footprint, of an edge that may be cut short, and of a known place."""


class Outline:
    """Of one region. Any other thing may hide some of it, unless that is known to be `behind` it.

    Where it meets the robot, or what is `unclear`, the object may go on.
    """

    def __init__(
        self, sight: Sight, region: Mask, behind: Mask | None = None, unclear: Mask | None = None
    ) -> None:
        self.sight, self.region, window = sight, region, window_of(region, 6)
        own, corner = region[window], np.array([window[1].start, window[0].start])
        pixel = sight.pixel_size(corner + np.array(own.shape[::-1]) / 2)
        core, body = _without_handles(own, _THIN / pixel)
        handles = opened(own & ~body, 1)
        self.has_handle = bool(handles.sum() > MIN_PIXELS / 2)

        def edge_of(mask: Mask) -> tuple[Mask, Array, Array]:
            edge = mask & ~grown(mask, -1)
            points = sight.in_plan(np.argwhere(edge)[:, ::-1] + corner)
            return edge, points, (points - sight.nadir) @ _DIRECTIONS.T + 0.4 * pixel

        edge, self.points, along = edge_of(body)
        outermost = along > along.max(axis=0) - pixel / 2

        def ends_on(mask: Mask) -> Mask:
            return np.asarray((outermost & grown(mask, 3)[edge][:, None]).any(axis=0))

        others = (sight.things if behind is None else sight.things & ~behind)[window] & ~own
        unseen = (sight.hidden if unclear is None else sight.hidden | unclear)[window]
        # What touches its far side stands behind it, and so cannot hide it.
        away = self.points.mean(axis=0) - sight.nadir
        far = _DIRECTIONS @ away > 0.6 * np.linalg.norm(away)
        self.firm = ~ends_on(unseen) & (far | ~ends_on(others))
        """The directions in which the region ends where the object does."""
        self.extents = np.where(ends_on(handles), edge_of(core)[2].max(axis=0), along.max(axis=0))
        # A handle that barely shows is only a bump, like a box's corner.
        self._rounded = edge_of(opened(own, _thickness(own) / 4))[2].max(axis=0)

    def misfit(self, solid: Solid, touching: float = _TOUCHING) -> Array:
        """In millimetres, for each direction."""
        share, scale = np.array(solid.form.side).T
        slices = _DIRECTIONS @ (solid.centre - self.sight.nadir) + np.outer(
            scale, solid.reach(_DIRECTIONS)
        )
        magnified = self.sight.magnified(solid.base + share * solid.height)
        seen = self._rounded if solid.form.handled else self.extents
        over = ((slices * magnified[:, None]).max(axis=0) - seen) / _MM
        return np.where(self.firm | (over < 0), over, touching * over)


@dataclass(frozen=True)
class Fit:
    solid: Solid
    error: float
    """Roughly the mean distance between the outlines, in millimetres."""


def fits(outline: Outline, base: float, forms: Sequence[Form] = FORMS) -> list[Fit]:
    """Each form that could be this wide, the best first."""
    across = geometry.box(outline.points)[1][0]
    possible = (form for form in forms if 0.7 * form.widths[0] < across < 1.4 * form.widths[1])
    found = (
        min((_fit(outline, start) for start in _starts(outline, form, base)), key=_error)
        for form in possible
    )
    return sorted((fit for fit in found if _is_plausible(fit.solid)), key=_error)


def find_again(outline: Outline, known: Solid, base: float, put: Array | None = None) -> Fit:
    """Only its place is unknown. Where it was `put` settles what the outline leaves open."""

    def solid(values: Array) -> Solid:
        return replace(known, x=values[0] * _MM, y=values[1] * _MM, yaw=values[2] / 50, base=base)

    def misfit(tried: Solid) -> Array:
        if put is None:
            return outline.misfit(tried)
        return np.r_[outline.misfit(tried, 0), _AS_PUT * (tried.centre - put) / _MM]

    middle = _middle(outline, base + known.height / 2) if put is None else put
    turns = [0.0] if known.form.is_round else np.arange(0, math.pi, math.pi / 4)
    return min((_solve(solid, misfit, [*middle / _MM, 50 * yaw]) for yaw in turns), key=_error)


def _fit(outline: Outline, start: Solid) -> Fit:
    form = start.form

    def solid(values: Array) -> Solid:  # Every value is about as fine as a millimetre.
        x, y, height, width, *rest = values
        length, yaw = rest or (width, 0)
        sizes = (max(abs(size), 1) * _MM for size in (length, width, height))
        return Solid(
            form, x * _MM, y * _MM, yaw / 50, next(sizes), next(sizes), next(sizes), start.base
        )

    def misfit(tried: Solid) -> Array:
        tall = math.log(tried.height / min(tried.length, tried.width) / form.ratio)
        oblong = math.tanh(3 * math.log(tried.length / tried.width)) / 3
        return np.r_[outline.misfit(tried), form.firmness * tall, _SQUARE * oblong]

    values = [size / _MM for size in (start.x, start.y, start.height, start.width)]
    return _solve(
        solid, misfit, values + [start.length / _MM, 50 * start.yaw] * (not form.is_round)
    )


def _solve(
    solid: Callable[[Array], Solid], misfit: Callable[[Solid], Array], start: list[float]
) -> Fit:
    def softened(values: Array) -> Array:
        """A few directions that are far out, as at a shadow, count for little."""
        errors = misfit(solid(values))
        return np.asarray(errors / (1 + (errors / 3) ** 2) ** 0.25)

    best = least_squares(softened, start, method="lm", ftol=1e-3, xtol=1e-5, max_nfev=200)
    return Fit(solid(best.x), math.sqrt(2 * best.cost / len(_DIRECTIONS)))


def _starts(outline: Outline, form: Form, base: float) -> list[Solid]:
    _, (width, length), across = geometry.box(outline.points)
    height = min(form.ratio * width, 0.3)
    x, y = _middle(outline, base + height / 2)
    if form.is_round:
        return [Solid(form, x, y, 0, width, width, height, base)]
    oblong = Solid(form, x, y, across + math.pi / 2, 0.85 * length, 0.85 * width, height, base)
    square = replace(oblong, length=0.8 * width, width=0.8 * width)
    return [oblong, *(replace(square, yaw=across + turn) for turn in (math.pi / 6, -math.pi / 6))]


def _middle(outline: Outline, z: float) -> Array:
    sight = outline.sight
    return sight.nadir + (geometry.box(outline.points)[0] - sight.nadir) / sight.magnified(
        np.array(z)
    )


def _is_plausible(solid: Solid) -> bool:
    least, most = solid.form.widths
    return (
        least < min(solid.length, solid.width)
        and max(solid.length, solid.width, solid.height / 3) < most
    )


def _error(fit: Fit) -> float:
    return fit.error


def _thickness(region: Mask) -> float:
    return 2 * float(cv2.distanceTransform(region.view(np.uint8), cv2.DIST_L2, 3).max())


def _without_handles(region: Mask, thin: float) -> tuple[Mask, Mask]:
    """What is left of it, and the same with the corners that this rounds off."""
    core = opened(region, radius := min(thin / 2, _thickness(region) / 8))
    return core, grown(core, radius / 2 + 0.5) & region
