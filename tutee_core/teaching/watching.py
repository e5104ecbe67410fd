"""From the looks taken while a person showed a task, to that task's steps."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from tutee_core.discourse.setting import Setting
from tutee_core.language import prose
from tutee_core.messages import Belief, Literal
from tutee_core.routines import Step, do


def shown(looks: Sequence[Belief], setting: Setting, sets: bool) -> list[Step]:
    """What has changed in the end, in the order of each thing's last change.

    With `sets`, what was done to every thing of a kind is a step about all of that kind.
    """
    last, net = looks[-1], setting.changes(looks[0], looks[-1])
    when = {
        thing: at for at, pair in enumerate(pairwise(looks)) for thing in setting.changes(*pair)
    }
    order = sorted(net, key=lambda thing: (when.get(thing, 0), _depth(thing, last)))
    steps = []
    for thing in filter(None, map(last.find, order)):
        if not (grounded := setting.worded((net[thing.id],), last)):
            continue
        words, kind = grounded.plan, [one for one in last.things if one.noun == thing.noun]
        if sets and len(kind) > 1 and all(_alike(net.get(one.id), net[thing.id]) for one in kind):
            plural = prose.counted(thing.noun, 2).partition(" ")[2]
            words = words.replace(f"the {thing.name}", f"all the {plural}", 1)
        for other in last.things:  # The colour of the only bowl is no part of the task.
            if sum(one.noun == other.noun for one in last.things) == 1:
                words = words.replace(f"the {other.name}", f"the {other.noun}")
        steps.append(do(words))
    return list(dict.fromkeys(steps))


def _alike(one: Literal | None, other: Literal) -> bool:
    return one is not None and (one.name, one.args[1:]) == (other.name, other.args[1:])


def _depth(thing: str, belief: Belief) -> int:
    """What is underneath has to be put down first."""
    for depth in range(len(belief.things)):
        if not (thing := belief.support(thing)):
            return depth
    return 0
