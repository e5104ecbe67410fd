"""How the robot puts things in a house, and goals about them, into words."""

from __future__ import annotations

from collections.abc import Iterable

from tutee_core.discourse import wording
from tutee_core.house.state import LOCATED, State
from tutee_core.knowledge.commonsense import containers
from tutee_core.knowledge.names import be
from tutee_core.language import prose
from tutee_core.messages import Belief, Literal, Thing
from tutee_core.planning.domain import Domain
from tutee_core.planning.terms import did, fill, match


def place_of(thing: Thing, state: State) -> str:
    """As in "in the fridge in the kitchen". Empty for a room, or for what is lost."""
    if thing.id == state.belief.held:
        return "in my hand"
    return " ".join(_at(holder, state) for holder in state.holders(thing.id))


def _at(place: str, state: State) -> str:
    if state.has("person", place):
        return "with you"
    inside = any(state.has(name, place) for name in ("hollow", "room", "openable"))
    name = state.belief.name(place)  # It may not have been near enough to judge.
    return f"{'in' if inside or name in containers() else 'on'} the {name}"


def phrased(template: str, values: dict[str, str], state: State) -> str:
    """A description's wording, with "in" where things go inside."""
    return with_prepositions(fill(template, values, state.belief.name), values.values(), state)


def with_prepositions(text: str, terms: Iterable[str], state: State) -> str:
    for term in terms:
        ending = f" on the {state.belief.name(term)}"
        if text.endswith(ending) and not text.startswith("switch") and state.has("stores", term):
            text = f"{text.removesuffix(ending)} {_at(term, state)}"
    return text


def told(literal: Literal, domain: Domain, state: State) -> str:
    """A goal that has been reached."""
    if literal.name.startswith(did("")) and not domain.tell(literal, str):
        step = Literal(literal.name.removeprefix(did("")), literal.args)
        return f"I have finished {domain.describe(step, state.belief.name)}"
    text = with_prepositions(domain.tell(literal, state.belief.name), literal.args[1:], state)
    is_room = len(literal.args) == 1 and state.has("room", *literal.args)
    return text.replace(" at the ", " in the ", 1) if is_room else text


def news(before: Belief, domain: Domain, state: State) -> str:
    """What has come about, after an action whose effects the description does not give."""
    now = state.belief
    new = (one for one in now.facts if one not in before.facts and one.name != "at")
    parts = [told(one, domain, state) for one in new]
    if before.held and not now.held and not any(parts):
        parts = [f"I no longer hold the {before.name(before.held)}"]
    return prose.listing(list(dict.fromkeys(filter(None, parts))))


def asked(literal: Literal, domain: Domain, state: State) -> str:
    """A goal as the command that asks for it."""
    for command in (one for commands in domain.commands.values() for one in commands):
        head = command.goal[-1]
        if head.negated == literal.negated and (values := match(head, literal)) is not None:
            return phrased(command.says, values, state)
    return ""


def conditions(thing: Thing, domain: Domain, state: State) -> list[str]:
    """All that can be said of how it is."""
    own = (
        f
        for f in state.belief.facts
        if f.args[:1] == (thing.id,)
        and f.name not in ("on", "has", "at", "holding", "visits", "in_room")
    )
    shut = [f"the {thing.name} is closed"] * state.has("shut", thing.id)
    return [*filter(None, (domain.tell(one, state.belief.name) for one in own)), *shut]


def contents(place: Thing, state: State) -> list[Thing]:
    return [
        thing
        for thing in state.all(LOCATED)
        if state.holders(thing.id)[:1] == [place.id] and not state.has("person", thing.id)
    ]


def description(thing: Thing, domain: Domain, state: State) -> str:
    where = place_of(thing, state)
    parts = [f"{subject(thing)} {where}"] * bool(where) + conditions(thing, domain, state)
    if state.has("stores", thing.id) or state.has("room", thing.id):
        inside = wording.inventory(contents(thing, state)) or "nothing"
        parts.append(f"{_at(thing.id, state)} there is {inside}")
    return "; ".join(parts) or f"I have seen the {thing.name}"


def subject(thing: Thing) -> str:
    if thing.name == "you":
        return "you are"
    return f"the {thing.name} {be(thing.noun)}"
