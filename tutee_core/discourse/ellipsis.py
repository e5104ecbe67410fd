"""Completes what was left unsaid: from a sentence's other clauses, or from the last request."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from tutee_core.discourse import wording
from tutee_core.discourse.questions import Request
from tutee_core.language.arguments import inherit, kinship
from tutee_core.language.intents import ROLES, Frame, Phrase
from tutee_core.language.phrases import HERE, THE_TABLE, Link, attach
from tutee_core.language.sentences import STATEMENTS
from tutee_core.language.verbal import RELATIONS

LOOKING = frozenset({"find", "look", "inspect", "scan"})
"""Verbs that are done by looking and telling."""
_IT = Phrase("it", "it")
_SIDES = {"left": "left", "right": "right", "forward": "front", "backward": "behind"}


def plain_request(text: str, frames: Sequence[Frame]) -> Request:
    """With clauses that only introduce an object, or forbid one, folded into the others."""
    forbidden = (frame for frame in frames if frame.negated and not frame.goal)
    spared = tuple(theme for frame in forbidden for theme in frame.themes)
    steps: list[list[Frame]] = []
    for frame in map(_located, frames):
        if frame.alternative and steps:
            steps[-1].append(frame)
        else:
            steps.append([frame])
    for at in reversed(range(1, len(steps))):
        before, step = steps[at - 1][0], steps[at]
        if _only_mentions(before) and len(before.themes) == 1 and step[0].goal == _IT:
            steps[at] = [replace(frame, goal=before.themes[0]) for frame in step]
        elif _introduces(before, step[0]):
            steps[at - 1 : at + 1] = [[replace(frame, themes=before.themes) for frame in step]]
    kept = (f for step in steps for f in step if f.verb not in STATEMENTS and not f.negated)
    return Request(text, tuple(kept), spared=spared)


def _only_mentions(frame: Frame) -> bool:
    return frame.negated or frame.verb in LOOKING | STATEMENTS


def _located(frame: Frame) -> Frame:
    """With the place that its objects are said to be at, or to come from, as their description."""
    place = frame.goal if frame.verb == "at" else frame.source
    if not place:
        return frame
    link = (
        Link(frame.relation, (place,), RELATIONS.get(frame.relation, "at"))
        if frame.verb == "at"
        else Link("from", (place,), "from")
    )
    themes = frame.themes or (Phrase("something"),)
    described = (one if one.anchors or _is_pronoun(one) else attach(one, [link]) for one in themes)
    return replace(frame, themes=tuple(described), source=None)


def _introduces(first: Frame, then: Frame) -> bool:
    """As "find the ball" does in "find the ball and put it in the bowl"."""
    if not first.themes or len(then.themes) != 1 or not _is_pronoun(then.themes[0]):
        return False
    several = len(first.themes) > 1 or then.themes[0].determiner == "them"
    on_the_way = first.verb == "remove" or (first.verb == "pick" and several)
    return not then.negated and (_only_mentions(first) or (on_the_way and bool(then.goal)))


def as_handling(frame: Frame) -> Frame:
    """Carrying, dropping and removing, for an arm that stands still, are picking or putting."""
    goal = None if frame.goal == HERE else frame.goal
    if frame.verb == "remove" and not goal:
        return replace(frame, verb="put", relation="on", goal=THE_TABLE)
    if frame.verb in ("bring", "give") and not goal:
        return replace(frame, verb="pick", goal=None, recipient=frame.recipient or HERE)
    if frame.verb in ("bring", "give", "remove", "release") and goal:
        return replace(frame, verb="put")
    if frame.verb == "fill" and frame.tool and frame.tool.determiner == "all" and frame.themes:
        return Frame("put", (frame.tool,), "on", frame.themes[0])
    alike = goal and len(frame.themes) == 1 and goal.noun in ("", frame.themes[0].noun)
    if frame.verb == "put" and goal and frame.relation == "under" and alike:
        return replace(frame, themes=(goal,), relation="on", goal=frame.themes[0])
    if frame.verb == "put" and not goal:
        return replace(frame, goal=None, relation=_SIDES.get(frame.setting, ""), setting="")
    return frame


def _is_pronoun(phrase: Phrase) -> bool:
    return phrase.determiner in ("it", "them")


def repeated(frame: Frame, last: Sequence[Frame]) -> Iterator[Frame]:
    """The last request's frames, with the objects or the place that "do the same" names."""
    for old in last:
        if frame.themes and old.themes == last[0].themes:
            themes = (inherit(new, old.themes[0]) if old.themes else new for new in frame.themes)
            old = replace(old, themes=tuple(themes))
        if frame.goal and old.goal:
            old = replace(old, relation=frame.relation, goal=frame.goal)
        yield old


def amended(answer: Frame, frames: Sequence[Frame]) -> tuple[Frame, ...]:
    """With a fragment, as in "no, the blue one", in place of the part that it is most like."""
    new, goals = answer.themes[:1], [frame.goal for frame in frames if frame.goal]
    if (
        new
        and goals
        and frames[0].themes
        and kinship(new[0], goals[-1]) > kinship(new[0], frames[0].themes[0])
    ):
        answer = Frame("", (), frames[-1].relation, inherit(new[0], goals[-1]))
    if answer.goal and not goals:
        return (replace(frames[-1], verb="put", relation=answer.relation, goal=answer.goal),)
    return tuple(repeated(answer, frames))


def telegraphic(fragment: Frame, holding: bool) -> tuple[Frame, ...]:
    """What "red block in the bowl" may mean, or "in the bowl" with something in the hand."""
    if fragment.goal and holding:
        return (replace(fragment, verb="put", themes=(_IT,)),)
    if not all(theme.noun and theme.relation in RELATIONS for theme in fragment.themes):
        return ()
    return tuple(
        Frame(
            "put",
            (replace(one, text=wording.plainly(one), relation="", anchors=()),),
            one.relation,
            one.anchor,
        )
        for one in fragment.themes
    )


def reworded(frames: Sequence[Frame], change: Callable[[Phrase], Phrase]) -> tuple[Frame, ...]:
    """With a change made to every phrase, however deep."""

    def deep(phrase: Phrase) -> Phrase:
        inner = replace(
            phrase,
            anchors=tuple(map(deep, phrase.anchors)),
            exceptions=tuple(map(deep, phrase.exceptions)),
        )
        return change(inner)

    return tuple(
        replace(
            frame,
            themes=tuple(map(deep, frame.themes)),
            **{role: deep(phrase) for role in ROLES if (phrase := getattr(frame, role))},  # type: ignore[arg-type]
        )
        for frame in frames
    )
