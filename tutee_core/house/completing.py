"""What a clause leaves to common sense: the vessel, the appliance, where a thing lands."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tutee_core.discourse import ellipsis
from tutee_core.discourse.questions import GOAL, detail
from tutee_core.discourse.setting import Focus
from tutee_core.errors import refusal
from tutee_core.house.resolving import Resolver
from tutee_core.house.state import LOCATED, State
from tutee_core.language import wordnet
from tutee_core.language.clauses import is_room
from tutee_core.language.intents import Bound, Frame, Phrase, settled
from tutee_core.language.verbal import is_shoved, is_thrown
from tutee_core.messages import Code, Literal, Thing, fact

MEANS, _VESSEL, _CONTENT = -4, -5, -6
"""Slots, for the questions about a clause's further parts."""
_PARTS = {
    **dict.fromkeys(("door", "lid", "cover"), "openable"),
    **dict.fromkeys(("screen", "keyboard", "knob", "button", "dial"), "switchable"),
}
"""Each with what a thing must be to have one."""
_ANY_LIQUID = ("liquid", "content", "contents")
_GROUND = ("floor", "ground")
_BASINS = ("sink", "basin", "bath", "bathtub")
_HEATERS = ("microwave", "oven", "stove", "stovetop", "burner", "hob", "cooker", "toaster")


