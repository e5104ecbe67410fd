"""The dialogue's setting on a base: a house, with angles, distances, and places to be named."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from tutee_core.discourse.questions import Request
from tutee_core.discourse.setting import Focus, Grounded
from tutee_core.errors import refusal
from tutee_core.house.frames import ME
from tutee_core.house.setting import House
from tutee_core.house.state import State
from tutee_core.language import wordnet
from tutee_core.language.clauses import is_room
from tutee_core.language.intents import Bound, Frame, Phrase
from tutee_core.memory.protocol import Memory
from tutee_core.messages import Belief, Code, Note, NoteKind, Thing
from tutee_core.mobile import amounts
from tutee_core.mobile.shapes import SPOT
from tutee_core.planning.domain import Domain
from tutee_core.vocabulary import Vocabulary

STEP, QUARTER = 0.5, 90.0
"""Metres and degrees, when the user gives none."""
_THIS_ROOM = Phrase("this room", noun="room", rank="here")
_PLACE_WORDS = ("place", "spot", "location", "position", "corner", "here")
_FURNITURE = ("furniture", "table", "counter", "shelf", "surface")


class Roaming(House):
    def __init__(self, domain: Domain, vocabulary: Vocabulary, memory: Memory) -> None:
        super().__init__(domain, vocabulary, memory)
        self._memory = memory
        self.abilities = "I can go to places, look around, and find, fetch and put down things."

    def request(self, text: str, frames: Sequence[Frame]) -> Request:
        return super().request(text, [one for frame in frames for one in _moves(frame)])

    def can(self, frame: Frame) -> bool:
        return all(House.can(self, one) for one in _moves(frame))

    def ground(
        self, request: Request, belief: Belief, focus: Focus, spared: Sequence[Thing]
    ) -> Grounded:
        state = self._state(belief)
        frames = tuple(self._settled(frame, state) for frame in request.frames)
        return super().ground(replace(request, frames=frames), belief, focus, spared)

    def name(self, statement: Frame, belief: Belief, guard: Callable[[Thing, Thing], None]) -> str:
        """Name the place that a statement is about, and return what has been noted, if anything."""
        state = self._state(belief)
        if not (said := _naming(statement)):
            return ""
        what, name = said
        if not (subject := self._meant(what, name, state)):
            return ""
        place = belief.find(subject) or Thing(subject, SPOT, "")
        guard(place, replace(place, noun=name.noun))
        before = (n for n in self._memory.read_notes(NoteKind.PLACE) if n.value == name.noun)
        moved = [replace(note, value="") for note in before if belief.find(note.subject)]
        self._memory.write_notes([*moved, Note(NoteKind.PLACE, subject, name.noun, time.time_ns())])
        kind = "room" if subject == state.room else SPOT if subject.startswith(SPOT) else "surface"
        return f"this {kind} is the {name.noun}"

    def _meant(self, what: str, name: Phrase, state: State) -> str:
        """The room; or the furniture that it is at; or the spot that it stands on."""
        tables = [t for t in state.all("fixture") if t.shape.level]
        meant = [t for t in tables if state.has("at", t.id)]
        is_furniture = _is_furniture(what or name.noun)
        if what == "room" or (is_room(name) and not (is_furniture and (what or meant))):
            return state.room
        if is_furniture:
            if len(meant := meant or [t for t in tables if state.has("here", t.id)]) != 1:
                raise refusal(Code.INVALID, "I cannot tell which you mean; send me to it first")
            return meant[0].id
        if what in _PLACE_WORDS or (not what and not state.named(name.noun, state.all("item"))):
            return f"{SPOT}_{time.time_ns()}"
        return ""

    def _settled(self, frame: Frame, state: State) -> Frame:
        """With its rooms found, as no search would show a room's name."""
        if frame.tool and frame.verb in ("go", "turn"):
            (amounts.metres if frame.verb == "go" else amounts.radians)(frame.tool.noun)

        def room(phrase: Phrase) -> Phrase:
            if phrase.noun == "room" and (phrase == _THIS_ROOM or phrase.text in _HERE):
                return Bound(phrase.text, noun="room", ids=(state.room,))
            if phrase.noun == "room" and {"other", "next"} & {phrase.rank, *phrase.adjectives}:
                others = [t.id for t in state.all("room") if state.has("adjoining", t.id)]
                return Bound(phrase.text, ids=tuple(others)) if len(others) == 1 else phrase
            if phrase.noun != "room" and is_room(phrase) and not state.named(phrase.noun):
                advice = f'when I am there, say "this is the {phrase.noun}"'
                raise refusal(Code.NOT_FOUND, f"I do not know which room that is; {advice}")
            return phrase

        themes = tuple(map(room, frame.themes))
        return replace(frame, themes=themes, goal=frame.goal and room(frame.goal))


_HERE = ("this room", "the room")


def _moves(frame: Frame) -> Iterator[Frame]:
    """The frames that the description has commands for. An amount becomes the tool."""
    bare, side = not (frame.themes or frame.goal), frame.setting
    if frame.tool or frame.negated:
        yield frame
    elif bare and frame.verb in ("look", "go") and side == "around":
        yield Frame("scan", (_THIS_ROOM,))
    elif frame.verb == "turn" and frame.goal:
        yield Frame("face", (frame.goal,))
    elif bare and (frame.verb == "turn" or (frame.verb == "look" and side in ("left", "right"))):
        yield _turning(
            side, frame.amount or (2 * QUARTER if side in ("around", "backward") else QUARTER)
        )
    elif bare and frame.verb == "go" and frame.wording == "come" and not frame.amount:
        yield Frame("follow", (ME,))
    elif bare and frame.verb == "go" and (side or frame.amount):
        if side in ("left", "right"):
            yield _turning(side, QUARTER)
        way, side = (
            amounts.distance(frame.amount or STEP),
            side if side == "backward" else "forward",
        )
        yield Frame("go", setting=side, tool=Phrase(way, noun=way))
    else:
        yield frame


def _turning(side: str, degrees: float) -> Frame:
    angle = amounts.angle(degrees)
    return Frame(
        "turn", setting="right" if side == "right" else "left", tool=Phrase(angle, noun=angle)
    )


def _naming(statement: Frame) -> tuple[str, Phrase] | None:
    """The noun for what is being named, which is empty for "this", and its new name."""
    themes, goal = statement.themes, statement.goal
    if statement.verb == "alias" and (themes[0].text.startswith("this") or not themes[0].noun):
        return themes[0].noun, Phrase(noun=statement.setting)
    if statement.verb == "at" and goal and is_room(goal) and themes[0].noun in ("we", "you"):
        return "room", _whole(goal)
    if statement.verb == "is" and len(themes) == 2 and themes[1].noun:
        pointed = themes[0].text.split()[:1] in (["this"], ["that"], ["here"])
        return (themes[0].noun, _whole(themes[1])) if pointed else None
    return None


def _whole(name: Phrase) -> Phrase:
    return Phrase(noun=" ".join((*name.adjectives, name.noun)))


def _is_furniture(noun: str) -> bool:
    return bool(noun) and any(wordnet.is_a(noun.split()[-1], kind) for kind in _FURNITURE)
