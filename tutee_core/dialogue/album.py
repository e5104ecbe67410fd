"""Keeps and forgets the names of shown things."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from tutee_core.dialogue.claims import Claim
from tutee_core.dialogue.senses import Senses
from tutee_core.knowledge.ownership import in_reply, owner
from tutee_core.language import prose
from tutee_core.memory.protocol import Memory
from tutee_core.memory.tags import dropping, keeping, read_tags
from tutee_core.messages import Note, Sense, Tag, Thing, View
from tutee_core.perception.renaming import NAMES
from tutee_core.teaching.history import History

Portray = Callable[[str], Sequence[View]]
_RIVALS = ({Sense.KIND, Sense.CORRECTED}, {Sense.COLOUR})
"""A view has at most one name from each."""
_ANYTHING = Thing("any", "thing", "")


class Album:
    def __init__(self, senses: Senses, history: History, memory: Memory, portray: Portray) -> None:
        self._senses, self._history, self._memory, self._portray = senses, history, memory, portray

    @property
    def tags(self) -> tuple[Tag, ...]:
        return read_tags(self._memory)

    def keep(self, told: Sequence[tuple[Thing, Claim]], dropped: Sequence[Tag] = ()) -> None:
        """The pictures are stored first, so that no name is ever without one."""
        for thing, claim in told:
            if (renamed := _without(thing, claim)) is not thing:
                self._senses.guard_renaming(thing, renamed)
            if not owner(claim.name):  # Once a word has been shown, it fits nothing else.
                self._senses.guard_renaming(_ANYTHING, _called(claim))
        pictures = {one: self._portray(one) for one in {thing.id for thing, _ in told}}
        self._memory.write_views([view for some in pictures.values() for view in some])
        new = [Tag(v.key, claim.name, claim.sense) for t, claim in told for v in pictures[t.id]]
        outdone = [old for old in self.tags if any(_outdoes(tag, old) for tag in new)]
        self.forget([*dropped, *outdone], [keeping(tag) for tag in new])

    def forget(self, tags: Sequence[Tag], instead: Sequence[Note] = ()) -> None:
        for tag in tags:
            self._senses.guard_renaming(_called(tag), _ANYTHING)
            if tag.sense not in NAMES and self._senses.book.own():
                # There is no telling what the camera will take the thing for.
                self._senses.require_owner("take back what a thing is while I have rules")
        notes = {note.subject: note for note in (*map(dropping, tags), *instead)}
        with self._history.noting():
            self._memory.write_notes(list(notes.values()))

    def listed(self) -> str:
        """Empty if nothing has been shown."""
        counts = Counter(spoken(tag) for tag in reversed(self.tags) if tag.sense != Sense.NOT)
        told = (f"{name} ({prose.number(n)} view{'s' * (n > 1)})" for name, n in counts.items())
        return prose.listing(list(told))


def spoken(said: Tag | Claim) -> str:
    """As the robot says it: "your mug", "a lemon" or "not a ball"."""
    name = in_reply(said.name)
    if said.sense == Sense.NOT:
        return f"not {name if owner(said.name) else prose.counted(name, 1)}"
    if said.sense == Sense.ONE and not owner(said.name):
        return f'"{name}"'
    return name if said.sense in (Sense.ONE, Sense.COLOUR) else prose.counted(name, 1)


def _called(said: Tag | Claim) -> Thing:
    is_colour = said.sense == Sense.COLOUR
    return replace(_ANYTHING, colour=said.name) if is_colour else replace(_ANYTHING, noun=said.name)


def _without(thing: Thing, claim: Claim) -> Thing:
    """With what the claim takes the place of."""
    if claim.sense == Sense.COLOUR:
        return replace(thing, colour=claim.name)
    if claim.sense == Sense.NOT and not owner(claim.name):
        return replace(thing, noun="thing")
    return replace(thing, noun=claim.name) if claim.sense in _RIVALS[0] else thing


def _outdoes(new: Tag, old: Tag) -> bool:
    rivals = any({new.sense, old.sense} <= senses for senses in _RIVALS)
    return new.view == old.view and new.name != old.name and rivals
