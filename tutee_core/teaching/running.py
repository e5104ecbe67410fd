"""Where a line's steps have got to. It is plain data, so that an undo can keep a copy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from tutee_core import tasks
from tutee_core.knowledge.certainty import Doubt
from tutee_core.language import chunks, lexicon, prose, wordnet
from tutee_core.language.intents import Bound, Phrase
from tutee_core.language.sentences import MAX_FRAMES
from tutee_core.messages import Literal
from tutee_core.planning.controller import END, Controller, State, compile_task
from tutee_core.routines import GAP, Method, Routine, Step
from tutee_core.tasks import Kind, Task


@dataclass
class Argument:
    """What fills a gap. Its things are settled at its first use, and a callee shares it."""

    phrases: tuple[Phrase, ...]
    words: str
    ids: tuple[str, ...] = ()

    @property
    def bare(self) -> str:
        """Its words without their determiner."""
        return " ".join(word for word in self.words.split() if word not in chunks.DETERMINERS)

    @property
    def is_several(self) -> bool:
        first = self.phrases[0] if self.phrases else Phrase()
        plural = first.determiner == "all" or first.count > 1
        return len(self.ids) > 1 or (not self.ids and (plural or len(self.phrases) > 1))


Scope = dict[str, Argument]


@dataclass
class Activation:
    """One task under way."""

    controller: Controller
    scope: Scope
    call: str = ""
    """The words that asked for it."""
    at: int = END
    held: str = ""
    """What was in the hand when it began."""
    left: dict[int, list[str]] = field(default_factory=dict)
    served: dict[int, list[str]] = field(default_factory=dict)
    """For each loop over things, those that await their turn, and those that have had it."""
    tested: dict[int, int] = field(default_factory=dict)
    """For each condition, how many actions had been done when it was last checked."""
    sought: dict[int, int] = field(default_factory=dict)
    """And when its things were last looked for."""

    @property
    def state(self) -> State:
        return self.controller.states[self.at]

    @property
    def words(self) -> str:
        return words_of(self.state)

    def advance(self, passed: bool = True) -> None:
        self.at = self.state.then if passed else self.state.otherwise


@dataclass
class Run:
    line: str
    steps: list[Step]
    """Those of the line that are not done yet. The stack is at work on the first."""
    scope: Scope = field(default_factory=dict)
    closes: bool = False
    """Whether the line also ends a lesson."""
    taught: bool = False
    """Whether some of it was done in the course of a lesson."""
    stack: list[Activation] = field(default_factory=list)
    chosen: dict[Phrase, tuple[str, ...]] = field(default_factory=dict)
    """The user's answers to "which one?", which hold for the whole line."""
    told: dict[Doubt, bool] = field(default_factory=dict)
    """And to what the camera was unsure of."""
    results: dict[tuple[str, ...], str] = field(default_factory=dict)
    remark: str = ""
    """What to say if there are no results: the task, or how the last condition came out."""
    actions: int = 0
    transitions: int = 0

    def enter(self, methods: Sequence[Method], scope: Scope, call: str = "") -> None:
        ways = (tasks.when(_said(one.when), _task(one.steps)) for one in methods)
        controller = compile_task(tasks.call(call, *ways))
        self.stack.append(Activation(controller, scope, call, controller.start))


def words_of(state: State) -> str:
    return state.literals[0].args[0] if state.literals else ""


def _said(words: str, *variables: str) -> tuple[Literal, ...]:
    return (Literal("said", (words, *variables)),) if words else ()


def _task(steps: Sequence[Step]) -> Task:
    def node(step: Step) -> Task:
        variable = [f"?{step.name}"] * (step.kind == Kind.FOR_EACH)
        branches = tuple(_task(branch) for branch in (step.steps, step.otherwise) if branch)
        return Task(step.kind, "".join(variable), _said(step.words, *variable), branches)

    return tasks.sequence(*map(node, steps))


def with_words(words: str, scope: Scope) -> str:
    """With the gaps filled that are words within a noun phrase, and the others left."""
    said = chunks.tokens(words)

    def filled(at: int, word: str) -> str:
        if not chunks.is_gap(word) or not (argument := scope.get(word[1:-1])):
            return word
        if chunks.is_word_gap(said, at):
            return argument.bare
        return word if argument.phrases else argument.words

    return chunks.joined([filled(at, word) for at, word in enumerate(said)])


def spoken(words: str, scope: Scope) -> str:
    """With all its gaps filled."""
    return GAP.sub(
        lambda gap: scope[gap[1]].words if gap[1] in scope else gap[1], with_words(words, scope)
    )


def bound(phrase: Phrase, scope: Scope) -> Phrase:
    """The argument for a phrase that is a gap."""
    if not (argument := scope.get(gap := phrase.noun[1:-1])) or not chunks.is_gap(phrase.noun):
        return replace(phrase, text=spoken(phrase.text, scope)) if "{" in phrase.text else phrase
    if argument.ids:
        return settle(argument.phrases[0], argument.ids, gap)
    return Bound(**_fields(argument.phrases[0]), gap=gap)


def settle(phrase: Phrase, ids: tuple[str, ...], gap: str = "") -> Bound:
    """Where its things were, or how they ranked, no longer matters."""
    determiner = "all" if len(ids) > 1 else "the"
    return Bound(phrase.text, determiner, 0, phrase.noun, phrase.adjectives, gap=gap, ids=ids)


def _fields(phrase: Phrase) -> dict[str, Any]:
    return {one.name: getattr(phrase, one.name) for one in fields(Phrase)}


def is_plural(gap: str) -> bool:
    """Such a gap takes several things at once. For any other, the task is done to each in turn."""
    return gap.endswith("s")


def counted_out(words: str) -> tuple[str, int]:
    """ "Add a tomato" and 2, for "add two tomatoes". The number is 0 if the object has no count."""
    said = [word for word in chunks.tokens(words) if word != "more"]
    start, end = next(iter(chunks.noun_phrases(said)), (0, 0))
    count = lexicon.number(said[start]) if 0 < start < min(3, end - 1) else 0
    if not count or count % 1 or not 1 < count <= MAX_FRAMES or "of" in said[start:end]:
        return words, 0
    named = [*said[start + 1 : end - 1], wordnet.singular(said[end - 1])]
    article = prose.article(named[0])
    return chunks.joined([*said[:start], article, *named, *said[end:]]), int(count)


def for_each_of(routine: Routine, gap: str) -> list[Method]:
    """The way to do a task to each of the things in `{several}`."""
    body = (Step(Kind.GOAL, routine.heading),)
    return [Method((Step(Kind.FOR_EACH, "{several}", gap, body),))]
