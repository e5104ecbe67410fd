"""Tracks objects with a camera that has no depth.

Each track is a solid, which stays as it is while the picture agrees with it or hides it. The solids
are drawn as a depth picture, so labelling and all that follows are the same as with a depth camera.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from tutee_core import geometry
from tutee_core.arrays import Array, Mask
from tutee_core.messages import LookRequest
from tutee_core.motion.kinematics import Kinematics
from tutee_core.perception.cloud import Cloud
from tutee_core.perception.evidence import Patch
from tutee_core.perception.images import Picture
from tutee_core.perception.labels import Appearance, Labeller
from tutee_core.perception.masks import grown
from tutee_core.perception.monocular.fitting import Fit, Outline, find_again, fits
from tutee_core.perception.monocular.forms import Solid
from tutee_core.perception.monocular.known import Known, handle_of
from tutee_core.perception.monocular.regions import GOOD, Region, objects
from tutee_core.perception.monocular.sight import Heights, Sight, opened
from tutee_core.perception.paint import alike, same_paint
from tutee_core.perception.surfaces import MIN_PIXELS
from tutee_core.perception.tracking import REMEMBERED, Track, Tracker

_MARGIN, _GRIP = 0.008, 0.06
"""Around the arm, and how far what it holds may reach up between its fingers."""
_ASTRAY = 0.03
"""How far from where it was put an object is still looked for."""
_ROUNDS = 3
"""Its lid or label counts only where it is expected, so each fit there brings more of that in."""
_RIVALS, _ODDS = 0.8, 5.0
"""Forms that fit this much worse are still tried, and lose so much log odds a millimetre."""
_HANDLE = 5.0
"""The log odds that a cup gains from a thin part that sticks out."""


class ColourTracker(Tracker):
    """For a fixed camera. `see` takes the place of `update`."""

    def __init__(self, kinematics: Kinematics, labeller: Labeller, first_id: int = 1) -> None:
        super().__init__(labeller.describe, first_id=first_id)
        self._kinematics, self._labeller, self._profile = kinematics, labeller, kinematics.profile
        self._known: list[Known] = []
        self._lost: list[Known] = []

    def see(
        self, picture: Picture, pose: Array, joints: Array, gap: float, hints: LookRequest
    ) -> Cloud:
        robot = self._robot(joints, gap, hints.held)
        self._sight, before = Sight(picture, pose, self._profile, robot), list(self._known)
        for known in before:
            if known.track.id == hints.held or known.mask.shape != self._sight.size:
                self._lose(known)
        if len(hints.placed_at) == 2:
            self._find_placed(hints.placed, np.array(hints.placed_at))
        for region in objects(self._sight, self._unexplained()):
            if self._is_an_object(region):
                self._add(region, hints, before)
        self._lost = self._lost[-REMEMBERED:]
        self._present, self._away = ([k.track for k in some] for some in (self._known, self._lost))
        cloud = self._drawn()
        for known in self._known:
            known.track.visible = bool(known.claim.sum() >= MIN_PIXELS / 2)
            if known.track.visible:
                known.track.patch = Patch.of(cloud, np.flatnonzero(known.claim))
        return cloud

    def remembered(self) -> tuple[int, list[Any]]:
        return self._next_id, [*self._lost, *self._known]

    def recall(self, next_id: int, objects: list[Any]) -> None:
        super().recall(next_id, [known.track for known in objects])
        self._lost = objects

    def _robot(self, joints: Array, gap: float, held: str) -> Iterator[Array]:
        """The corners of its links, of the profile's obstacles, and of what it holds."""
        yield from self._kinematics.corners(joints, gap, _MARGIN)
        for box in self._profile.obstacles:
            yield np.array(list(product(*zip(box.low, box.high, strict=True))))
        for shape in (track.shape for track in self.tracks(held) if track.id == held):
            by_rim = geometry.width(shape) > self._profile.gripper.stroke
            reach = geometry.radius(shape) * (2 if by_rim else 1) + _MARGIN
            sides, along = (-reach, reach), (-_GRIP, shape.top - shape.bottom + _MARGIN)
            tool = self._kinematics.tool_pose(joints)
            yield np.array(list(product(sides, sides, along))) @ tool[:3, :3].T + tool[:3, 3]

    def _unexplained(self) -> Mask:
        """Check each track, and return the pixels that none accounts for."""
        sight, taken = self._sight, np.zeros(self._sight.size, dtype=bool)
        for known in self._known[::-1]:  # The newer may stand in front of the older.
            if known.is_gone(sight, taken | sight.hidden, self._known):
                self._lose(known)
            else:
                known.claim = known.showing(sight) & ~taken
                taken |= known.claim
        fresh = opened(sight.things & ~taken, 1)
        outgrown = [known for known in self._known if known.goes_on(sight, fresh)]
        for known in outgrown:
            self._lose(known)
        return self._unexplained() if outgrown else fresh

    def _find_placed(self, thing: str, put: Array) -> None:
        """It is looked for where it was put, so that it is found on something of its own paint."""
        if not (known := next((one for one in self._lost if one.track.id == thing), None)):
            return
        below = (one for one in self._known if one.solid.covers(put))
        sight, under = self._sight, max(below, key=lambda one: one.solid.surface, default=None)
        base = under.solid.surface if under else sight.table
        news, solid = sight.things.copy(), replace(known.solid, x=put[0], y=put[1], base=base)
        for other in self._known:
            news[other.mask] &= other.changed(sight)
        if not (expected := sight.heights(solid) > 0).any():
            return
        own = grown(expected, _ASTRAY / sight.pixel_size(np.argwhere(expected)[0, ::-1]))
        own[own] = alike(sight.picture.colour[own], known.paint)
        if opened(own & news, 1).sum() < max(0.15 * expected.sum(), MIN_PIXELS):
            return
        paint = known.paint[None]
        for _ in range(_ROUNDS):
            mask = opened(news & (own | grown(expected, 3)), 1)
            outline = (
                under.outline_on(sight, mask, paint, self._known) if under else Outline(sight, mask)
            )
            fit = find_again(outline, known.solid, base, solid.centre)
            solid, expected = fit.solid, sight.heights(fit.solid) > 0
        if fit.error < 2 * GOOD:
            self._keep(thing, solid, mask | (expected & own & sight.things), known.track.appearance)

    def _is_an_object(self, region: Region) -> bool:
        """Not a glimpse past the arm, nor a known object's lid or label that had been hidden."""
        by_the_arm = grown(region.mask, 2)[self._sight.hidden].any()
        solids = (known for known in self._known if not geometry.roomy(known.track.shape))
        return (
            bool(region.outline.firm.mean() > (0.5 if by_the_arm else 0.15))
            and not any((known.heights[region.mask] > 0).mean() > 0.85 for known in solids)
            and bool(region.fits)
        )

    def _add(self, region: Region, hints: LookRequest, before: list[Known]) -> None:
        """As a lost object of that paint and size, or of that name; or else as a new one."""
        outline, options = self._standing(region)
        best = options[0]

        def distance(known: Known) -> float:
            was_put = known.track.id == hints.placed and len(hints.placed_at) == 2
            return math.dist(best.solid.centre, hints.placed_at if was_put else known.solid.centre)

        lost = sorted((k for k in self._lost if k.track.id != hints.held), key=distance)
        painted = [known for known in lost if same_paint(known.colours, region.colours)]
        for known in painted:
            fit = find_again(outline, known.solid, best.solid.base)
            if fit.error < min(best.error + 0.4, 2 * GOOD):
                self._keep(known.track.id, fit.solid, region.mask, known.track.appearance)
                return
        solid, looks = self._identify(outline, options)
        same = (
            known.track.id
            for known in lost
            if known.track.appearance.name == looks.name
            or (known in painted and known in before and known.solid.covers(solid.centre))
        )
        self._keep(next(same, "") or self._new_id(), solid, region.mask, looks)

    def _standing(self, region: Region) -> tuple[Outline, list[Fit]]:
        """On a known object, if it hides that one's top and would stand there; or on the table."""
        for under in sorted(self._known, key=lambda known: -known.solid.surface):
            solid = under.solid
            top = self._sight.flat(solid.centre + solid.rim(), solid.surface)
            if solid.form.level and top[region.mask].sum() > min(top.sum(), region.pixels) / 4:
                outline = under.outline_on(self._sight, region.mask, region.colours, self._known)
                options = fits(outline, solid.surface)
                if options and solid.covers(options[0].solid.centre):
                    return outline, options
        return region.outline, region.fits

    def _identify(self, outline: Outline, options: list[Fit]) -> tuple[Solid, Appearance]:
        """Of the forms that fit, the one in which the model's likeliest word makes most sense."""
        pixels, judged = np.flatnonzero(outline.region), list[tuple[float, Solid, Appearance]]()
        for fit in (fit for fit in options if fit.error < options[0].error + _RIVALS):
            cloud, form = (
                self._drawn(self._sight.heights(fit.solid, outline.region)),
                fit.solid.form,
            )
            if judged:
                looks = self._labeller.reconsider(judged[0][2], cloud, pixels)
            else:
                [looks] = self._describe([(cloud, pixels)])
            odds = form.odds + _HANDLE * (form.handled and outline.has_handle) - _ODDS * fit.error
            judged.append((odds + looks.nouns[looks.noun], fit.solid, looks))
        return max(judged, key=lambda one: one[0])[1:]

    def _keep(self, identity: str, solid: Solid, mask: Mask, looks: Appearance) -> None:
        sight, pixels = self._sight, np.flatnonzero(mask)
        heights, shape = sight.heights(solid, mask), solid.shape(handle_of(solid, sight, mask))
        patch = Patch.of(sight.cloud(heights), pixels)
        track = Track(identity, 0, patch, shape, looks, len(pixels))
        self._lost = [known for known in self._lost if known.track.id != identity]
        self._known.append(Known(track, solid, heights, mask, sight.picture.colour[mask], mask))

    def _drawn(self, *more: Heights) -> Cloud:
        heights = np.zeros(self._sight.size, np.float32)
        for layer in (*(known.heights for known in self._known), *more):
            np.maximum(heights, layer, out=heights)
        return self._sight.cloud(heights)

    def _lose(self, known: Known) -> None:
        self._known.remove(known)
        self._lost.append(known)
