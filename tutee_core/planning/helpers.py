"""Finds the objects that a goal needs and does not name: tools, appliances, a place to put down."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import product

from tutee_core.messages import Literal
from tutee_core.planning.analysis import Ties
from tutee_core.planning.domain import Action, Body
from tutee_core.planning.encoding import Encoding, atom_of
from tutee_core.planning.scene import Scene
from tutee_core.planning.terms import EQUAL, bind, is_variable, variables

CHOICES = 4
"""How many of the nearest tools of a kind are considered."""
FEW = 16
"""A scene with no more objects than this is widened to all of them."""


class Helpers:
    def __init__(self, encoding: Encoding, scene: Scene, ties: Ties) -> None:
        self._encoding, self._domain, self._scene, self._ties = (
            encoding,
            encoding.domain,
            scene,
            ties,
        )
        self._able: dict[tuple[str, str], set[str]] = {}

    def needed(self, goal: Literal, actions: Sequence[Action]) -> set[str]:
        """The goal's objects, a choice of means to it, and something for each action to act on."""
        objects = set(goal.args)
        for means in self._means(goal, actions, set()):
            objects.update(self._nearest(means, goal.args, CHOICES))
        around = self._scene.closure(objects, self._ties, robot=False)
        for action in actions:
            for variable in action.head.args:
                if (able := self._fit(action, variable)).isdisjoint(around):
                    objects.update(self._nearest(able, goal.args, 1))
                    around |= objects
        return objects

    def widened(self, objects: Set[str], count: int) -> set[str]:
        """Those, what the domain's links tie to them, and `count` of every other kind of object."""
        scene, found = self._scene, set(objects)
        if len(scene.about.keys() - scene.constants) <= FEW:
            return {*scene.about, *objects}
        for name in self._domain.links:
            linked = (f[1:] for f in scene.named[name] if objects & {*f[1:]} - scene.constants)
            found.update(self._nearest({one for fact in linked for one in fact}, objects, FEW))
        kinds: dict[frozenset[tuple[str, ...]], set[str]] = {}
        for one in scene.about.keys() - found:
            roles = (
                tuple(t if t in scene.constants else str(t == one) for t in fact[1:]) + fact[:1]
                for fact in scene.about[one]
            )
            kinds.setdefault(frozenset(roles), set()).add(one)
        for alike in kinds.values():
            found.update(self._nearest(alike, objects - scene.constants, count))
        return scene.closure(found, self._ties)

    def _means(
        self, wanted: Literal, actions: Sequence[Action], seen: set[tuple[str, bool]]
    ) -> Iterator[set[str]]:
        """For each parameter that an action with this effect leaves open, what could fill it."""
        if (key := (wanted.name, wanted.negated)) in seen or wanted.name in self._encoding.statics:
            return
        seen = seen | {key}
        for law in self._domain.constraints:
            if (values := _unify(law.head, wanted)) is not None:
                undo = law.head.negated != wanted.negated
                for part in law.body if not undo or wanted.name in self._domain.defined else ():
                    cause = Literal(part.name, bind(part, values).args, part.negated != undo)
                    if not cause.args or len(variables(cause)) < len(cause.args):
                        yield from self._means(cause, actions, seen)
        for action in actions:
            for law in action.causes:
                values = _unify(law.head, wanted)
                if values is not None and law.head.negated == wanted.negated:
                    body = tuple(bind(part, values) for part in law.body)
                    for variable in (v for v in action.head.args if v not in values):
                        yield self._suited(self._fit(action, variable), variable, body)

    def _suited(self, able: set[str], variable: str, body: Body) -> set[str]:
        """Those that an effect's conditions hold of now."""
        for part in body:
            if variable in part.args and not part.negated and part.name in self._scene.named:
                found = (_unify(part, Literal(f[0], f[1:])) for f in self._scene.named[part.name])
                able = able & {values[variable] for values in found if values}
            elif variable in part.args and not part.negated and part.name in self._domain.fluents:
                return set()
        return able

    def _fit(self, action: Action, variable: str) -> set[str]:
        """The objects that no lasting property of their own bars from this part in the action."""
        if (key := (action.head.name, variable)) not in self._able:
            able = self._scene.members(action.sorts[action.head.args.index(variable)])
            for body in (obstacle.body for obstacle in action.impossible):
                if variables(*body) == [variable] and self._encoding.is_static(body):
                    barred = set(able)
                    for part in body:
                        those = self._having(part, variable)
                        barred = barred - those if part.negated else barred & those
                    able -= barred
            self._able[key] = able
        return self._able[key]

    def _having(self, part: Literal, variable: str) -> set[str]:
        if part.name == EQUAL:
            return set(part.args) - {variable}
        if part.name in self._domain.sorts:
            return self._scene.members(part.name)
        named = {one for fact in self._scene.named[part.name] for one in fact[1:]}
        return {one for one in named if self._scene.holds(atom_of(bind(part, {variable: one})))}

    def _nearest(self, among: Set[str], sources: Iterable[str], count: int) -> list[str]:
        """By how few facts lead there from the sources or the robot, and then the plainest."""
        if len(among) <= count:
            return list(among)
        scene, found = self._scene, list[str]()
        robot = (
            fact[1]
            for name, ties in self._ties.by_name.items()
            for tie, fact in product(ties, scene.named[name])
            if not tie.given and len(fact) == 2
        )
        seen = ring = {*sources, *robot}
        while ring and len(found) < count:
            found += sorted(ring & among, key=self._plainness)
            ring = {o for one in ring - scene.constants for f in scene.about[one] for o in f[1:]}
            ring, seen = ring - seen, seen | ring
        if len(found) < count:
            found += sorted(among - set(found))
        return found[:count]

    def _plainness(self, one: str) -> tuple[int, str]:
        return sum(len(fact) == 2 for fact in self._scene.about[one]), one


def _unify(pattern: Literal, wanted: Literal) -> dict[str, str] | None:
    """Like `match`, where `wanted` may have variables too, which fit anything."""
    if pattern.name != wanted.name:
        return None
    values: dict[str, str] = {}
    for term, value in zip(pattern.args, wanted.args, strict=True):
        if is_variable(value):
            continue
        if (values.setdefault(term, value) if is_variable(term) else term) != value:
            return None
    return values
