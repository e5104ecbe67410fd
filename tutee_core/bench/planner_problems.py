"""Seeded household problems, and a checker of plans that does not use the action description."""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tutee_core.messages import Literal, fact, opposite

ROOMS = ("lounge", "kitchen", "bedroom", "bathroom")
USER = "user"
_CUPBOARD = ("stores", "hollow", "openable")
FIXTURES = {
    "sofa": ("lounge", "stores"),
    "desk": ("lounge", "stores"),
    "bookshelf": ("lounge", "stores"),
    "lamp": ("lounge", "switchable"),
    "counter": ("kitchen", "stores"),
    "cupboard": ("kitchen", *_CUPBOARD),
    "fridge": ("kitchen", *_CUPBOARD, "chills"),
    "microwave": ("kitchen", *_CUPBOARD, "switchable", "heats"),
    "stove": ("kitchen", "stores", "switchable", "heats"),
    "sink": ("kitchen", "stores", "hollow", "washes", "drains"),
    "brewer": ("kitchen", "switchable"),
    "bed": ("bedroom", "stores"),
    "wardrobe": ("bedroom", *_CUPBOARD),
    "radio": ("bedroom", "switchable"),
    "basin": ("bathroom", "stores", "hollow", "washes", "drains"),
    "cabinet": ("bathroom", *_CUPBOARD),
}
SUPPLIES = {"sink": "water", "basin": "water", "brewer": "coffee"}
STORES = [name for name, traits in FIXTURES.items() if "stores" in traits]
KNIVES = ["knife_1", "knife_2"]
CUPS = [f"cup_{i}" for i in range(1, 5)]
FOODS = [f"food_{i}" for i in range(1, 8)]
OTHERS = [f"thing_{i}" for i in range(1, 8)]
SMALLEST = len(FIXTURES) + len(KNIVES + CUPS + FOODS + OTHERS)


@dataclass(frozen=True)
class Chore:
    facts: frozenset[Literal]
    goal: tuple[Literal, ...]

    def named(self, name: str) -> list[tuple[str, ...]]:
        return sorted(one.args for one in self.facts if one.name == name)


def chore(seed: str, goals: int, objects: int = SMALLEST) -> Chore:
    """More `objects` add clutter that is of no use, so the goal and its best plan stay the same."""
    dice = random.Random(seed)
    facts = [*_house(dice), *_items(dice, KNIVES + CUPS + FOODS + OTHERS)]
    facts += [fact("blade", one) for one in KNIVES] + [fact("vessel", one) for one in CUPS]
    facts += [fact("sliceable", one) for one in FOODS]
    facts += [fact("dirty", one) for one in CUPS + OTHERS if dice.random() < 0.4]
    goal = _goal(dice, set(facts), goals)
    facts += _items(dice, [f"clutter_{i}" for i in range(objects - SMALLEST)])
    return Chore(frozenset(facts), goal)


def _house(dice: random.Random) -> Iterable[Literal]:
    yield from (fact("room", room) for room in ROOMS)
    yield from (fact("person", USER), fact("visits", USER, dice.choice(ROOMS)))
    yield fact("in_room", dice.choice(ROOMS))
    pairs = [(room, dice.choice(ROOMS[:index])) for index, room in enumerate(ROOMS) if index]
    spare = [(a, b) for i, a in enumerate(ROOMS) for b in ROOMS[:i] if (a, b) not in pairs]
    for index, (one, other) in enumerate([*pairs, dice.choice(spare)]):
        door = f"door_{index}"
        yield from (fact("door", door), fact("openable", door))
        yield from (fact("joins", door, one, other), fact("joins", door, other, one))
        if index < len(pairs) or dice.random() < 0.5:
            yield fact("unlocked", door)
            yield from [fact("open", door)] * (dice.random() < 0.5)
    for name, (room, *traits) in FIXTURES.items():
        yield from (fact("fixture", name), fact("stands", name, room))
        yield from (fact(trait, name) for trait in traits)
        yield from [fact("unlocked", name)] * ("openable" in traits)
        yield from [fact("works", name)] * ("switchable" in traits)
    yield from (fact("supplies", *pair) for pair in SUPPLIES.items())


def _items(dice: random.Random, names: Sequence[str]) -> list[Literal]:
    return [f for one in names for f in (fact("item", one), fact("on", one, dice.choice(STORES)))]


