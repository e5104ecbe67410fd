"""Forgets the names that places were given, as in "forget the kitchen"."""

from __future__ import annotations

from dataclasses import replace

from tutee_core.dialogue.senses import Senses
from tutee_core.discourse.replies import Voice, reply
from tutee_core.errors import refusal
from tutee_core.language.chunks import ARTICLES
from tutee_core.language.showing import Act, readings
from tutee_core.memory.protocol import Memory
from tutee_core.messages import Code, Note, NoteKind, Outcome
from tutee_core.teaching.history import History


class PlaceNames:
    def __init__(self, senses: Senses, history: History, memory: Memory, voice: Voice) -> None:
        self._senses, self._history, self._memory, self._voice = senses, history, memory, voice

    def unwanted(self, line: str) -> list[Note]:
        """The notes that a line asks it to forget. Those of other maps are not its to drop."""
        said = (one.name.split() for one in readings(line) if one.act == Act.FORGET and one.name)
        names = {" ".join(words[words[0] in ARTICLES :]) for words in said}
        notes = self._memory.read_notes(NoteKind.PLACE) if names else ()
        return [
            one for one in notes if one.value in names and self._senses.belief.find(one.subject)
        ]

    def forget(self, notes: list[Note]) -> None:
        name = notes[0].value
        for rule in self._senses.book.own():
            # It knows the place only by that name, so it could no longer keep the rule.
            if any(kind.split()[-1:] == name.split()[-1:] for kind in rule.classes):
                raise refusal(Code.RULE, f'I need that name for your rule "{rule.title}"')
        for place in filter(None, (self._senses.belief.find(note.subject) for note in notes)):
            self._senses.guard_renaming(place, replace(place, noun="place"))  # For default rules.
        with self._history.noting():
            self._memory.write_notes([replace(note, value="") for note in notes])
        self._senses.look()
        self._voice.finish(Outcome(), reply("unnamed", name=name))
