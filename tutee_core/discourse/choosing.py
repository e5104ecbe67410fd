"""Asking which object is meant, and making sense of the answer to any question."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tutee_core.discourse import wording
from tutee_core.discourse.questions import GOAL, ChoiceError, QuestionError, Request, Slot
from tutee_core.discourse.references import in_order
from tutee_core.discourse.replies import reply
from tutee_core.discourse.setting import Refers
from tutee_core.discourse.states import ActionState, action_state
from tutee_core.language import lexicon, prose
from tutee_core.language.intents import Frame, Phrase
from tutee_core.language.verbal import RELATIONS
from tutee_core.messages import Belief, Thing

_SIDES = {"left": "left", "right": "right", "near": "front", "far": "behind"}


def which(
    name: str, things: Sequence[Thing], belief: Belief, request: Request, slot: Slot
) -> ChoiceError:
    listed = in_order(things)
    labels, (start, end) = wording.distinctions(listed, belief), wording.ends(listed)
    match action_state(len(listed), they_differ=bool(labels), there_are_two=len(listed) == 2):
        case ActionState.ATTRIBUTE_SELECTION:
            asks = reply("which", name=name, options=prose.listing(labels, "or"))
        case ActionState.RIGHT_LEFT_SELECTION:
            asks = reply("which", name=name, options=f"the {start} one or the {end} one")
        case _:
            asks = reply("which_number", name=name, count=len(listed), start=start)
    return ChoiceError(asks, request, slot, [thing.id for thing in listed])


def picked(answer: Frame, options: Sequence[Thing], references: Refers) -> list[Thing]:
    """The options that an answer fits. They come in the order of their numbers."""
    phrases = answer.themes or (
        Phrase(relation=answer.relation, anchors=(answer.goal,) if answer.goal else ()),
    )
    found: list[Thing] = []
    for phrase in phrases:
        bare = replace(phrase, text="", ordinal=0) == Phrase()
        if number := int(lexicon.number(phrase.text) or (phrase.ordinal if bare else 0)):
            fitting = list(options[number - 1 : number])
        else:
            fitting = references.candidates(replace(phrase, rank=_rank(phrase.rank)), options)
        found += fitting[: max(phrase.count, 1)] if phrase.determiner == "any" else fitting
    return list(dict.fromkeys(found))


def takes_several(answer: Frame, question: QuestionError) -> bool:
    plural = any(theme.determiner in ("all", "them", "any") for theme in answer.themes)
    return (plural or len(answer.themes) > 1) and question.slot[1] != GOAL


def filled_in(answer: Frame, question: QuestionError) -> Request:
    """The request, with the part that was asked for."""
    request, (index, slot) = question.request, question.slot
    frame, phrase = request.frames[index], answer.themes[0] if answer.themes else None
    if slot == GOAL and phrase and (side := _side(phrase)):
        frame = replace(frame, relation=side, goal=None)
    elif slot == GOAL and answer.relation in ("", "between", *RELATIONS):
        relation = answer.relation or (frame.relation if not frame.goal else "") or "on"
        frame = replace(frame, relation=relation, goal=answer.goal or phrase)
    elif slot != GOAL and phrase:
        frame = replace(frame, themes=answer.themes)
    return request.changing(index, frame)


def as_answer(frames: Sequence[Frame], question: QuestionError) -> Frame | None:
    """A whole sentence may answer too: "take the left one", or "put it on the plate"."""
    if len(frames) != 1 or len((frame := frames[0]).themes) != 1 or frame.negated:
        return None
    theme = frame.themes[0]
    if question.options:
        vague = not theme.noun and theme.determiner != "it"
        plain = frame.verb in ("pick", "repeat", "put") and not frame.goal
        return frame if plain and (vague or frame.verb != "pick") else None
    if question.slot[1] == GOAL and frame.goal and theme.determiner in ("it", "them"):
        return replace(frame, themes=())
    return None


def _rank(said: str) -> str:
    return {"forward": "near", "backward": "far"}.get(said, said)


def _side(phrase: Phrase) -> str:
    """The side that "to the left" names. "The left one" names an object instead."""
    if phrase.noun or phrase.adjectives or phrase.ordinal or "one" in phrase.text.split():
        return ""
    return _SIDES.get(_rank(phrase.rank), "")