def _goal(dice: random.Random, facts: set[Literal], count: int) -> tuple[Literal, ...]:
    """Tasks of one or two literals, each about an object of its own."""
    goal: list[Literal] = []
    for one in dice.sample([*CUPS, *FOODS, *OTHERS, "lamp", "radio"], count):
        if one in FIXTURES:
            goal.append(fact("running", one))
            continue
        changes = [opposite(fact("dirty", one))] * (fact("dirty", one) in facts)
        changes += [fact(name, one) for name in ("hot", "cold", "sliced") if one in FOODS]
        changes += [fact("contains", one, drink) for drink in ("water", "coffee") if one in CUPS]
        store = dice.choice([s for s in STORES if fact("on", one, s) not in facts])
        goal += [dice.choice(changes)] if changes and dice.random() < 0.5 else []
        goal.append(fact("has", one, USER) if dice.random() < 0.25 else fact("on", one, store))
        if goal[-1].name == "on" and "openable" in FIXTURES[store] and dice.random() < 0.5:
            goal.append(opposite(fact("open", store)))
    return tuple(dict.fromkeys(goal[:count]))


def accepts(problem: Chore, plan: Iterable[Literal]) -> bool:
    """Whether each step can be taken, and the goal holds at the end."""
    home = _Home(problem)
    return all(map(home.take, plan)) and all(
        ((part.name, *part.args) in home.true) != part.negated for part in problem.goal
    )


class _Home:
    def __init__(self, problem: Chore) -> None:
        self.true = {(one.name, *one.args) for one in problem.facts}
        self.rooms = {at[0]: at[1] for at in problem.named("stands") + problem.named("visits")}
        self.doors = problem.named("joins")
        (self.room,), self.spot, self.held = problem.named("in_room")[0], "", ""

    def take(self, step: Literal) -> bool:
        needs, ends, begins = self._rule(step.name, *step.args)
        self.true.difference_update(ends)
        self.true.update(begins)
        return needs

    def _rule(
        self, name: str, x: str, y: str = ""
    ) -> tuple[bool, list[tuple[str, ...]], list[tuple[str, ...]]]:
        """Whether an action is possible, what it ends and what it begins."""
        has, holds = self._has, self.held == x
        uses = holds and self.spot == y
        opened = uses and not self._shut(y)
        drinks = [d for d in SUPPLIES.values() if has("contains", x, d)]
        spilt: list[tuple[str, ...]] = [("contains", x, drink) for drink in drinks]
        beside = self.spot == x or any(d == x and r == self.room for d, r, _ in self.doors)
        oven = has("heats", x)
        match name:
            case "enter":
                ways = (d for d, *sides in self.doors if sides == [self.room, x])
                possible = not all(map(self._shut, ways))
                self.room, self.spot = x, ""
                return possible, [], []
            case "approach":
                self.spot = x
                return self.rooms.get(x) == self.room, [], []
            case "pick":
                possible, self.held = not self.held and self._reaches(x), x
                return possible, [("on", x, self.spot), ("has", x, self.spot)], []
            case "place":
                self.held = ""
                return opened and has("stores", y), [], [("on", x, y)]
            case "give":
                self.held = ""
                return uses and has("person", y), [], [("has", x, y)]
            case "open":
                free = has("unlocked", x) and not (oven and has("running", x))
                return beside and self._shut(x) and free, [], [("open", x)]
            case "close":
                return beside and has("open", x), [("open", x)], []
            case "switch_on":
                ready = has("works", x) and not (oven and has("open", x))
                return beside and ready and not has("running", x), [], [("running", x)]
            case "switch_off":
                return beside and has("running", x), [("running", x)], []
            case "heat":
                return opened and has("heats", y) and has("works", y), [("cold", x)], [("hot", x)]
            case "chill":
                return opened and has("chills", y), [("hot", x)], [("cold", x)]
            case "wash":
                return uses and has("washes", y), [("dirty", x), *spilt], []
            case "fill":
                possible = uses and has("vessel", x) and not drinks and y in SUPPLIES
                return possible, [], [("contains", x, SUPPLIES.get(y, ""))]
            case "pour" if has("drains", y):
                return uses and bool(drinks), spilt, []
            case "pour":
                empty = has("vessel", y) and not any(
                    has("contains", y, d) for d in SUPPLIES.values()
                )
                possible = holds and bool(drinks) and empty and self._reaches(y)
                return possible, spilt, [("contains", y, drink) for drink in drinks]
            case "slice":
                armed = self.held == y and has("blade", y) and self.spot != USER
                return armed and has("sliceable", x) and self._reaches(x), [], [("sliced", x)]
        return False, [], []

    def _has(self, *atom: str) -> bool:
        return atom in self.true

    def _shut(self, one: str) -> bool:
        return self._has("openable", one) and not self._has("open", one)

    def _reaches(self, item: str) -> bool:
        there = self._has("on", item, self.spot) or self._has("has", item, self.spot)
        return there and not self._shut(self.spot)
