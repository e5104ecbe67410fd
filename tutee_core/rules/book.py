"""The rules in force, and how far each has come, as memory keeps them in notes."""

from __future__ import annotations

import json
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import product

from tutee_core.errors import InputError, refusal
from tutee_core.memory.protocol import Memory
from tutee_core.messages import Belief, Code, Note, NoteKind, Thing, Words
from tutee_core.planning.domain import load_domain
from tutee_core.planning.planner import Planner
from tutee_core.rules import monitor
from tutee_core.rules.atoms import Atoms
from tutee_core.rules.classes import Classes, Lexicon, Traits
from tutee_core.rules.course import STRANGER, Case, Course, Progress, named
from tutee_core.rules.hazards import HOUSEHOLD, NONE, load_hazards
from tutee_core.rules.monitor import State
from tutee_core.rules.rule import Rule, parse_rule
from tutee_core.settings import RuleSettings
from tutee_core.vocabulary import load_vocabulary

MOST_CASES = 5000
_Key = tuple[tuple[str, str], ...]
"""The id and the name of each of a case's things."""
_Stored = dict[_Key, State]


class Book:
    """It reads memory anew each time, so a change to the rules binds the very next action."""

    def __init__(self, planner: Planner, settings: RuleSettings, memory: Memory) -> None:
        self._planner, self._memory, self._threshold = planner, memory, settings.threshold
        self.hazards, self.atoms = load_hazards(settings.hazards), Atoms(planner.domain)
        self.lexicon = Lexicon(planner.domain, load_vocabulary(settings.vocabulary), self.hazards)
        if settings.hazards not in ("", HOUSEHOLD, NONE):
            self._require_meaningful(settings.hazards)

    def own(self) -> list[Rule]:
        """The owner's rules, the oldest first."""
        return stored_rules(self._memory)

    def has_rules(self) -> bool:
        return bool(self.hazards.rules or self.own())

    def words(self) -> Words:
        """What the camera has to judge for the owner's rules."""
        asked = [self.lexicon.for_the_camera(kind) for rule in self.own() for kind in rule.classes]
        return Words(
            tuple(word for one in asked for word in one.nouns),
            tuple(word for one in asked for word in one.adjectives),
        )

    def upset_by(self, before: Thing, after: Thing) -> Rule | None:
        """A rule that might allow more if a thing were renamed so.

        To join a class may do that too, as in "put blocks nowhere but in a bowl". And what a rule
        has counted of a thing is kept under the thing's name.
        """
        was, will = (
            Classes(self.lexicon, Belief(things=(one,)), {}, self._threshold)
            for one in (before, replace(after, matches=()))
        )
        for rule in (*self.own(), *self.hazards.rules):
            counted = {kind for _, kind in rule.variables}
            for kind in rule.classes | counted:
                old, new = (one.judge(kind, before.id, lambda _: False) for one in (was, will))
                leaves = old is True and new is not True
                shifts = old != new or (kind in counted and old is not False)
                if leaves if rule.is_default else shifts:
                    return rule
        return None

    def course(self, belief: Belief) -> Course:
        rules = [*self.own(), *self.hazards.rules]
        classes = Classes(self.lexicon, belief, self._traits() if rules else {}, self._threshold)
        course, stored = Course(self._planner, self.atoms, classes, belief), self._stored(rules)
        for rule in rules:
            choices = [(*course.members(kind), STRANGER) for _, kind in rule.variables]
            if math.prod(map(len, choices)) > MOST_CASES:
                raise refusal(Code.RULE, f"{named(rule)} is about too many things to follow")
            keys = {things: _key(things, belief) for things in product(*choices)}
            known, present = stored.get(rule, {}), set(keys.values())
            gone = {_names(key): state for key, state in known.items() if key not in present}
            for things, key in keys.items():
                course.progress[Case(rule, things)] = _inherited(rule, key, known, gone)
        return course

    def save(self, course: Course, before: Progress, after: Progress) -> None:
        """The cases of things that are out of sight are kept, for when such a thing is back."""
        if not (rules := {case.rule for case in after if before[case] != after[case]}):
            return
        stored, notes = self._stored(list(rules)), []
        for rule in rules:
            now = {_key(c.things, course.belief): s for c, s in after.items() if c.rule == rule}
            names = set(map(_names, now))
            kept = {key: s for key, s in stored.get(rule, {}).items() if _names(key) not in names}
            cases = [(key, monitor.to_text(state)) for key, state in (kept | now).items()]
            value = json.dumps({"rule": rule.text, "cases": cases})
            notes.append(Note(NoteKind.PROGRESS, rule.title, value, time.time_ns()))
        self._memory.write_notes(notes)

    def is_owing(self) -> bool:
        """Whether some rule may still ask for something, judged without a look."""
        return any(
            not monitor.is_at_ease(state)
            for cases in self._stored([*self.own(), *self.hazards.rules]).values()
            for key, state in cases.items()
            if all(thing != STRANGER for thing, _ in key)
        )

    def _require_meaningful(self, path: str) -> None:
        """One file may serve the table and the home, but a misspelt atom would never be true."""
        worlds = self.atoms, Atoms(load_domain("tabletop")), Atoms(load_domain("home"))
        for rule in self.hazards.rules:
            for atom in rule.formula.atoms():
                if not any(world.patterns(atom) for world in worlds):
                    raise InputError(
                        f'hazards file {path}: in "{rule.title}", {worlds[-1].objection(atom)}'
                    )

    def _stored(self, rules: Sequence[Rule]) -> dict[Rule, _Stored]:
        found: dict[Rule, _Stored] = {}
        for note in self._memory.read_notes(NoteKind.PROGRESS) if rules else ():
            with _reading(note):
                value = json.loads(note.value)
                for rule in (
                    r for r in rules if (r.title, r.text) == (note.subject, value["rule"])
                ):
                    found[rule] = {
                        tuple(map(tuple, key)): monitor.from_text(state)
                        for key, state in value["cases"]
                    }
        return found

    def _traits(self) -> Traits:
        found = {}
        for note in self._memory.read_notes(NoteKind.TRAIT):
            with _reading(note):
                thing, name, word = json.loads(note.subject)
                found[thing, name, word] = note.value == "yes"
        return found


