"""Objects that one step leaves to another, as in "wash and dry the cup"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tutee_core.language.intents import Frame, Phrase

_CHANGING = frozenset("clean heat freeze slice fill".split())
_PLACING = frozenset("put move bring release return".split())


def with_shared_objects(frames: Sequence[Frame]) -> list[Frame]:
    steps = list(frames)
    for at in reversed(range(len(steps) - 1)):
        step, after = steps[at : at + 2]
        if step.negated or after.negated:
            continue
        if step.wording == "carry" and not (step.goal or step.recipient or after.alternative):
            steps[at] = replace(step, verb="pick")  # As in "carry the book and turn on the lamp".
        elif _is_bare(step) and after.themes:
            steps[at] = replace(step, themes=after.themes)
            steps[at + 1 :] = _renamed(steps[at + 1 :], after.themes)
    last: tuple[Phrase, ...] = ()
    for at, step in enumerate(steps):
        if step.themes:
            last = step.themes
        elif last and not step.negated and _needs_an_object(step):
            steps[at] = replace(step, themes=_pronoun(last))
    return steps


def _is_bare(step: Frame) -> bool:
    return step.verb in (*_CHANGING, "pick", "find") and not any(step.phrases())


def _needs_an_object(step: Frame) -> bool:
    looks = step.verb in ("look", "inspect") and bool(step.tool)
    return looks or step.verb in _CHANGING or (step.verb in _PLACING and bool(step.goal))


def _renamed(steps: list[Frame], themes: tuple[Phrase, ...]) -> list[Frame]:
    """The first step, in each of its readings, with a pronoun for its objects."""
    end = next((at for at, step in enumerate(steps) if at and not step.alternative), len(steps))
    return [replace(step, themes=_pronoun(themes)) for step in steps[:end]] + steps[end:]


def _pronoun(themes: tuple[Phrase, ...]) -> tuple[Phrase]:
    several = len(themes) > 1 or themes[0].count > 1 or themes[0].determiner in ("all", "them")
    word = "them" if several else "it"
    return (Phrase(word, word),)
