"""Makes steps stand by themselves, so that one can be changed or deleted without the others."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tutee_core.language import chunks
from tutee_core.language.chunks import PRONOUNS, Tokens, joined
from tutee_core.routines import Step, do
from tutee_core.tasks import Kind

_AT_A_PLACE = frozenset("open close shut switch turn start".split())
_GOING = frozenset("go walk move come head".split())


@dataclass(frozen=True)
class Topic:
    thing: str = ""
    """The words for "it". Empty when only running the steps will tell which thing that is."""
    placed: bool = False
    """Whether a place has come up since, which "it" might be too."""


def resolved(steps: Sequence[Step], topic: Topic) -> tuple[list[Step], Topic]:
    """With names for pronouns, and the topic that follows."""
    found = []
    for step in steps:
        said = chunks.tokens(step.words)
        if step.kind == Kind.GOAL:
            step, topic = do(joined(said := _named(said, topic))), _after(said, topic)
        elif step.kind == Kind.FOR_EACH:
            body = resolved(step.steps, Topic(f"{{{step.name}}}"))[0]
            step, topic = (
                replace(step, words=joined(_named(said, topic)), steps=tuple(body)),
                Topic(),
            )
        elif step.kind != Kind.ACTION:
            if said[0] in PRONOUNS | {"they"} and topic.thing:
                said[0] = topic.thing
            body, after = resolved(step.steps, tested := _tested(said, step.steps, topic))
            # After "put the block in the bowl, otherwise", "it" is the block.
            either_way = tested if said[0] == "the" or chunks.is_gap(said[0]) else topic
            other = resolved(
                step.otherwise, either_way if either_way.thing else replace(after, placed=False)
            )[0]
            step = replace(step, words=joined(said), steps=tuple(body), otherwise=tuple(other))
            topic = topic if topic.thing or not body else after
        found.append(step)
    return found, topic


def folded(steps: Sequence[Step], is_built_in: Callable[[str], bool]) -> list[Step]:
    """Without a pick that is only the means to the next step, which leaves that to the planner."""
    found: list[Step] = []
    for step in steps:
        step = replace(
            step,
            steps=tuple(folded(step.steps, is_built_in)),
            otherwise=tuple(folded(step.otherwise, is_built_in)),
        )
        if found and step.kind == found[-1].kind == Kind.GOAL:
            taken, said = chunks.tokens(found[-1].words), chunks.tokens(step.words)
            thing, spans = taken[2:], chunks.noun_phrases(said)
            if (
                taken[:2] == ["pick", "up"]
                and chunks.noun_phrases(taken) == [(2, len(taken))]
                and said[0] in ("put", "stack", "bring", "give")
                and len(spans) > 1 - ("me" in said)
                and said[slice(*spans[0])] in (thing, ["it"], ["them"])
                and is_built_in(found[-1].words)
                and is_built_in(step.words)
            ):
                found.pop()
                step = do(joined([*said[: spans[0][0]], *thing, *said[spans[0][1] :]]))
        found.append(step)
    return found


def _named(said: Tokens, topic: Topic) -> list[str]:
    found, spans = list(said), chunks.noun_phrases(said, 0)
    for index, (start, end) in reversed(list(enumerate(spans))):
        vague = topic.placed and (
            index > 0 or said[start - 1] in ("with", "at", "to") or said[0] in _AT_A_PLACE
        )
        pronoun = end == start + 1 and said[start] in PRONOUNS | {"that", "this"}
        first = not any(said[a] in PRONOUNS for a, _ in spans[:index])
        if pronoun and topic.thing and first and not vague:
            found[start:end] = topic.thing.split()
    if found[0] == "pick" and found[-1] == "up" and found != list(said):
        return ["pick", "up", *found[1:-1]]
    return found


def _after(said: Tokens, topic: Topic) -> Topic:
    spans = chunks.noun_phrases(said)
    if said[0] in _AT_A_PLACE or (said[0] in _GOING and said[1:2] == ["to"]):
        return replace(topic, placed=True)
    if not spans:
        return topic if len(said) < 3 else Topic()
    thing = said[slice(*spans[0])]
    definite = thing[0] in ("the", "my") and all(map(chunks.is_content, thing[1:]))
    alone = len(spans) <= 1 + (said[0] != "pick") and "and" not in said and spans[0][0] < 3
    plain = (definite or chunks.is_gap(thing[0])) and alone
    return Topic(joined(thing) if plain else "", len(spans) > 1)


def _tested(condition: Tokens, body: Sequence[Step], topic: Topic) -> Topic:
    """What the condition is about, unless the steps name that too."""
    spans = chunks.noun_phrases(condition, 0)
    if not spans or not {"no", "not", "nothing", "you"}.isdisjoint(set(condition) - {"you"}):
        return topic
    thing = condition[slice(*spans[0])]
    if any(thing[-1] in chunks.tokens(step.words) for step in body):
        return topic
    return Topic(joined(condition[spans[0][0] :] if condition[0] == "there" else thing))
