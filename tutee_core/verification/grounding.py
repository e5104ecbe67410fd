"""The paper's Automata2Env: runs a controller, deciding its propositions from what can be seen."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple, NoReturn, Protocol

from tutee_core.errors import failure
from tutee_core.messages import Code, Literal
from tutee_core.planning import controller
from tutee_core.planning.controller import END, Op
from tutee_core.rules import ltl
from tutee_core.rules.ltl import Formula
from tutee_core.tasks import Condition
from tutee_core.teaching.doubts import LOOKS
from tutee_core.verification import logic, product
from tutee_core.verification.checking import Problem
from tutee_core.verification.logic import IDLE, spoken
from tutee_core.verification.model import Action

PAUSE = 0.3
Ask = Callable[[str], bool | None]
"""Puts a question to the user. None is no answer."""


class Unsure(NamedTuple):
    question: str
    answered: Callable[[bool], None]


class Surroundings(Protocol):
    @property
    def shown(self) -> Collection[str]:
        """The propositions that it can decide."""

    def look(self) -> None: ...

    def sees(self, name: str) -> bool | Unsure:
        """As of the last look."""

    def do(self, action: str) -> bool | Unsure:
        """Whether that did something to the world. If it is unsure, nothing was done."""


def run(
    problem: Problem,
    surroundings: Surroundings,
    ask: Ask,
    say: Callable[[str], None],
    patience: float,
) -> None:
    """It stops when nothing has been done for `patience` seconds: a failure, if it has an end."""
    automaton, world = problem.controller, _World(problem, surroundings, ask, say, patience)
    try:
        controller.run(automaton, world, world.holds, sys.maxsize)
    except _BoredError:
        if _can_end(automaton):
            awaited = spoken(logic.exactly(world.unmet))
            reason = f"nothing happened for {patience:g} s"
            reason += f" while I waited for {awaited}" * bool(world.unmet)
            raise failure(Code.TIMEOUT, reason) from None
        say(f"There has been nothing to do for {patience:g} s.")
    else:
        say("The controller has ended.")


def asking(lines: Iterable[str], say: Callable[[str], None]) -> Ask:
    """The next of the lines that is a yes or a no is the answer."""
    rest = iter(lines)

    def ask(question: str) -> bool | None:
        say(question)
        for line in rest:
            if (word := line.strip(" .!\r\n").lower()) in ("y", "yes", "n", "no"):
                return word[0] == "y"
            say("Please answer yes or no.")
        return None

    return ask


def _can_end(automaton: controller.Controller) -> bool:
    states = (automaton.states[at] for at in product.reachable(automaton, automaton.start))
    return any(END in (one.then, one.otherwise if one.op == Op.TEST else 0) for one in states)


class _BoredError(Exception):
    pass


class _World:
    """A proposition that cannot be seen is as the actions have left it, or else is asked about."""

    def __init__(
        self,
        problem: Problem,
        surroundings: Surroundings,
        ask: Ask,
        say: Callable[[str], None],
        patience: float,
    ) -> None:
        self._model, self._surroundings, self._ask, self._say = (
            problem.model,
            surroundings,
            ask,
            say,
        )
        self._patience, self._deadline, self._quiet = (
            patience,
            time.monotonic() + patience,
            set[str](),
        )
        self._untold: list[str] = []
        self.unmet: dict[str, bool] = {}
        self._known = {
            name: true
            for name in self._model.propositions
            for true in (False, True)
            if name not in surroundings.shown
            and logic.exactly({name: true}) in logic.conjuncts(self._model.initially)
        }
        self._looked = False

    def holds(self, condition: Condition) -> bool:
        if not (found := self._decide(product.guard(condition))):
            self.unmet = {
                o.name: not o.negated for o in condition if self._known.get(o.name) == o.negated
            }
        return found

    def act(self, step: Literal) -> None:
        if step.name == IDLE:
            return self.pause()
        before = dict(self._known)
        if changed := self._surely(lambda: self._surroundings.do(step.name)):
            self._quiet.clear()
            self._deadline = time.monotonic() + self._patience
        self._untold.append(f"Done: {spoken(ltl.atom(step.name))}.")
        while self._untold and (changed or step.name not in self._quiet):
            self._say(self._untold.pop(0))
        self._quiet.add(step.name)
        action = self._model.action(step.name)
        for name in action.changed:
            after = {logic.value(one.get(name, ltl.atom(name)), before) for one in action.outcomes}
            self._known.pop(name, None)
            if len(after) == 1 and isinstance(true := after.pop(), bool):
                self._known[name] = true
        self._next_tick(step.name)
        checked = set(self._surroundings.shown).difference(self._model.freed(step.name))
        outcomes = ({n: f for n, f in one.items() if n in checked} for one in action.outcomes)
        if not self._decide(visible := Action(outcomes=tuple(outcomes)).effect):
            reason = f"after {step.name}, the model has {spoken(visible)}, but I do not see that"
            raise failure(Code.WORLD_CHANGED, reason)

    def pause(self) -> None:
        self._untold.clear()  # A round that came to nothing is told only once.
        time.sleep(PAUSE)
        self._next_tick(IDLE)

    def _next_tick(self, action: str) -> None:
        for name in (*self._surroundings.shown, *self._model.freed(action)):
            self._known.pop(name, None)
        self._looked = False
        if time.monotonic() > self._deadline:
            raise _BoredError

    def _decide(self, condition: Formula) -> bool:
        """What is sure comes first, since that may make a question needless."""
        names = [name for name in logic.propositions(condition) if name in self._surroundings.shown]
        if names and not self._looked:
            self._surroundings.look()
            self._looked = True
        for name in (one for one in names if one not in self._known):
            if isinstance(seen := self._surroundings.sees(name), bool):
                self._known[name] = seen
        while isinstance(found := logic.value(condition, self._known), str):
            self._known[found] = self._settled(found)
        return found

    def _settled(self, name: str) -> bool:
        if name in self._surroundings.shown:
            return self._surely(lambda: self._surroundings.sees(name))
        return self._answer(f"I cannot see whether {spoken(ltl.atom(name))} holds. Does it?")

    def _surely(self, attempt: Callable[[], bool | Unsure]) -> bool:
        looks = 1
        while not isinstance(found := attempt(), bool):
            if (looks := looks + 1) <= LOOKS:
                self._surroundings.look()
            else:
                found.answered(self._answer(found.question))
        return found

    def _answer(self, question: str) -> bool:
        began, answer = time.monotonic(), self._ask(question)
        if answer is None:
            raise failure(Code.UNSURE, "I was unsure, and got no answer")
        self._deadline += time.monotonic() - began
        return answer

    def _never(self, *_: object) -> NoReturn:
        raise failure(Code.INTERNAL, "steps have no goals, searches or loops over things")

    facts = achieve = search = _never