@dataclass(frozen=True)
class Completion:
    """`earlier` is what the request's steps before this one ask for."""

    resolver: Resolver
    index: int
    earlier: Sequence[Literal]

    @property
    def _state(self) -> State:
        return self.resolver.state

    def steps(self, frame: Frame, focus: Focus) -> list[Frame]:
        """The frames that do what it means. A description without such commands gets it back."""
        commands = self.resolver.domain.commands
        frame = ellipsis.reworded([frame], lambda phrase: self._whole(phrase, focus))[0]
        ways = (
            ("drop", self._is_let_fall(frame), self._dropping),
            ("throw", is_thrown(frame), self._throwing),
            ("pour", frame.verb in ("pour", "fill"), self._pouring),
            ("crack", frame.verb == "break", self._cracking),
            ("heat in", frame.verb == "heat", self._heating),
            ("clean in", frame.verb == "clean", self._washing),
            ("abandon", frame.wording == "leave" and not frame.goal, self._leaving),
            ("fill", frame.verb == "put", self._into_liquid),
            ("put", frame.verb == "toggle" and frame.setting != "off", self._loading),
        )
        for command, applies, way in ways:
            if applies and frame.themes and command in commands:
                return list(way(frame)) or [frame]
        return [frame]

    def _whole(self, phrase: Phrase, focus: Focus) -> Phrase:
        """The microwave for "the microwave door", and for "the door" just after the microwave."""
        cut = [part.args[0] for part in self.earlier if part.name in ("sliced", "did_slice")]
        if phrase.noun in ("piece", "slice") and cut and not phrase.anchor:
            return Bound(phrase.text, ids=(cut[-1],))
        if not (quality := _PARTS.get(phrase.noun.rpartition(" ")[2])) or settled(phrase):
            return phrase
        state, references = self._state, self.resolver.references
        owner = [*phrase.adjectives, *phrase.noun.split()[:-1]]
        if phrase.relation == "of" and phrase.anchor:
            owner = [phrase.anchor.noun]
        if not owner and self.earlier:
            talked_of = filter(None, map(state.belief.find, (*focus.things, focus.place)))
            having = (t for t in talked_of if state.has(quality, t.id))
            return next((_bound(thing) for thing in having), phrase)
        if not owner or references.is_listed(f"{owner[-1]} {phrase.noun.split()[-1]}"):
            return phrase
        noun = next(filter(references.is_listed, (" ".join(owner[-2:]), owner[-1])), "")
        if not noun or any(map(wordnet.is_a, [noun] * 2, ("room", "passageway"))):
            return phrase
        return Phrase(f"the {noun}", noun=noun)

    def _is_let_fall(self, frame: Frame) -> bool:
        """ "Drop it" puts down what the robot has been carrying. Anything else really falls."""
        if frame.wording != "drop":
            return is_shoved(frame)
        if frame.goal:
            return frame.goal.noun in _GROUND or frame.relation not in ("in", "on")
        carried = any(part.name == "near" for part in self.earlier)
        held = self._state.belief.held
        meant = (t.id for theme in frame.themes for t in self.resolver.references.described(theme))
        return not (carried or held in meant)

    def _dropping(self, frame: Frame) -> Iterator[Frame]:
        for thing in self._themes(frame):
            landing = self._landing(self._one(frame.goal, GOAL) if frame.goal else thing, frame)
            yield Frame("drop", (_bound(thing),), "on", _bound(landing))

    def _throwing(self, frame: Frame) -> Iterator[Frame]:
        for thing in self._themes(frame):
            aim = self._one(frame.goal, GOAL) if frame.goal else thing
            landing = self._landing(aim, frame)
            hit = frame.goal and frame.relation == "on" and not self._state.has("room", aim.id)
            target = _bound(aim if hit else landing)
            yield Frame("throw", (_bound(thing),), "on", _bound(landing), tool=target)

    def _landing(self, near: Thing, frame: Frame) -> Thing:
        """The surface that is aimed at; or the floor; or, where it knows of none, the furniture."""
        state = self._state
        room = state.room_of(near.id) or state.room
        surfaces = [
            thing
            for thing in state.all("fixture")
            if state.holders(thing.id) == [room]
            and state.has("stores", thing.id)
            and not state.has("hollow", thing.id)
        ]
        if near in surfaces and frame.relation == "on":
            return near
        if not surfaces and room and not state.has("in_view", room):
            raise self.resolver.search((fact("in_view", room),), "go there", frame.themes[0])
        if not surfaces:
            raise refusal(Code.IMPOSSIBLE, "I know of nowhere for it to come down")
        under = (near.id, *state.holders(near.id))
        return min(surfaces, key=lambda t: (t.noun not in _GROUND, t.id not in under))

    def _pouring(self, frame: Frame) -> Iterator[Frame]:
        theme, tool, target = frame.themes[0], frame.tool, frame.goal
        if len(frame.themes) > 1 or theme.determiner == "all":
            return
        if tool and self._is_liquid(tool) and not target:  # Fill or douse X with water from V.
            liquid, source, target = tool, tool.anchor, theme
        elif frame.verb == "fill":
            return
        elif self._is_liquid(theme):
            liquid, source = theme, tool or theme.anchor
        else:
            inside = (p for p in (tool, theme.anchor) if p and self._is_liquid(p))
            liquid, source = next(inside, Phrase()), theme
        vessel = self._one(source, _VESSEL) if source else None
        if vessel and source is not theme and not self._state.has("vessel", vessel.id):
            vessel = None  # Water from the tap, or the milk from the fridge.
        name = liquid.noun * (liquid.noun not in _ANY_LIQUID)
        if not target:
            yield from [Frame("pour", (_bound(vessel),))] if vessel else []
            return
        if not vessel and not name:
            return
        if not vessel and self._state.named(name) and target is not theme:
            return  # "The milk" is the carton.
        into = self._one(target, GOAL)
        takes_any = (self._state.has(one, into.id) for one in ("vessel", "drains"))
        if not vessel and frame.verb == "fill" and any(takes_any):
            return
        vessel = vessel or self._filled_earlier(name, into)
        if not vessel and self._state.has("vessel", into.id):
            yield Frame("fill", (_bound(into),), tool=liquid)
            return
        vessel = vessel or self._any_vessel(name, liquid)
        held = self._content(vessel)
        name = name or held or "water" * self._state.has("liquid", "water")
        if name and name != held:
            yield Frame("fill", (_bound(vessel),), tool=Phrase(name, noun=name))
        what = Phrase(name, noun=name) if name else None
        takes_it = any(self._state.has(name, into.id) for name in ("vessel", "hollow"))
        how = "over" * ("pour over" in self.resolver.domain.commands and not takes_it)
        poured = _bound(vessel, liquid.adjectives)
        yield Frame("pour", (poured,), "in", _bound(into), tool=what, setting=how)

    def _is_liquid(self, phrase: Phrase) -> bool:
        return not settled(phrase) and (
            phrase.noun in _ANY_LIQUID or self._state.has("liquid", phrase.noun)
        )

    def _content(self, vessel: Thing) -> str:
        """The liquid that will be in it after the earlier steps, if that is known."""
        for part in reversed(self.earlier):
            if part.args[:1] == (vessel.id,) and part.name in ("contains", "filled", "did_pour"):
                return part.args[1] * (part.name == "contains") if part.args[1:] else ""
        facts = self._state.belief.facts
        return next((f.args[1] for f in facts if f.name == "contains" and vessel.id in f.args), "")

    def _filled_earlier(self, liquid: str, into: Thing) -> Thing | None:
        filled = (part.args[0] for part in reversed(self.earlier) if part.name == "contains")
        vessels = filter(None, map(self._state.belief.find, filled))
        return next((one for one in vessels if one != into and self._content(one) == liquid), None)

    def _any_vessel(self, name: str, liquid: Phrase) -> Thing:
        """One that has the liquid in it, or else the nearest empty one."""
        state, distance = self._state, self.resolver.references.distance
        known = (thing for thing in state.all("vessel") if state.has(LOCATED, thing.id))
        usable = [
            t for t in known if self._content(t) in (name, "") and not state.has("broken", t.id)
        ]
        if not usable:
            empty = fact("vessel", "?x"), Literal("filled", ("?x",), True), fact(LOCATED, "?x")
            raise self.resolver.search(empty, "look for something to pour with", liquid)
        return min(usable, key=lambda thing: (not self._content(thing), distance(thing)))

    def _cracking(self, frame: Frame) -> Iterator[Frame]:
        theme, dish = frame.themes[0], frame.goal
        if not dish and theme.relation in ("in", "on"):
            theme, dish = replace(theme, relation="", anchors=()), theme.anchor
        if len(frame.themes) > 1 or not (dish or frame.wording == "crack"):
            return
        eggs = self._themes(replace(frame, themes=(theme,)))
        if not all(self._state.has("shelled", egg.id) for egg in eggs):
            return
        if not dish:
            raise detail(
                f"Where should I crack {theme.text}?", self.resolver.request, (self.index, GOAL)
            )
        if self._state.has("item", (into := self._one(dish, GOAL)).id):
            yield from (Frame("crack", (_bound(egg),), "in", _bound(into)) for egg in eggs)
        else:
            yield Frame("break", tuple(map(_bound, eggs)))

    def _washing(self, frame: Frame) -> Iterator[Frame]:
        """With water or a sink named, it is done whether or not the thing looks dirty."""
        theme, means = frame.themes[0], frame.goal or frame.tool
        if not means and theme.anchor and theme.anchor.noun.endswith(_BASINS):
            theme, means = replace(theme, relation="", anchors=()), theme.anchor
        if len(frame.themes) > 1 or not means:
            return
        if not (self._is_liquid(means) or means.noun.endswith(_BASINS)):
            return
        things, state = self._themes(replace(frame, themes=(theme,))), self._state
        if len(things) != 1:
            return
        if state.has("switchable", things[0].id):  # It cannot go in the sink.
            liquid = means if self._is_liquid(means) else Phrase("water", noun="water")
            yield from self._pouring(Frame("pour", (_bound(things[0]),), tool=liquid))
        elif state.has("item", things[0].id) and not self._is_liquid(means):
            basin = self._one(means, GOAL)
            if state.has("washes", basin.id):
                yield Frame("clean", (_bound(things[0]),), "in", _bound(basin), setting="in")

    def _leaving(self, frame: Frame) -> Iterator[Frame]:
        """What was switched on just before is meant to stay on."""
        if not is_room(frame.themes[0]):
            return
        lit = (one.args[0] for one in self.earlier[-1:] if one == fact("running", *one.args))
        for thing in filter(None, map(self._state.belief.find, lit)):
            yield Frame("abandon", (_bound(thing),), setting="on")
        yield Frame("abandon", frame.themes, setting="room")

    def _heating(self, frame: Frame) -> Iterator[Frame]:
        """With the appliance that is named, and with no other."""
        appliance, themes = frame.goal or frame.tool, list(frame.themes)
        if not appliance:
            themes[-1], appliance = self._without_appliance(themes[-1])
        if not appliance and frame.wording == "microwave":
            appliance = Phrase("the microwave", noun="microwave")
        if appliance and self._state.has("heats", (heater := self._one(appliance, GOAL)).id):
            yield Frame("heat", tuple(themes), "in", _bound(heater), setting="in")

    def _without_appliance(self, phrase: Phrase) -> tuple[Phrase, Phrase | None]:
        """ "A cup of water" and "the microwave", from "a cup of water in the microwave"."""
        if not (anchor := phrase.anchor) or " from " in phrase.text:
            return phrase, None
        if anchor.noun.endswith(_HEATERS) and phrase.relation in ("in", "on"):
            return replace(phrase, relation="", anchors=()), anchor
        anchor, appliance = self._without_appliance(anchor)
        return replace(phrase, anchors=(anchor, *phrase.anchors[1:])), appliance

    def _into_liquid(self, frame: Frame) -> Iterator[Frame]:
        """What goes in a bowl of water needs the water there."""
        place = frame.goal
        if (
            place
            and place.relation in ("of", "with")
            and place.anchor
            and self._is_liquid(place.anchor)
        ):
            vessel = self._one(place, GOAL)
            if self._state.has("vessel", vessel.id):
                yield Frame("fill", (_bound(vessel),), tool=place.anchor)
            yield replace(frame, goal=_bound(vessel))

    def _loading(self, frame: Frame) -> Iterator[Frame]:
        """As in "run the microwave with the bowl in it"."""
        theme = frame.themes[0]
        if len(frame.themes) == 1 and theme.relation == "with" and theme.anchors:
            appliance = _bound(self._one(theme, 0))
            for number, content in enumerate(theme.anchors):
                inside = _bound(self._one(content, _CONTENT - number))
                yield Frame("put", (inside,), "in", appliance)
            yield replace(frame, themes=(appliance,))

    def _themes(self, frame: Frame) -> list[Thing]:
        return [
            thing
            for slot, theme in enumerate(frame.themes)
            for thing in self.resolver.things(theme, (self.index, slot), lambda _: 0)
        ]

    def _one(self, phrase: Phrase, slot: int) -> Thing:
        found = self.resolver.things(phrase, (self.index, slot), lambda _: 0)
        if not found:
            raise refusal(Code.NOT_FOUND, f"I no longer know where {phrase.text} is")
        return found[0]


def _bound(thing: Thing, adjectives: tuple[str, ...] = ()) -> Bound:
    return Bound(f"the {thing.name}", noun=thing.noun, adjectives=adjectives, ids=(thing.id,))
