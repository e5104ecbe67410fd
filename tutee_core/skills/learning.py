"""Learns skills from demonstrations, with no language model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from tutee_core.planning.domain import Domain
from tutee_core.routines import Routine
from tutee_core.skills.conditions import Replay
from tutee_core.skills.deeds import Reader
from tutee_core.skills.demonstrations import Demonstration
from tutee_core.skills.generalising import REPEATED, generalise
from tutee_core.skills.labels import Relabelled, relabel
from tutee_core.skills.parts import Reading
from tutee_core.skills.runs import find_runs
from tutee_core.vocabulary import Vocabulary


@dataclass(frozen=True)
class Learned:
    routines: tuple[Routine, ...]
    relabelled: tuple[Relabelled, ...]
    remarks: tuple[str, ...] = ()
    """On what was not learned, and why."""
    advice: dict[str, str] = field(default_factory=dict)
    """A model's instructions, by heading."""


def read(shown: Sequence[Demonstration], domain: Domain, vocabulary: Vocabulary) -> list[Reading]:
    reader, replay = Reader(domain, vocabulary), Replay(domain)
    return [Reading(number, one, reader, replay) for number, one in enumerate(shown)]


def learn(readings: Sequence[Reading]) -> Learned:
    parts = [part for reading in readings for part in reading.parts()]
    skills = generalise(parts, readings, REPEATED)
    named = [skill.routine for skill in skills]
    headings = {heading for routine in named for heading in (routine.heading, *routine.also)}
    runs, relabelled = find_runs(relabel(readings, skills), headings)
    remarks = {}
    for part in (part for part in parts if part.heading not in headings):
        commands = readings[part.demonstration].demonstration.commands
        foreign = [commands[piece.index] for piece in part.pieces if not piece.step]
        remarks[part.heading] = f'Not learned: "{part.heading}", as ' + (
            f'this robot has no way to "{foreign[0]}".'
            if foreign
            else "it was not done the same way twice."
        )
    made = {adjective for routine in named for adjective in routine.makes}
    for adjective in sorted({word for one in readings for word, _ in one.wanted} - made):
        remarks[adjective] = f'Not learned: how to make something "{adjective}".'
    return Learned((*named, *runs), tuple(relabelled), tuple(remarks.values()))
