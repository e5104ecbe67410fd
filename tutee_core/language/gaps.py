"""Objects that one step leaves to another, as in "wash and dry the cup"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tutee_core.language.intents import Frame, Phrase

_CHANGING = frozenset("clean heat freeze slice fill".split())
_APPLIANCES = {"fridge": "freeze", "refrigerator": "freeze", "microwave": "heat", "sink": "clean"}
_WORDINGS = {"freeze": "chill", "clean": "wash"}
_PLACING = frozenset("put move bring release return".split())


def with_shared_objects(frames: Sequence[Frame]) -> list[Frame]:
    steps = list(frames)
    for at in reversed(range(len(steps) - 1)):
        step, after = steps[at : at + 2]
        if step.negated or after.negated or after.alternative:
            continue
        if (purpose := _purpose(step)) and any(_takes_it_on(one, step) for one in steps[at + 1 :]):
            steps[at] = Frame(
                purpose, step.themes, wording=_WORDINGS.get(purpose, purpose), source=step.source
            )
        elif step.wording == "carry" and not (step.goal or step.recipient):
            steps[at] = replace(step, verb="pick")  # As in "carry the book and turn on the lamp".
        elif step.verb in _PLACING and step.source and not step.goal and _takes_it_on(after, step):
            steps[at] = replace(step, verb="pick")  # As in "move it from the bed and put it here".
        elif _is_bare(step) and after.themes:
            steps[at] = replace(step, themes=after.themes)
            steps[at + 1 :] = _renamed(steps[at + 1 :], after.themes)
    last: tuple[Phrase, ...] = ()
    for at, step in enumerate(steps):
        if at and _names_them_again(step, steps[at - 1]):
            steps[at] = replace(step, themes=_pronoun(last))
        elif step.themes:
            last = step.themes
        elif last and not step.negated and _needs_an_object(step):
            steps[at] = replace(step, themes=_pronoun(last))
    return steps


def _purpose(step: Frame) -> str:
    """What a stay in an appliance is for, as in "put it in the fridge, then on the table"."""
    visits = step.verb in _PLACING and step.relation in ("in", "on") and not step.alternative
    return _APPLIANCES.get(step.goal.noun, "") if visits and step.goal else ""


def _takes_it_on(step: Frame, before: Frame) -> bool:
    names = {"it", "them", *(f"the {theme.noun}" for theme in before.themes)}
    same = all(theme.text in names for theme in step.themes)
    return step.verb in _PLACING and bool(step.goal) and same and not step.negated


def _names_them_again(step: Frame, before: Frame) -> bool:
    """As in "take two books and put the books on the desk"."""
    if before.verb not in ("pick", "find") or before.negated or step.negated:
        return False
    if len(step.themes) != 1 or len(before.themes) != 1 or before.themes[0].count < 2:
        return False
    again = step.themes[0]
    described = again.adjectives or again.rank or again.anchors or again.exceptions
    return again.text.startswith("the ") and again.noun == before.themes[0].noun and not described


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
