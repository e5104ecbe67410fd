"""The dialogue's setting in a house: its commands, and its answers about what the robot knows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from tutee_core.discourse import ellipsis, wording
from tutee_core.discourse.questions import ChoiceError, Request, Slot
from tutee_core.discourse.setting import Focus, Grounded
from tutee_core.house import resolving, restoring
from tutee_core.house.frames import normal
from tutee_core.house.grounding import Grounding
from tutee_core.house.places import Places
from tutee_core.house.references import HouseReferences
from tutee_core.house.senses import Senses, load_counts
from tutee_core.house.state import LOCATED, State
from tutee_core.house.wording import (
    asked,
    conditions,
    contents,
    description,
    news,
    place_of,
    subject,
    told,
)
from tutee_core.knowledge.names import turned_around
from tutee_core.knowledge.semantic_map import Whereabouts
from tutee_core.language import prose
from tutee_core.language.intents import Frame, Phrase
from tutee_core.memory.protocol import Memory
from tutee_core.messages import Belief, Literal, NoteKind, Thing
from tutee_core.planning.domain import Domain
from tutee_core.planning.planner import Planner
from tutee_core.planning.terms import did
from tutee_core.tasks import Condition
from tutee_core.vocabulary import Vocabulary


class House:
    sees_all = False

    def __init__(self, domain: Domain, vocabulary: Vocabulary, memory: Memory) -> None:
        self.domain, self._vocabulary, self._planner = domain, vocabulary, Planner(domain)
        self._places = Places(memory, domain.name, vocabulary)
        self._latest = State(Belief(), self._planner, vocabulary)
        self._origins: dict[str, str] = {}
        rough = {did(name) for name, action in domain.actions.items() if action.only_for}
        verbs = dict.fromkeys(
            c[-1].says.split(" the ")[0].split(" {")[0]
            for c in domain.commands.values()
            if "{" in c[-1].says and c[-1].goal[0].name not in (*rough, "here")
        )
        self.abilities = f"I can {prose.listing(list(verbs))} things."

    def request(self, text: str, frames: Sequence[Frame]) -> Request:
        plain = ellipsis.plain_request(text, frames)
        return replace(plain, frames=tuple(map(normal, plain.frames)))

    def is_deed(self, frame: Frame) -> bool:
        return frame.verb != "scan" or bool(frame.themes)

    def can(self, frame: Frame) -> bool:
        frame, commands = normal(frame), self.domain.commands
        by_its_state = {"return": "put", "toggle": "toggle on"}.get(frame.verb)
        verb = f"{frame.verb} {frame.setting}" if frame.setting else by_its_state or frame.verb
        return not self.is_deed(frame) or verb in commands

    def restorations(
        self, wanted: Mapping[str, Belief], look: Callable[[], Belief]
    ) -> Iterator[Grounded]:
        for goal in restoring.goals(wanted, look, self.domain):
            state = self._state(look())
            result = told(goal, self.domain, state)
            plan = asked(goal, self.domain, state) if goal.name not in ("at", "in_room") else ""
            yield Grounded(((goal,),), plan or "go back", result, Focus(goal.args[:1]))

    def is_lasting(self, step: Literal) -> bool:
        return self.domain.actions[step.name].irreversible

    def changes(self, before: Belief, after: Belief) -> dict[str, Literal]:
        return restoring.changes(before, after, self.domain)

    def references(self, belief: Belief, focus: Focus) -> HouseReferences:
        return HouseReferences(self._state(belief), focus, self.domain, self._vocabulary)

    def which(
        self, name: str, things: Sequence[Thing], belief: Belief, request: Request, slot: Slot
    ) -> ChoiceError:
        return resolving.which(name, things, self._state(belief), request, slot)

    def ground(
        self, request: Request, belief: Belief, focus: Focus, spared: Sequence[Thing]
    ) -> Grounded:
        state = self._state(belief)
        if not request.then and (counts := load_counts(self.domain.name)):
            senses = Senses(counts, self.domain, self._vocabulary)
            frames = senses.chosen(request.frames, state, self.references(belief, focus))
            request = replace(request, frames=frames)
        grounded = Grounding(
            request, state, self.domain, self._vocabulary, spared, self._origins
        ).ground(focus)
        references = self.references(belief, focus)
        unchecked = (w for one in grounded.meant.items() for w in references.unchecked(*one))
        if grounded.result and (words := prose.listing(list(dict.fromkeys(unchecked)), "or")):
            return replace(grounded, result=f"{grounded.result}, but I cannot tell what is {words}")
        return grounded

    def worded(self, goal: Condition, belief: Belief) -> Grounded | None:
        state = self._state(belief)
        for part in goal:
            sorts = self.domain.signatures.get(part.name)
            if (
                sorts is None
                or len(sorts) != len(part.args)
                or not all(map(state.has, sorts, part.args))
            ):
                return None
        plans = list(filter(None, (asked(part, self.domain, state) for part in goal)))
        if not plans or any(state.lacking(goal)):
            return None
        result = prose.listing([told(part, self.domain, state) for part in goal])
        return Grounded((goal,), prose.listing(plans), result, Focus(goal[-1].args[:1]))

    def result(self, grounded: Grounded, before: Belief, after: Belief) -> str:
        state, last = self._state(after), grounded.goals[-1][-1]
        if last.name == did("scan") and (thing := after.find(last.args[0])):
            return description(thing, self.domain, state)
        if self.domain.teachable and last.name.startswith(did("")):
            return news(before, self.domain, state) or grounded.result
        parts = [part for goal in grounded.goals for part in goal]
        if all(map(state.holds, parts)) or len(parts) == 1:
            return grounded.result
        # A later step may have undone an earlier one, as chilling does heating.
        deeds = [part for part in grounded.goals[-1] if part.name.startswith(did(""))]
        lasting = (
            told(part, self.domain, state)
            for part in parts
            if state.holds(part) or part in (last, *deeds)
        )
        return prose.listing(list(dict.fromkeys(filter(None, lasting))))

    def answer(self, question: Frame, belief: Belief, focus: Focus) -> tuple[str, list[Thing]]:
        state, references = self._state(belief), self.references(belief, focus)
        phrase = question.themes[0] if question.themes else Phrase()
        if question.verb == "holding":
            return wording.in_hand(belief)
        if phrase.noun == "you":
            at = (f" at the {belief.name(f.args[0])}" for f in belief.facts if f.name == "at")
            room = f" in the {belief.name(state.room)}" if state.room else ""
            return f"I am{next(at, '').replace('at the you', 'with you')}{room or ' here'}.", []
        if not (phrase.noun or phrase.adjectives or phrase.determiner in ("it", "them")):
            return self._survey(phrase, state, references), []
        found, named = references.candidates(phrase), references.named(phrase)
        if not (found or named):
            return self._unknown(phrase, state), []
        lead = {
            "exists": "Yes. " if found else "No. ",
            "count": f"I know of {prose.number(len(found)).replace('no', 'none')}. ",
        }.get(question.verb, "")
        parts = (self._about(thing, state, question.verb != "where") for thing in found or named)
        return lead + " ".join(dict.fromkeys(parts)), found or named

    def example(self, belief: Belief) -> str:
        state = self._state(belief)
        thing = next((t for t in state.all("item") if state.has(LOCATED, t.id)), None)
        if "pick" not in self.domain.commands:
            return f"go to the {next((t.name for t in state.all('fixture')), 'kitchen')}"
        verb = "bring me" if "give" in self.domain.commands else "pick up"
        return f"{verb} the {thing.name}" if thing else "find a book"

    def whereabouts(self, belief: Belief) -> Whereabouts:
        state = self._state(belief)
        for thing in (thing for thing in belief.things if thing.visible):
            is_item, holders = state.has("item", thing.id), state.holders(thing.id)
            if holders and not state.has("person", thing.id):
                yield (
                    NoteKind.SEEN if is_item else NoteKind.LANDMARK,
                    thing.name,
                    place_of(thing, state),
                )

    def _state(self, belief: Belief) -> State:
        if belief.facts != self._latest.belief.facts or belief.things != self._latest.belief.things:
            self._latest = State(belief, self._planner, self._vocabulary)
            for thing in self._latest.all("item"):
                if holders := [
                    h
                    for h in self._latest.holders(thing.id)[:1]
                    if not self._latest.has("person", h)
                ]:
                    self._origins.setdefault(thing.id, holders[0])
        return self._latest

    def _about(self, thing: Thing, state: State, in_full: bool) -> str:
        where = place_of(thing, state)
        known = conditions(thing, self.domain, state) * in_full
        if not where:
            lines = [f"I know the way to the {thing.name}"] * (not known)
        elif thing.visible:
            lines = [f"{subject(thing)} {where}"]
        else:
            lines = [f"I last saw the {thing.name} {where}".replace("the you", "you")]
        return " ".join(map(prose.sentence, lines + known))

    def _unknown(self, phrase: Phrase, state: State) -> str:
        lost = state.named(phrase.noun, state.belief.things) if phrase.noun else []
        text = (
            f"I have lost track of the {lost[0].name}."
            if lost
            else f"I have not come across {turned_around(phrase.text)} yet."
        )
        if phrase.noun and (habit := self._places.habit(phrase.noun)):
            text += f" I usually find it at the {' in the '.join(filter(None, habit))}."
        return f'{text} Say "find {phrase.text}", and I will look.'

    def _survey(self, phrase: Phrase, state: State, references: HouseReferences) -> str:
        if not phrase.anchor:
            seen = [t for t in state.belief.things if t.visible]
            parts = (
                wording.inventory([t for t in seen if state.has(sort, t.id)])
                for sort in ("fixture", "item")
            )
            room = f"I am in the {state.belief.name(state.room)}. " if state.room else ""
            return f"{room}I see {'; and '.join(filter(None, parts)) or 'nothing'}."
        if not (places := references.described(phrase.anchor)):
            return self._unknown(phrase.anchor, state)
        lines = []
        for place in places:
            if inside := contents(place, state):
                see = "I see" if state.has("in_view", place.id) else "I last saw"
                lines.append(f"{see} {wording.inventory(inside)} {place_of(inside[0], state)}.")
            elif state.has("in_view", place.id):
                lines.append(f"I see nothing at the {place.name}.")
            else:
                lines.append(
                    f'I know of nothing there. Say "look in the {place.name}", and I will.'
                )
        return " ".join(dict.fromkeys(lines))
