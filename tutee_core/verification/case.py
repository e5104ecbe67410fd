"""A controller file, and the problem that it poses. See docs/reference/verification.md."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, Field

from tutee_core import messages
from tutee_core.errors import InputError, suggest
from tutee_core.files import Section, Versioned
from tutee_core.llm.client import LanguageModel
from tutee_core.paths import shipped_or_file
from tutee_core.planning.controller import compile_task
from tutee_core.planning.domain import load_domain
from tutee_core.routines import walk
from tutee_core.rules import ltl
from tutee_core.rules.ltl import Formula
from tutee_core.tasks import Kind, Task
from tutee_core.verification import described, grammar, logic, modelfile, names, pddl, telling
from tutee_core.verification.asking import Adviser
from tutee_core.verification.checking import Problem
from tutee_core.verification.manual import Manual, by_likeness
from tutee_core.verification.model import Action, Environment, Model
from tutee_core.verification.modelfile import FormulaFile, Text, Texts, Timing
from tutee_core.verification.product import used_actions
from tutee_core.verification.steps import Builder, Meanings

S = TypeVar("S")
D = TypeVar("D")
_BUILDING = ("manual", "domain", "environment", "changes", "initially")


def _lines(value: Any) -> Any:
    try:
        return grammar.listed(value) if isinstance(value, str) else value
    except InputError as error:
        raise ValueError(str(error)) from None


def _one_text(value: Any) -> Any:
    return (
        "\n".join(value)
        if isinstance(value, list) and all(isinstance(one, str) for one in value)
        else value
    )


def _arguments(value: Any) -> Any:
    if isinstance(value, str):
        raise ValueError("should be a list, such as [ls, -l]: there is no shell to split it")
    return value


_Command = Annotated[tuple[Text, ...], BeforeValidator(_arguments)]


class Commands(Section):
    sees: dict[str, Annotated[_Command, Field(min_length=1)]] = {}
    does: dict[str, _Command]


class Deed(Section):
    choose: Text = ""
    goal: Text = ""


class Robot(Section):
    sees: dict[str, Text] = {}
    does: dict[str, Deed]


class _CaseText(Versioned):
    task: Text = ""
    steps: Annotated[Texts, BeforeValidator(_lines)] = ()
    unmet_if: Literal["wait", "skip"] = "wait"
    pddl: Annotated[Text, BeforeValidator(_one_text)] = ""
    domain: str = ""
    things: dict[str, Texts] = {}
    facts: Texts = ()
    unknown: Texts = ()
    manual: Annotated[Text, BeforeValidator(_one_text)] = ""
    same: dict[str, str] = {}
    model: str = ""
    environment: Timing = Environment.ALWAYS
    changes: Texts = ()
    initially: Text = "true"
    assume: Texts = ()
    spec: Texts
    commands: Commands | None = None
    robot: Robot | None = None


class Case:
    """What the file leaves out is asked of the language model, if there is one."""

    def __init__(self, name: str, language_model: LanguageModel | None = None) -> None:
        self.path = shipped_or_file("controllers", name).expanduser()
        self.file = FormulaFile(self.path, "controller")
        self.text = text = self.file.parse(_CaseText)
        self._adviser = Adviser(language_model, text.task) if language_model else None
        self._check_keys()
        self._same, self._wanted = dict(text.same), list[str]()
        self._given = given = self._given_model()
        with self.file.at("pddl"):
            actions = {**given.actions, **pddl.read(text.pddl)}
        self._meanings = Meanings(actions, given.propositions, given.defined, self._define)
        self.notes = self._meanings.notes
        self.steps = self._steps()

    def problem(self) -> Problem:
        """Call it once. It is apart from the reading so that a model's steps can be shown first."""
        text, waits = self.text, self.text.unmet_if == "wait"
        self._wanted = logic.propositions(*self._formulas("spec"), *self._formulas("assume"))
        used = used_actions(compile_task(self._task(waits)))
        model = self._check_model(used) if text.model else self._built(used)
        spec, assumptions = (tuple(self._formulas(key, model)) for key in ("spec", "assume"))
        return Problem(
            self.steps, self._meanings.actions, model, ltl.of("&", *spec), assumptions, waits
        )

    def bindings(
        self, problem: Problem, sees: Mapping[str, S], does: Mapping[str, D]
    ) -> tuple[dict[str, S], dict[str, D]]:
        """Those of `commands` or `robot`, checked against the problem."""
        key, model = "robot" if self.text.robot else "commands", problem.model
        for group, given, known in (
            ("sees", sees, model.propositions),
            ("does", does, model.actions),
        ):
            for name in (one for one in given if logic.slug(one) not in known):
                raise self.file.error((key, group, name), f"unknown name; {suggest(name, known)}")
        for name in set(used_actions(problem.controller)).difference(map(logic.slug, does)):
            raise self.file.error((key, "does"), f"it does not say how to do {name}")
        return {logic.slug(n): sees[n] for n in sees}, {logic.slug(n): does[n] for n in does}

    @property
    def sources(self) -> list[Path]:
        return [self.path, *[Path(self._file_named("model"))] * bool(self.text.model)]

    def dump(self, problem: Problem) -> str:
        """The file with those steps, and with all that was asked or guessed."""
        fields = self.text.model_dump(mode="json", exclude_unset=True, exclude={"version"})
        found = {
            "steps": [f"{number}. {text}" for number, text in enumerate(problem.steps, 1)],
            "pddl": self.text.pddl.rstrip() + "\n" * bool(self.text.pddl) + self._asked_pddl(),
            "same": self._same,
            **{key: self._file_named(key) for key in ("model", "domain")},
        }
        fields |= {key: value for key, value in found.items() if value}
        return modelfile.as_yaml(
            {key: fields[key] for key in _CaseText.model_fields if key in fields}
        )

    def _asked_pddl(self) -> str:
        return self._adviser.pddl if self._adviser else ""

    def _file_named(self, key: str) -> str:
        """A file is looked for beside this one."""
        name = getattr(self.text, key)
        if not name or (key == "domain" and shipped_or_file("domains", name) != Path(name)):
            return name
        return str((self.path.parent / Path(name).expanduser()).absolute())

    def _check_keys(self) -> None:
        text, given = self.text, self.text.model_fields_set
        for key in (one for one in _BUILDING if text.model and one in given):
            raise self.file.error((key,), "is for building a model, and 'model' names one")
        for key in (
            one for one in ("things", "facts", "unknown") if one in given and not text.domain
        ):
            raise self.file.error((key,), "needs 'domain'")
        if not text.spec:
            raise self.file.error(("spec",), "is empty")
        if text.commands and text.robot:
            raise self.file.error(("robot",), "cannot stand beside 'commands'")

    def _given_model(self) -> Model:
        text = self.text
        if text.model or not text.domain:
            return modelfile.load(Path(self._file_named("model"))) if text.model else Model()
        domain = load_domain(self._file_named("domain"))

        def read(words: str, *at: str | int) -> messages.Literal:
            with self.file.at(*at):
                return described.read_fact(words, domain)

        facts = [
            read(f"{word}({name})", "things", name)
            for name, words in text.things.items()
            for word in words
        ]
        facts += [read(one, "facts", index) for index, one in enumerate(text.facts)]
        unknown = [read(one, "unknown", index) for index, one in enumerate(text.unknown)]
        with self.file.at("facts"):
            return described.described(domain, facts, unknown)

    def _steps(self) -> tuple[str, ...]:
        if not self.text.steps:
            if not (self.text.task and self._adviser):
                raise self.file.error((), "it needs 'steps', or 'task' and --llm to ask for them")
            return self._adviser.steps()
        if len(self.text.steps) > grammar.MOST_STEPS:
            raise self.file.error(("steps",), f"there may be {grammar.MOST_STEPS}")
        steps = [grammar.unnumbered(one) for one in self.text.steps]
        for index, (number, _) in enumerate(steps):
            if number not in (None, index + 1):
                raise self.file.error(
                    ("steps", index), f"is numbered {number}, but it is step {index + 1}"
                )
        return tuple(" ".join(words.split()) for _, words in steps)

    def _define(self, phrase: str) -> tuple[str, Action] | None:
        if not self._adviser:
            return None
        known = dict.fromkeys((*self._wanted, *self._meanings.propositions))
        name, action = self._adviser.define(phrase, known)
        self.notes.append(f"The language model says that {telling.action(name, action)}.")
        return name, action

    def _task(self, waits: bool) -> Task:
        meanings, parts, built = self._meanings, [], []
        builder = Builder(meanings, len(self.steps), waits)
        # Actions come first, as they bring the propositions that conditions speak of.
        for index, words in enumerate(self.steps):
            with self.file.at("steps", index):
                parts.append(meanings.grammar.read(words, index + 1))
                for step in walk(parts[-1]):
                    if step.kind == Kind.ACTION and step.name != grammar.BAN:
                        meanings.action(step.words)
        for index, words in enumerate(self.steps):
            with self.file.at("steps", index):
                built.append(builder.step(meanings.grammar.read(words, index + 1), index + 1))
        return builder.task(built)

    def _check_model(self, used: list[str]) -> Model:
        model = self._given
        for name in (one for one in used if one not in model.actions):
            raise self.file.error(
                ("model",), f"it has no action '{name}'; {suggest(name, model.actions)}"
            )
        if new := tuple(
            one for one in self._meanings.propositions if one not in model.propositions
        ):
            self.notes.append(
                f"The model lacks {', '.join(new)}, which may be so or not, and never change."
            )
        return replace(model, propositions=(*model.propositions, *new))

    def _built(self, used: list[str]) -> Model:
        text, meanings, given = self.text, self._meanings, self._given
        for words, name in text.same.items():
            if logic.slug(name) not in meanings.actions:
                raise self.file.error(
                    ("same", words), f"unknown action; {suggest(name, meanings.actions)}"
                )
        actions = {name: meanings.actions[name] for name in used}
        if text.manual:
            same = {words: logic.slug(name) for words, name in text.same.items()}
            manual = Manual(
                meanings, used, same, self._adviser.align if self._adviser else by_likeness
            )
            with self.file.at("manual"):
                actions, self._same = manual.actions(text.manual), manual.same
        model = replace(
            given,
            propositions=tuple(meanings.propositions),
            actions={**given.actions, **actions},
            environment=text.environment,
        )
        return replace(model, changes=self._changes(model), initially=self._initially(model))

    def _changes(self, model: Model) -> tuple[str, ...]:
        if "changes" not in self.text.model_fields_set:
            ours = set(self._given.propositions).union(
                *(one.changed for one in model.actions.values())
            )
            return tuple(name for name in model.propositions if name not in ours)
        found = list(self._formulas("changes", replace(model, actions={}, defined={})))
        if any(one.op != ltl.ATOM or one.args for one in found):
            raise self.file.error(("changes",), "should be a list of propositions")
        return tuple(logic.propositions(*found))

    def _initially(self, model: Model) -> Formula:
        with self.file.at("initially"):
            stated = names.resolved(
                ltl.parse(self.text.initially), replace(model, actions={}), self.notes
            )
            return logic.all_of((model.initially, modelfile.as_condition(stated)))

    def _formulas(self, key: str, model: Model | None = None) -> Iterator[Formula]:
        for index, words in enumerate(getattr(self.text, key)):
            with self.file.at(key, index):
                formula = ltl.parse(words)
                yield names.resolved(formula, model, self.notes) if model else formula
