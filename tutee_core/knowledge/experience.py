"""Suggests a next step from earlier episodes: those at a table like this, or after like steps."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence

import numpy as np

from tutee_core.language.tokens import words
from tutee_core.memory.protocol import Memory
from tutee_core.messages import Belief, Episode, Literal, Status

SAME_SCENE = 0.975
"""A cosine. With the shipped model, unrelated tables are about 0.94, and a rearranged one 0.99."""
RECALLED, LONGEST_SPAN = 100, 8
PAUSE_NS = 30 * 60 * 10**9
"""A request that comes this long after another does not follow from it."""

_EFFECTS = {"pick": "holding", "place": "on", "place_beside": "beside"}
_LOOKING_BACK = frozenset("there other another again back same too rest".split())
_PRONOUNS = frozenset("it them that this those these".split())


class Experience:
    def __init__(self, memory: Memory, now: Callable[[], int] = time.time_ns) -> None:
        self._memory, self._now, self._started = memory, now, now()

    def suggest(self, belief: Belief) -> str:
        """The words of an earlier successful command that is likely to come next, or ""."""
        past, now = list(self._memory.recall(RECALLED))[::-1], self._now()
        lately = _lead_up(past, now)
        just_tried = past[-1:] if past and past[-1].utterance >= self._started else []
        ranks = {
            index: (
                _cosine(episode.scene, belief.scene) >= SAME_SCENE,
                _common_span(_lead_up(past[:index], episode.utterance), lately),
            )
            for index, episode in enumerate(past)
            if _would_do_something(episode, belief)
            and not any(_alike(episode, other) for other in just_tried)
        }
        best = max(ranks.values(), default=(False, 0))
        if not any(best):
            return ""
        # The newest habit wins, taken from its start.
        index = last = max(index for index, rank in ranks.items() if rank == best)
        while (
            ranks.get(index - 1) == best
            and past[index].utterance - past[index - 1].utterance < PAUSE_NS
            and not any(_alike(past[index - 1], later) for later in past[index : last + 1])
        ):
            index -= 1
        return past[index].text


def _cosine(first: Sequence[float], second: Sequence[float]) -> float:
    """Zero when either is missing, or they come from models of different sizes."""
    lengths = float(np.linalg.norm(first) * np.linalg.norm(second))
    return float(np.dot(first, second)) / lengths if lengths and len(first) == len(second) else 0.0


def _lead_up(episodes: Sequence[Episode], until: int) -> list[Literal]:
    """The last steps of these episodes, newest first, back to a pause."""
    steps: list[Literal] = []
    for episode in reversed(episodes):
        if until - episode.utterance >= PAUSE_NS or len(steps) >= LONGEST_SPAN:
            break
        steps += reversed(episode.steps)
        until = episode.utterance
    return steps[:LONGEST_SPAN]


def _common_span(first: Sequence[Literal], second: Sequence[Literal]) -> int:
    same = [a == b for a, b in zip(first, second, strict=False)]
    return [*same, False].index(False)


def _alike(first: Episode, second: Episode) -> bool:
    return first.steps[-1:] == second.steps[-1:] or words(first.text) == words(second.text)


def _would_do_something(episode: Episode, belief: Belief) -> bool:
    if episode.outcome.status != Status.DONE or not episode.steps:
        return False
    in_view = {thing.name for thing in belief.things if thing.visible or thing.id == belief.held}
    # An object's name is a colour and a noun. Constants, such as the table, are one word.
    named = {term for step in episode.steps for term in step.args if " " in term}
    first = episode.steps[0]
    carried = first.args[0] if first.name in ("place", "place_beside") else ""
    held = belief.name(belief.held)
    hand_ready = held == carried or (not carried and held in first.args[:1])
    return (
        named <= in_view
        and hand_ready
        and _stands_alone(episode.text, bool(carried))
        and not _is_so(episode.steps[-1], belief)
    )


def _stands_alone(text: str, carrying: bool) -> bool:
    """Whether it means the same today. "Pick it up" does not, but "put it down" does."""
    said = words(text)
    pronoun = next((index for index, word in enumerate(said) if word in _PRONOUNS), None)
    introduced = pronoun is None or not {"the", "a", "an"}.isdisjoint(said[:pronoun])
    return _LOOKING_BACK.isdisjoint(said) and (introduced or carrying)


def _is_so(step: Literal, belief: Belief) -> bool:
    """Whether what the step brought about is true now."""
    return any(
        fact.name == _EFFECTS.get(step.name) and tuple(map(belief.name, fact.args)) == step.args
        for fact in belief.facts
    )
