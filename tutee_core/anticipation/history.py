"""What memory's episodes say of the user's wishes."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tutee_core.anticipation.evidence import DAY
from tutee_core.anticipation.goals import Goal
from tutee_core.anticipation.habits import REMEMBERED, Deed
from tutee_core.memory.protocol import Memory
from tutee_core.messages import OWN_IDEA, Code, Episode, Status

_FIRST_BATCH = 8
ACCEPTED = 0.3
"""Letting the robot go ahead says less than asking does."""
FRESH, HALF_LIFE = 30.0, 7 * DAY
"""Minutes for which a veto is absolute, and in which it then loses half its force."""
_ELSEWHERE = 0.25
_REPEAT = 2.0
_NEARBY = 4


@dataclass(frozen=True)
class Veto:
    task: Goal
    after: Goal
    time: float


@dataclass(frozen=True)
class History:
    deeds: list[Deed[Goal]]
    vetoes: list[Veto]

    def welcome(self, task: Goal, current: Goal, now: float) -> float:
        """From 0 to 1: how much of a task's chance the vetoes leave."""
        after = current or next((d.task for d in reversed(self.deeds) if d.weight == 1), ())
        left = 1.0
        for veto in (veto for veto in self.vetoes if veto.task == task):
            force = 0.5 ** (max(now - veto.time - FRESH, 0) / HALF_LIFE)
            left *= 1 - force * (1 if veto.after == after or force == 1 else _ELSEWHERE)
        return left


class Diary:
    """The latest episodes, of which only the new ones are fetched each time."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._episodes: list[Episode] = []

    def read(self) -> list[Episode]:
        """Oldest first."""
        known, limit = self._episodes[-_NEARBY:], _FIRST_BATCH
        while known and limit < REMEMBERED:
            latest = self._recall(limit)
            found = [at for at in range(len(latest)) if latest[at : at + len(known)] == known]
            if len(found) == 1:
                self._episodes = (self._episodes + latest[found[0] + len(known) :])[-REMEMBERED:]
                return self._episodes
            limit *= 8
        self._episodes = self._recall(REMEMBERED)
        return self._episodes

    def _recall(self, limit: int) -> list[Episode]:
        return [replace(one, steps=(), scene=()) for one in reversed(self._memory.recall(limit))]


def minutes(time_ns: int) -> float:
    """On the local clock, since the epoch's midnight."""
    seconds = time_ns / 1e9
    return (seconds + time.localtime(seconds).tm_gmtoff) / 60


def review(episodes: Sequence[Episode], correct: Callable[[Goal], Goal]) -> History:
    """A request counts whether or not it could be met. Asking for a task lifts its vetoes."""
    deeds: list[Deed[Goal]] = []
    vetoes: dict[Goal, list[Veto]] = {}
    for at, episode in enumerate(episodes):
        if not (task := correct(episode.goal)):
            continue
        when, own = minutes(episode.time_ns), episode.source == OWN_IDEA
        if not own:
            vetoes.pop(task, None)
            if not (deeds and deeds[-1].task == task and when - deeds[-1].end < _REPEAT):
                deeds.append(Deed(task, when, when))
        elif episode.outcome.code == Code.VETOED:
            reverted = (deed for deed in deeds[-_NEARBY:] if deed.task == task and deed.weight < 1)
            if undone := [deed for deed in reverted if when - deed.end < DAY / 2]:
                deeds.remove(undone[-1])
            vetoes.setdefault(task, []).append(Veto(task, correct(_occasion(episodes, at)), when))
        elif episode.outcome.status == Status.DONE:
            deeds.append(Deed(task, when, when, ACCEPTED))
    return History(_capped(deeds), [veto for some in vetoes.values() for veto in some])


def _occasion(episodes: Sequence[Episode], at: int) -> Goal:
    """The request that an idea came with. It may be remembered after a veto of the idea."""
    asked = [one for one in episodes[at + 1 : at + _NEARBY] if one.source != OWN_IDEA]
    if asked and asked[0].goal and asked[0].utterance == episodes[at].utterance != 0:
        return asked[0].goal
    earlier = (episodes[before] for before in range(at - 1, -1, -1))
    return next((one.goal for one in earlier if one.goal and one.source != OWN_IDEA), ())


def _capped(deeds: list[Deed[Goal]]) -> list[Deed[Goal]]:
    """All the robot's own doings of a task never weigh more than the user's requests for it."""
    asked = Counter(deed.task for deed in deeds if deed.weight == 1)
    own = Counter(deed.task for deed in deeds if deed.weight < 1)
    return [
        replace(deed, weight=min(ACCEPTED, asked[deed.task] / own[deed.task]))
        if deed.weight < 1
        else deed
        for deed in deeds
    ]
