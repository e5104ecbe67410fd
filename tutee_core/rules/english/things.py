"""The things that a rule speaks of: their classes, which are variables, and how they are said."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tutee_core.errors import InputError
from tutee_core.language import prose, wordnet
from tutee_core.language.chart import Tree
from tutee_core.rules.english.words import Words
from tutee_core.rules.ltl import Formula
from tutee_core.rules.rule import ANY, MOST_VARIABLES

PERSON = "person"
_ROOMS = ("room", "hallway", "hall", "corridor", "garage", "basement", "attic", "garden", "balcony")
_EMPTY = Tree("quality", "empty", ())
_PASSING = frozenset(
    "other last same wrong rest front back top bottom middle upper lower far near nearby new old"
    " remaining next previous whole own extra".split()
)
"""These pick out one thing today and another tomorrow."""
_PARTED = re.compile(r"\b(switch|pick|put) (on|off|up|down) (it|them)\b")
_MENTION = re.compile(r"#(\d+)( is not\b| is\b| has\b)?")


@dataclass(eq=False)
class Thing:
    """In formulas and words it is `#N` until the whole rule is read, and its use is known."""

    key: str
    kind: str
    said: str
    noun: str = ""
    determiner: str = ""
    is_plural: bool = False
    is_name: bool = False
    is_variable: bool = False
    is_site: bool = False
    """It was named as where something is or goes."""
    narrowings: list[Tree] = field(default_factory=list)
    """What is said of it that no class can say, such as where it is."""

    is_narrowed: bool = False
    """Its narrowings are in the formula."""
    excepted: list[Thing] = field(default_factory=list)

    def __str__(self) -> str:
        return self.key

    @property
    def is_room(self) -> bool:
        last = self.noun.rpartition(" ")[2]
        return last in _ROOMS or (
            bool(last) and (last in ("study", "office") or self._is_kind_of_room(last))
        )

    @staticmethod
    def _is_kind_of_room(noun: str) -> bool:
        furniture = ("closet", "toilet", "cell", "wardrobe", "bar", "floor", "cupboard", "can")
        return noun not in furniture and wordnet.is_a(noun, "room", among=1)

    def bind(self) -> None:
        """From here on it is one thing, whichever that is, and no longer any of its class."""
        is_unique = self.is_name or self.kind == "table" or (self.is_room and self.noun != "room")
        self.is_variable |= not is_unique

    def narrow(self, kind: str, is_denied: bool) -> None:
        if is_denied:
            self.kind += f" except {kind}"
            self.said += f" that {'are' if self.is_plural else 'is'} not {kind}"
        else:
            self.kind = f"{kind} {self.kind}".replace(f" {ANY}", "")
            self.said += f" that {'are' if self.is_plural else 'is'} {kind}"

    def widen_to_places(self) -> None:
        """ "Anywhere but the kitchen" is any other room, and leaves its furniture free."""
        rooms = any(one.is_room for one in self.excepted)
        self.kind = self.kind.replace(ANY, "room" if rooms else ANY, 1)
        self.said = self.said.replace("anything", "any room" if rooms else "any place", 1)
        self.noun = "room" * rooms

    def exclude(self, others: list[Thing]) -> None:
        if any(one.narrowings or " except " in one.kind for one in others):
            raise InputError("I can only make an exception for a kind or a colour of thing")
        self.kind += "".join(f" except {one.kind}" for one in others)
        self.excepted += others
        self.said += " except " + listed([one.said for one in others], "and")


class Scope:
    """The things of one rule."""

    def __init__(self, words: Words) -> None:
        self._words = words
        self._things: list[Thing] = []
        self._earlier: list[list[Thing]] = []
        self._current: list[Thing] = []
        self._vessel: Thing | None = None

    def next_clause(self) -> None:
        self._earlier += [self._current] * bool(self._current)
        self._current = []

    def new(self, kind: str, said: str, noun: str = "") -> Thing:
        self._things.append(Thing(f"#{len(self._things)}", kind, said, noun))
        return self._things[-1]

    @property
    def is_new(self) -> bool:
        return not self._earlier

    def last_place(self) -> Thing | None:
        found = (one for clause in self._earlier[-1:] for one in clause)
        return next((one for one in found if one.is_name or one.is_room), None)

    def vessel(self) -> Thing:
        """Whatever a liquid is poured from."""
        if not self._vessel:
            self._vessel = self.new(ANY, "anything")
            self._vessel.bind()
        return self._vessel

    def others(self, things: list[Thing], are_places: bool) -> Thing:
        others = self.new(ANY, "anything")
        others.exclude(things)
        if are_places:
            others.widen_to_places()
        return others

    def things(self, tree: Tree, wants_site: bool = False) -> list[Thing]:
        """Those among its children, less the exceptions."""
        found = [one for part in tree.all("thing") for one in self._read(part, wants_site)]
        for exception in tree.all("except"):
            noun = found[-1].noun
            others = [one for part in exception.all("thing") for one in self._excepted(part, noun)]
            if exception.all("except", "mark"):
                raise InputError("I cannot follow an exception to an exception")
            for one in found:
                one.exclude(others)
        self._current += found
        return found

    def referent(self, wants_site: bool) -> Thing:
        """What "it" is: a thing of the last clause that has one."""
        if not self._earlier:
            raise InputError("I cannot tell which thing you mean; name its kind or its colour")
        last = [one for one in self._earlier[-1] if one.kind != PERSON] or self._earlier[-1]
        fitting = [one for one in last if one.is_site == wants_site] or last
        if len(fitting) > 1:
            names = listed([one.said for one in fitting], "or")
            raise InputError(f"I cannot tell whether you mean {names}; give me a rule for each")
        return self._again(fitting[0])

    def finished(self, formula: Formula) -> tuple[Formula, tuple[tuple[str, str], ...]]:
        """With each thing as its class or its variable, and the variables."""
        for one in self._things:
            if one.narrowings and not one.is_narrowed:
                raise InputError(f"too much is said there of {one.said}; name its kind or colour")
        for key in _demanded(formula, True):
            thing = self._things[int(key[1:])]
            if thing.determiner in ("all", "each") or (
                thing.determiner == "the" and thing.is_plural
            ):
                thing.bind()
        used = {arg for one in formula.atoms() for arg in one.args}
        bound = [one for one in self._things if one.is_variable and one.key in used]
        if len(bound) > MOST_VARIABLES:
            raise InputError("that speaks of too many things at once; tell me one part at a time")
        names = {one.key: one.kind for one in self._things}
        names |= {one.key: name for one, name in zip(bound, "xyz", strict=False)}
        return (
            formula.substituted(
                lambda one: one._replace(args=tuple(names.get(arg, arg) for arg in one.args))
            ),
            tuple((names[one.key], one.kind) for one in bound),
        )

    def spoken(self, text: str) -> str:
        mentioned: list[Thing] = []

        def say(found: re.Match[str]) -> str:
            thing, verb = self._things[int(found[1])], found[2] or ""
            said, is_plural = thing.said, thing.is_plural
            if thing in mentioned and thing.is_variable:
                is_plural = is_plural and set(mentioned) == {thing}
                pronoun = ("they" if verb else "them") if is_plural else "it"
                said = pronoun if set(mentioned) == {thing} else f"that {thing.noun or 'thing'}"
            mentioned.extend([thing] * (not thing.is_room))
            if verb == " is not" and (rest := re.fullmatch(r"(?:an?|any) (.*)|any(thing.*)", said)):
                said, verb = f"no {rest[1]}" if rest[1] else f"no{rest[2]}", " is"
            return said + (verb.replace("is", "are").replace("has", "have") if is_plural else verb)

        return _PARTED.sub(r"\1 \3 \2", _MENTION.sub(say, text))

    def _read(self, tree: Tree, wants_site: bool) -> list[Thing]:
        if tree.value in ("it", "pointed"):
            return [self.referent(wants_site)]
        if tree.value == "person":
            return [self.new(PERSON, "a person", PERSON)]
        if tree.value == "any":
            return [self.new(ANY, "anything")]
        if tree.value == "name":
            name = tree.all("head")[0].text
            thing = self.new(name, name.upper(), name)
            thing.is_name = True
            return [thing]
        last = self._earlier[-1][0].noun if self._earlier else ""
        return [self._known(one) for one in self._described(tree, last)]

    def _excepted(self, tree: Tree, noun: str) -> list[Thing]:
        return self._read(tree, False) if tree.value else self._described(tree, noun)

    def _known(self, thing: Thing) -> Thing:
        """ "The drawer" is the one that an earlier clause named."""
        if thing.determiner in ("the", "that", "same") and not thing.narrowings:
            for one in (one for clause in reversed(self._earlier) for one in clause):
                if thing.kind in (one.kind, one.noun):
                    return self._again(one)
        if thing.determiner == "same":
            thing.bind()
        if thing.determiner == "that":
            raise InputError(
                f"I cannot tell one {thing.noun or 'thing'} from another for good; "
                "name its kind or its colour"
            )
        return thing

    @staticmethod
    def _again(thing: Thing) -> Thing:
        thing.bind()
        return thing

    def _described(self, tree: Tree, last_noun: str) -> list[Thing]:
        """Several, for "red or blue blocks"."""
        noun, heard, is_plural = self._head(tree, last_noun)
        groups: list[list[str]] = [[]]
        if noun in self._words.adjectives and not wordnet.is_concrete(noun):  # Electronics.
            noun, heard, groups = "", "", [[noun]]
        for part in tree.all("word", "non", "either"):
            if part.tag == "either":
                groups.append([])
            else:
                groups[-1].append("non-" * (part.tag == "non") + (part.first("word") or part).text)
        found = []
        for group in groups:
            self._check(group)
            is_plain = all(word.removeprefix("non-") in self._words.adjectives for word in group)
            last = noun or ("" if is_plain else "thing")
            kind = " ".join([*(word for word in group if word != "empty"), last]).strip()
            said = _phrase(tree.get("determiner"), group, heard, is_plural)
            thing = self.new(kind or ANY, said, noun)
            thing.determiner, thing.is_plural = tree.get("determiner"), is_plural
            thing.narrowings = tree.all("where", "content") + [_EMPTY] * ("empty" in group)
            found.append(thing)
        return found

    def _head(self, tree: Tree, last_noun: str) -> tuple[str, str, bool]:
        """Its noun as a class has it and as it is said, and whether that is in the plural."""
        is_plural = bool(tree.first("plural"))
        if not (head := tree.first("head")):
            if tree.first("one"):
                return last_noun, "ones" if is_plural else "one", is_plural
            return "", "things" if is_plural else "", is_plural
        heard = head.text
        noun, is_plural = self._words.lexicon.named(heard) or (wordnet.singular(heard), False)
        is_known = self._words.lexicon.named(heard) or noun in self._words.adjectives
        if not is_known and wordnet.is_person(noun):
            raise InputError(f"I cannot tell who is a {noun}; a rule can speak of anyone")
        is_seen = wordnet.is_concrete(noun) or wordnet.is_a(noun, "matter", rank=3, among=1)
        if not is_known and wordnet.is_word(noun) and not is_seen:
            raise InputError(f"I do not know '{heard}' as a thing that I could see")
        return noun, heard, is_plural or wordnet.singular(heard) != heard

    def _check(self, group: list[str]) -> None:
        """The robot can ask whether a thing is sharp, but not whether it is the nearest."""
        for word in set(group) - self._words.adjectives:
            is_compared = word.endswith("est") or not wordnet.weight(word, wordnet.NOUN)
            is_compared &= wordnet.lemmas(word, wordnet.ADJECTIVE)[:1] not in ((), (word,))
            if word in _PASSING or is_compared:
                raise InputError(f"which thing is '{word}' can change; name its kind or its colour")


def _demanded(formula: Formula, is_wanted: bool) -> Iterator[str]:
    """The things of which something has to be so. Of "the cups", it has to be so of each."""
    if is_wanted and formula.args and formula.args[0].startswith("#"):
        yield formula.args[0]
    for at, part in enumerate(formula.parts):
        is_flipped = formula.op == "!" or (formula.op == "->" and not at)
        yield from _demanded(part, is_wanted != is_flipped)


def _phrase(determiner: str, words: list[str], noun: str, is_plural: bool) -> str:
    if not noun:
        return " ".join(["anything", *words])
    said = " ".join([*words, noun])
    if determiner == "a" and not is_plural:
        return prose.counted(said, 1)
    return f"{ {'that': 'the', 'same': 'one', 'a': ''}.get(determiner, determiner) } {said}".strip()


def listed(phrases: list[str], word: str) -> str:
    """As in "touch #0, #1 or #2", with a shared opening said once."""
    phrases = list(dict.fromkeys(phrases))
    openings = {re.sub(r"#\d+$", "", phrase) for phrase in phrases}
    if len(openings) == 1:
        phrases[1:] = [phrase.removeprefix(min(openings)) for phrase in phrases[1:]]
    return prose.listing(phrases, word)
