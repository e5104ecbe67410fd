"""What a language model is told before it guesses: habits, related things, and the outcome."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tutee_core.anticipation.evidence import DAY
from tutee_core.anticipation.goals import Goal, names, written
from tutee_core.anticipation.habits import Deed
from tutee_core.knowledge.likeness import likeness
from tutee_core.messages import YOU, Belief, Literal
from tutee_core.planning.domain import Domain

LISTED, RELATED = 4, 0.6
"""The most entries on a line, and the least likeness of a thing to a word of a likely task."""
_SITTING, _LONGEST_WISH = 120.0, 200


@dataclass(frozen=True)
class Context:
    domain: Domain
    belief: Belief
    after: Collection[Literal]
    past: Sequence[Deed[Goal]]
    """Ends with the current task, if there is one."""
    now: float

    def brief(
        self, current: Goal, likely: Sequence[Goal], refused: Sequence[Goal], wish: str
    ) -> str:
        likely, hour = likely[:LISTED], divmod(int(self.now % DAY), 60)
        recent = [deed.task for deed in self.past if 0 <= self.now - deed.end < _SITTING]
        lines = {
            "Time": ["{:02}:{:02}".format(*hour)],
            "Done": [written(task) for task in recent if task != current][-LISTED:],
            "Things": list(self._states(likely or [current]))[:LISTED],
            "Outcome": self._outcome(current)[:LISTED],
            "Ruled out": [written(task) for task in refused[-LISTED:]],
            "Usually next": list(self._counted(likely)),
            "Now": [written(current) or "nothing"],
            "The user wants": [" ".join(wish.split())[:_LONGEST_WISH]] * bool(wish),
        }
        return "\n".join(f"{title}: {'; '.join(parts)}" for title, parts in lines.items() if parts)

    def _counted(self, likely: Sequence[Goal]) -> Iterator[str]:
        followed = Counter(b.task for a, b in pairwise(self.past) if a.task == self.past[-1].task)
        for task in likely:
            count = followed[task]
            yield written(task) + f" {count} time{'s' * (count > 1)}" * bool(count)

    def _states(self, tasks: Sequence[Goal]) -> Iterator[str]:
        """Of the things that are most like those in the tasks, as they will be."""
        keys = [name for task in tasks for name in names(task)]
        alike = {
            thing: max((likeness(key, thing.name) for key in keys), default=0.0)
            for thing in self.belief.things
            if thing.name != YOU
        }
        telling = self.domain.fluents.keys() - {law.head.name for law in self.domain.defaults}
        facts = sorted(fact for fact in self.after if fact.name in telling)
        asked = [part for task in tasks for part in task if len(part.args) == 1]
        for thing in sorted((t for t in alike if alike[t] >= RELATED), key=lambda t: -alike[t]):
            true = [self._named(fact) for fact in facts if fact.args[:1] == (thing.id,)]
            own = (Literal(part.name, part.args) for part in asked if part.args == (thing.name,))
            false = [f"not {part}" for part in dict.fromkeys(own) if part not in true]
            yield from (*map(str, true), *false) or (thing.name,)

    def _outcome(self, current: Goal) -> list[str]:
        """What the current task changes, with its own things first."""
        telling = self.domain.fluents.keys() - self.domain.details
        before, after = (
            {self._named(fact) for fact in facts if fact.name in telling}
            for facts in (self.belief.facts, self.after)
        )
        changes = [
            *sorted(after - before),
            *(Literal(f.name, f.args, True) for f in sorted(before - after)),
        ]
        changes.sort(key=lambda change: set(change.args).isdisjoint(names(current)))
        return [str(change) for change in changes]

    def _named(self, fact: Literal) -> Literal:
        return Literal(fact.name, tuple(map(self.belief.name, fact.args)))
