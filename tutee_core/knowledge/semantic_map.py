"""The landmarks on the table, the small things seen at them, and what people have said."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence

from tutee_core import geometry
from tutee_core.errors import refusal
from tutee_core.knowledge.commonsense import load_commonsense
from tutee_core.knowledge.names import Name, be, turned_around
from tutee_core.language.chunks import ARTICLES
from tutee_core.memory.protocol import Memory
from tutee_core.messages import Belief, Code, Note, NoteKind, Thing
from tutee_core.vocabulary import Vocabulary, load_vocabulary

NEAR, AHEAD = 0.12, 0.07
"""Metres: the widest gap to a landmark, and how far to one side is still straight ahead."""
REFRESH_NS = 60 * 10**9
"""How old the note of an unmoved thing may grow. A restart loses no more than this."""

_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60))

Whereabouts = Iterable[tuple[NoteKind, str, str]]
"""For each thing in view, the kind of note, its name, and its place in words."""
_Notes = dict[tuple[NoteKind, str], Note]


class SemanticMap:
    """Things are known by name, since ids do not outlast a restart."""

    def __init__(
        self,
        memory: Memory,
        now: Callable[[], int] = time.time_ns,
        vocabulary: Vocabulary | None = None,
    ) -> None:
        self._memory, self._now = memory, now
        self._vocabulary, self._commonsense = vocabulary or load_vocabulary(), load_commonsense()
        self._in_view: _Notes = {}
        self._written: _Notes = {}

    def see(self, whereabouts: Whereabouts) -> None:
        """Write down what is new or has moved, and the last sight of what has gone."""
        seen = _sightings(whereabouts, self._now())
        due = {key: note for key, note in seen.items() if _is_news(note, self._written.get(key))}
        due |= {
            key: note
            for key, note in self._in_view.items()
            if key not in seen and note != self._written.get(key)
        }
        if due:
            self._memory.write_notes(list(due.values()))
        self._written |= due
        self._in_view = seen

    def tell(self, subject: str, place: str) -> None:
        """Note the user's word for it, as in `tell("keys", "on the desk")`."""
        name = subject.casefold().split()
        while name and name[0] in ARTICLES:
            name.pop(0)
        where = turned_around(place)
        if not name or not where:
            raise refusal(Code.INVALID, "I need both a thing and its place to make a note")
        note = Note(NoteKind.TOLD, " ".join(name), where, self._now())
        self._memory.write_notes([note])

    def whereabouts(self, noun: str, adjectives: Sequence[str] = ()) -> str:
        """A sentence about something that is not in view, or "" when nothing is known."""
        asked = Name.read(" ".join([*adjectives, noun]), self._vocabulary)
        if not (notes := self._about(asked, NoteKind.TOLD, NoteKind.SEEN, NoteKind.LANDMARK)):
            return self._commonsense.usual_place(asked, self._vocabulary)
        note = max(notes, key=lambda note: note.time_ns)
        when = _ago((self._now() - note.time_ns) / 1e9)
        if note.kind == NoteKind.TOLD:
            return f"You told me {when} that the {note.subject} {be(note.subject)} {note.value}."
        return f"I last saw the {note.subject} {note.value}, {when}."

    def last_seen(self, noun: str, adjectives: Sequence[str] = ()) -> str:
        """The name of the last such thing that was in view, or "" if none ever was."""
        asked = Name.read(" ".join([*adjectives, noun]), self._vocabulary)
        notes = self._about(asked, NoteKind.SEEN, NoteKind.LANDMARK)
        return max(notes, key=lambda note: note.time_ns).subject if notes else ""

    def _about(self, asked: Name, *kinds: NoteKind) -> list[Note]:
        notes = (note for kind in kinds for note in self._memory.read_notes(kind))
        return [note for note in notes if self._is_about(note, asked)]

    def _is_about(self, note: Note, asked: Name) -> bool:
        """What was said of "the mug" may be about the red one."""
        name = Name.read(note.subject, self._vocabulary)
        return name.is_a(asked) or (not name.details and asked.is_a(name))


def on_the_table(belief: Belief) -> Whereabouts:
    landmarks = [thing for thing in belief.things if _is_landmark(thing)]
    for thing in belief.things:
        if thing.visible or thing.id == belief.held:
            kind = NoteKind.LANDMARK if _is_landmark(thing) else NoteKind.SEEN
            yield kind, thing.name, _place(thing, landmarks, belief)


def _sightings(whereabouts: Whereabouts, now: int) -> _Notes:
    """One note for each name, which has all the places of things that look alike."""
    places: dict[tuple[NoteKind, str], set[str]] = {}
    for kind, name, place in whereabouts:
        places.setdefault((kind, name), set()).add(place)
    return {key: Note(*key, " and ".join(sorted(found)), now) for key, found in places.items()}


def _is_landmark(thing: Thing) -> bool:
    return geometry.width(thing.shape) > geometry.ROOMY_WIDTH


def _is_news(note: Note, old: Note | None) -> bool:
    return not (old and old.value == note.value and 0 <= note.time_ns - old.time_ns < REFRESH_NS)


def _place(thing: Thing, landmarks: Sequence[Thing], belief: Belief) -> str:
    if thing.id == belief.held:
        return "in my hand"
    under: Thing | None = thing
    for _ in belief.things:  # Down through whatever it is stacked on.
        if (under := under and belief.find(belief.support(under.id))) and under in landmarks:
            return f"{geometry.preposition(under.shape)} the {under.name}"
    if thing not in landmarks:
        outline = geometry.polygon(thing.shape.outline)
        gaps = [
            (geometry.gap(outline, geometry.polygon(landmark.shape.outline)), landmark.name)
            for landmark in landmarks
            if landmark.id != belief.held
        ]
        if gaps and min(gaps)[0] < NEAR:
            return f"near the {min(gaps)[1]}"
    if abs(y := geometry.centre(thing.shape)[1]) < AHEAD:
        return "on the table straight ahead of me"
    return f"on the table to my {'left' if y > 0 else 'right'}"


def _ago(seconds: float) -> str:
    for unit, length in _UNITS:
        if (count := int(seconds // length)) > 0:
            return f"{count} {unit}{'s' * (count > 1)} ago"
    return "a moment ago"