def stored_rules(memory: Memory) -> list[Rule]:
    rules = []
    for note in reversed(memory.read_notes(NoteKind.RULE)):
        with _reading(note):
            rules.append(parse_rule(note.subject, note.value))
    return rules


def keeping(rule: Rule, now: int) -> list[Note]:
    """The notes that put a rule in force, with nothing counted yet."""
    return [
        Note(NoteKind.RULE, rule.title, rule.text, now),
        Note(NoteKind.PROGRESS, rule.title, ""),
    ]


def dropping(title: str) -> Note:
    return Note(NoteKind.RULE, title, "")


def trait(thing: str, name: str, word: str, fits: bool, now: int) -> Note:
    return Note(NoteKind.TRAIT, json.dumps([thing, name, word]), "yes" if fits else "no", now)


@contextmanager
def _reading(note: Note) -> Iterator[None]:
    """A rule that cannot be read stops the robot, as it might forbid anything."""
    try:
        yield
    except (InputError, ValueError, TypeError, KeyError, RecursionError) as error:
        reason = f'I cannot read my note on the {note.kind} "{note.subject:.80}": {error}'
        raise refusal(Code.STORAGE, reason) from None


def _key(things: Sequence[str], belief: Belief) -> _Key:
    return tuple((thing, belief.name(thing)) for thing in things)


def _names(key: _Key) -> tuple[str, ...]:
    return tuple(name for _, name in key)


def _inherited(rule: Rule, key: _Key, known: _Stored, gone: dict[tuple[str, ...], State]) -> State:
    """Ids do not outlast a restart, so a thing takes over from one of its name that is gone.

    A thing that is new goes on from the case that stood for strangers.
    """
    for vaguer in product(*((part, (STRANGER, STRANGER)) for part in key)):
        if (state := known.get(vaguer) or gone.get(_names(vaguer))) is not None:
            return state
    return monitor.start(rule.formula)
