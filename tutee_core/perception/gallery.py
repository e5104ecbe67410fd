"""The pictures of what the robot has been shown, and which objects in view they are of."""

from __future__ import annotations

import io
import logging
from collections.abc import Callable, Sequence
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image

from tutee_core.arrays import Array
from tutee_core.errors import failure
from tutee_core.messages import Code, Sense, Tag, View
from tutee_core.perception.images import Colour
from tutee_core.perception.labels import Labeller
from tutee_core.perception.resemblance import SAME, SAMPLES, Likeness, distance

ReadViews = Callable[[Sequence[str]], Sequence[View]]
CLEARLY_NEARER = 0.5
"""The lead in distance by which one of several lookalikes is taken for the very thing."""
_log = logging.getLogger(__name__)


class Gallery:
    """Memory holds the views and their tags. This is a copy of those that the last look named."""

    def __init__(self, labeller: Labeller, read_views: ReadViews) -> None:
        self._labeller, self._read_views = labeller, read_views
        self.tags: tuple[Tag, ...] = ()
        self._views: dict[str, Likeness] = {}
        self._others: WeakKeyDictionary[Likeness, set[str]] = WeakKeyDictionary()
        """The views that an object cannot be of, as it stood beside the one that they are of."""

    def views_of(self, looks: Sequence[Likeness]) -> list[View]:
        return [_view(one, self._labeller.model) for one in {o.key: o for o in looks}.values()]

    def follow(self, tags: tuple[Tag, ...]) -> None:
        """Fetch the views that are new. A rule may hang on any of them, so none may be lacking."""
        keys = {tag.view for tag in tags}
        if new := sorted(keys - self._views.keys()):
            self._views |= self._restored(self._read_views(new))
        if lost := next((tag.name for tag in tags if tag.view not in self._views), ""):
            reason = f'my picture of "{lost}" is missing or damaged; say "forget {lost}"'
            raise failure(Code.STORAGE, f"{reason}, and show it again")
        self.tags, self._views = tags, {key: self._views[key] for key in keys}

    def recognise(self, looks: Sequence[Likeness]) -> list[list[Tag]]:
        """For each object, a tag for each name that it has. The first outranks the rest.

        That is the nearest, or the newest of those about as near, so that a correction sticks.
        """
        exact = {look.key for look in looks} & self._views.keys()
        for look in looks:
            self._others.setdefault(look, set()).update(exact - {look.key})
        near = [self._nearest(look) for look in looks]
        ones = [
            (tag.name, gap) for one in near for tag, gap in one.items() if tag.sense == Sense.ONE
        ]

        def is_outdone(tag: Tag, gap: float) -> bool:
            rivals = (other for name, other in ones if name == tag.name)
            return tag.sense == Sense.ONE and gap > min(rivals) + CLEARLY_NEARER

        return [[tag for tag, gap in one.items() if not is_outdone(tag, gap)] for one in near]

    def _nearest(self, seen: Likeness) -> dict[Tag, float]:
        others = self._others[seen]
        ruled_out = {t.name for t in self.tags if t.sense == Sense.ONE and t.view in others}
        ruled_out -= {t.name for t in self.tags if t.view == seen.key}
        gaps = {
            tag: 0.0 if tag.view == seen.key else distance(seen, self._views[tag.view])
            for tag in self.tags
            if tag.name not in ruled_out
        }
        near = [tag for tag in gaps if gaps[tag] <= SAME]
        close = min(gaps.values(), default=0.0) + CLEARLY_NEARER
        by_name: dict[str, Tag] = {}
        for tag in sorted(near, key=lambda tag: (gaps[tag] > 0, max(gaps[tag], close))):
            by_name.setdefault(tag.name, tag)
        return {t: min(gaps[one] for one in near if one.name == t.name) for t in by_name.values()}

    def _restored(self, views: Sequence[View]) -> dict[str, Likeness]:
        pictures = {view.key: one for view in views if (one := _picture(view)) is not None}
        views = [v for v in views if v.key in pictures and len(v.paint) == 3 * (1 + SAMPLES)]
        embeddings = {view.key: np.array(view.embedding, np.float32) for view in views}
        if stale := [view for view in views if view.model != self._labeller.model]:
            _log.warning(
                "%d pictures of shown things were embedded by %s. Embedding them again with %s.",
                *(len(stale), stale[0].model, self._labeller.model),
            )
            again = self._labeller.embed([pictures[view.key] for view in stale])
            embeddings |= {view.key: vector for view, vector in zip(stale, again, strict=True)}
        return {
            v.key: Likeness(pictures[v.key], embeddings[v.key], (v.width, v.height), _paint(v))
            for v in views
        }


def _view(seen: Likeness, model: str) -> View:
    paint, embedding = (tuple(one.ravel().tolist()) for one in (seen.paint, seen.embedding))
    return View(seen.key, _png(seen.picture), *seen.size, paint, model, embedding)


def _paint(view: View) -> Array:
    return np.reshape(view.paint, (-1, 3))


def _png(picture: Colour) -> bytes:
    Image.fromarray(picture).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def _picture(view: View) -> Colour | None:
    try:
        with Image.open(io.BytesIO(view.picture), formats=["PNG"]) as image:
            return np.array(image.convert("RGB"))
    except (OSError, SyntaxError, ValueError):
        return None
