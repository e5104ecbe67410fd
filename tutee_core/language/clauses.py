"""From a command's clause to frames: which link is the destination, the source or the tool."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from tutee_core.language import wordnet
from tutee_core.language.arguments import Arguments, Group, kinship
from tutee_core.language.chart import Tree
from tutee_core.language.intents import Frame, Phrase
from tutee_core.language.phrases import (
    EXCEPT,
    HERE,
    Link,
    PhraseReader,
    UnreadableError,
    attach,
    is_person,
    share_noun,
)
from tutee_core.language.verbs import known_verb
from tutee_core.vocabulary import Verb

_DIRECTED = frozenset({"into", "onto", "to"})
PLACES = frozenset("in on beside left right front behind under between".split())
_SOURCES = frozenset({"from", "out"})
_PLACING = frozenset(
    "put move want bring stack release return pour attach repeat discard".split()
) | {""}
"""Verbs for which "on the plate" is a destination, and no mere description."""
_AIMED = _PLACING | {"pick", "remove", "give", "follow"}
"""Verbs for which "to the plate" is one."""
_HANDING = frozenset("pick remove move put want bring give find".split())
_TRAVELLING = frozenset({"go", "enter", "turn"})
_PHRASAL = {
    ("take", "out"): "remove",
    ("take", "away"): "put",
    ("take", "back"): "return",
    ("put", "down"): "release",
    ("move", "down"): "release",
    ("put", "back"): "return",
    ("move", "back"): "return",
}
_WITH_A_TOOL = frozenset("break slice clean fill freeze heat open close toggle pour scan".split())
_LOOKING = frozenset({"look", "inspect", "scan"})
_DISCARDING = frozenset({"throw", "toss", "chuck"})
_THE_TRASH = Phrase("the trash", noun="trash")


class ClauseReader:
    def __init__(self, reader: PhraseReader, verbs: Mapping[str, Verb]) -> None:
        self._reader, self._verbs = reader, verbs

    def frames(self, clause: Tree) -> list[Frame]:
        """One for each step, each followed by its other readings."""
        negation = clause.first("negated")
        verb = clause.first("verb", "own") or clause.all("negated")[0].all("verb")[0]
        setting = clause.get("setting") or verb.get("setting")
        if state := clause.first("state"):
            setting = state.text
        bare = Frame(verb.value, wording=verb.text, setting=setting, negated=bool(negation))
        if levels := clause.all("level"):  # Of a tower, whose themes run from the bottom up.
            levels.sort(key=lambda level: ("bottom", "middle", "top").index(level.get("height")))
            storeys = [self._reader.phrase(level.all("phrase")[0]) for level in levels]
            return [replace(bare, themes=share_noun(storeys))]
        parts = _in_usual_order(clause, verb)
        aimed = any(part.tag == "link" for part in parts) or verb.value not in _PLACING
        said = Arguments(self._reader, parts, aimed and verb.value not in _TRAVELLING)
        if recipient := clause.first("recipient"):
            bare = replace(
                bare, recipient=self._reader.phrase(recipient.first("phrase") or recipient)
            )
        bare = replace(bare, setting=bare.setting or said.direction, amount=said.amount)
        if verb.tag == "own":
            return self._own(bare, said) * said.times
        if bare.verb in _TRAVELLING or (
            bare.verb == "move"
            and not said.groups[0].head
            and (said.direction or said.groups[0].links or said.unit or said.particle == "back")
        ):
            return list(_journeys(bare, said)) * said.times
        frames = [_settled(frame, said) for frame in map(self._to_a_thing, _handlings(bare, said))]
        if (
            said.contrasted
            and not frames[0].goal
            and any(p.tag == "contrast" and p.first("link") for p in parts)
        ):
            raise UnreadableError("I heard where it should not go, but not where it should")
        return frames * said.times

    def _to_a_thing(self, frame: Frame) -> Frame:
        """WordNet takes an ottoman for a person. The vocabulary knows better."""
        if frame.recipient and not frame.goal and self._reader.is_furniture(frame.recipient):
            return replace(frame, recipient=None, relation="on", goal=frame.recipient)
        return frame

    def _own(self, frame: Frame, said: Arguments) -> list[Frame]:
        """Its first parameter is the theme, and its second whatever the last link brings."""
        size, last = self._verbs[frame.verb].objects, said.groups[-1]
        if not size and (last.head or last.links):
            raise UnreadableError(f'"{frame.wording}" takes no object')
        goal = None
        if size == 2 and last.links:
            cut = next(
                (at for at, link in enumerate(last.links) if link.relation in ("with", "for")),
                len(last.links) - 1,
            )
            goal = attach(last.links[cut].phrase, last.links[cut + 1 :])
            del last.links[cut:]
        return [replace(frame, themes=share_noun(said.themes), goal=goal)]


def _in_usual_order(clause: Tree, verb: Tree) -> list[Tree]:
    """With a link that came before the object, as in "into the bowl put the ball", after it."""
    parts = clause.all()
    if clause.first("negated"):  # "Neither this or that" is about both.
        parts = [part.all()[0] if part.tag == "other" else part for part in parts]
    early = next((at for at, part in enumerate(parts) if part.tag == "link"), len(parts))
    first = next((at for at, part in enumerate(parts) if part.tag == "phrase"), -1)
    if early < first and (verb.value in ("find", "bring") or verb in parts[early:]):
        parts.append(parts.pop(early))
    return parts


def _measured(frame: Frame, said: Arguments) -> Frame:
    """A frame's amount has no unit, so its verb has to tell an angle from a distance."""
    turning = frame.verb in ("turn", "look")
    aimless = frame.wording in ("move", "step") and not said.groups[0].links
    if said.particle == "back" and not turning and (said.unit or aimless):
        frame = replace(frame, setting=frame.setting or "backward")
    if said.unit == "little":
        return replace(frame, amount=15.0 if turning else 0.2)
    if turning and said.unit not in ("", "degree"):
        raise UnreadableError("a turn is measured in degrees")
    return replace(frame, verb="turn") if frame.verb == "go" and said.unit == "degree" else frame


def _journeys(frame: Frame, said: Arguments) -> Iterator[Frame]:
    for group in said.groups:
        step = _measured(replace(frame, verb="go" if frame.verb == "move" else frame.verb), said)
        links = [Link("to", (group.head,)), *group.links] if group.head else group.links
        if group.head and frame.verb == "turn" and frame.wording != "face":
            yield replace(step, verb="", themes=(group.described,))
            continue
        starts = [
            at
            for at, link in enumerate(links)
            if not at or link.relation in (*_DIRECTED, *_SOURCES, "via", "with")
        ]
        for start, end in zip(starts, [*starts[1:], len(links)], strict=False):
            link = links[start]
            phrase = attach(link.phrase, links[start + 1 : end])
            if link.relation in (*_SOURCES, "away"):
                step = replace(step, source=phrase)
            elif link.relation not in ("via", "with", "for") and not step.goal:
                relation = "beside" if link.relation == "to" else link.plain
                step = replace(step, relation=relation, goal=phrase)
        yield step


def _handlings(frame: Frame, said: Arguments) -> Iterator[Frame]:
    """Objects wait for a destination, as in "the ball and the can on the tray"."""
    waiting: list[Phrase] = []
    last = frame
    for group in said.groups:
        rest, roles = _without_roles(frame, group)
        readings = list(
            _readings(roles, waiting, _on_top(rest) if frame.verb in _PLACING else rest)
        )
        if readings or roles != frame or group is said.groups[-1]:
            themes = share_noun([*waiting, rest.described] if rest.head else waiting)
            if not readings and not rest.head and rest.links:
                roles = replace(roles, source=attach(rest.links[0].phrase, rest.links[1:]))
            # In "the ball in the bowl, then the can", the can goes there too.
            yield from readings or [
                replace(roles, themes=themes, relation=last.relation, goal=last.goal)
            ]
            waiting, last = [], readings[0] if readings else last
        elif rest.head:
            waiting.append(rest.described)


def _on_top(group: Group) -> Group:
    """With nowhere else to go, "the yellow one on top" goes on what was last mentioned."""
    head = group.head
    if not head or group.links or not head.text.endswith(" on top"):
        return group
    plain = replace(head, text=head.text.removesuffix(" on top"), rank="")
    return Group(plain, [Link("onto", (Phrase("it", "it"),))])


def _without_roles(frame: Frame, group: Group) -> tuple[Group, Frame]:
    """Takes the source, the tool and the recipient out of a group, and into the frame."""
    links = _with_vessels(group.links) if frame.verb in ("pour", "fill") else list(group.links)
    for at in reversed(range(len(links))):
        link = links[at]
        if not (role := "" if link.describes else _role(frame, link)):
            continue
        end = next(
            (i for i in range(at + 1, len(links)) if _ends_a_role(frame, links[i])), len(links)
        )
        phrase = attach(link.phrase, links[at + 1 : end])
        del links[at:end]
        wording = (
            f"{frame.wording} out"
            if (frame.verb, link.relation) == ("pick", "out")
            else frame.wording
        )
        frame = replace(frame, wording=wording, **{role: phrase})  # type: ignore[arg-type]
    return Group(group.head, links), frame


def _with_vessels(links: Sequence[Link]) -> list[Link]:
    """In "with wine from the jug", and in "with wine, using the jug", the wine is in the jug."""
    tools = [link for link in links if link.relation == "with" and not link.describes]
    liquid = next((link for link in tools if _is_liquid(link.phrase)), None)
    others = (link for link in links if link in tools or link.relation in _SOURCES)
    if not liquid or not (vessel := next((link for link in others if link != liquid), None)):
        return list(links)
    both = liquid.of(attach(liquid.phrase, [Link("from", vessel.phrases, "from")]))
    return [both if link == liquid else link for link in links if link != vessel]


def _is_liquid(phrase: Phrase) -> bool:
    return any(wordnet.is_a(phrase.noun, kind, among=6) for kind in ("liquid", "beverage"))


def _role(frame: Frame, link: Link) -> str:
    if link.relation in _SOURCES:
        return "source"
    if link.relation == "with" and frame.verb in _WITH_A_TOOL:
        return "tool"
    if frame.verb in _LOOKING and link.relation in ("with", "under", "beside", "in"):
        return "tool" if _is_light(link.phrase) else ""
    if link.relation in ("to", "for") and frame.verb in _HANDING:
        named = link.phrase.text == link.phrase.noun != "here" and wordnet.is_name(link.phrase.noun)
        if named or is_person(link.phrase) or (frame.verb, link.relation) == ("give", "to"):
            return "recipient"
    return ""


def _ends_a_role(frame: Frame, link: Link) -> bool:
    placing = frame.verb in _PLACING and link.relation in PLACES and not frame.recipient
    return link.relation in (*_DIRECTED, EXCEPT) or (placing and frame.verb != "bring")


def _readings(frame: Frame, before: list[Phrase], group: Group) -> Iterator[Frame]:
    """A frame for each link that could be the destination, the likeliest first."""
    links = group.links
    if len(links) > 1 and links[-2].phrase == HERE:  # "Here on the table" is on the table.
        links = [*links[:-2], links[-1]]
    free = [at for at, link in enumerate(links) if not link.describes]
    splits = [at for at in free if links[at].relation in _DIRECTED and frame.verb in _AIMED][-1:]
    if not splits and frame.verb in _PLACING and not frame.recipient:
        places = [at for at in free if links[at].relation in PLACES]
        places = places[:1] if group.head and group.head.determiner in ("it", "them") else places
        splits = sorted(places, key=lambda at: not _hangs_together(links[at:]))
    elif not splits and frame.wording == "take" and not _hangs_together(links, beside=True):
        splits = free[-1:]
    for rank, at in enumerate(splits):
        described, destination = _with_exceptions(group.head, links[:at], links[at:])
        themes = [*before, attach(group.head, described)] if group.head else before
        link = destination[0]
        goal = attach(link.phrase, destination[1:])
        if len(link.phrases) > 1:
            goal = attach(Phrase("somewhere", "any"), destination)
        yield replace(
            frame, themes=share_noun(themes), relation=link.plain, goal=goal, alternative=rank > 0
        )


def _hangs_together(links: Sequence[Link], beside: bool = False) -> bool:
    """Whether each link is a likely description of the one before it."""
    for link, after in pairwise(links):
        if after.relation not in ("in", "on") or after.describes or is_room(after.phrase):
            continue
        furniture = all(wordnet.is_a(one.phrase.noun, "furniture") for one in (link, after))
        if furniture or not (beside or link.plain in ("in", "on", "of")):
            return False
    return True


def _is_device(phrase: Phrase) -> bool:
    return any(
        wordnet.is_a(phrase.noun, kind)
        for kind in ("electronic equipment", "source of illumination")
    )


def _is_light(phrase: Phrase) -> bool:
    return phrase.noun.endswith(("lamp", "light")) or wordnet.is_a(phrase.noun, "lamp")


def is_room(phrase: Phrase) -> bool:
    return any(wordnet.is_a(phrase.noun, kind) for kind in ("room", "passageway", "building"))


def _with_exceptions(
    head: Phrase | None, theme: list[Link], goal: list[Link]
) -> tuple[list[Link], list[Link]]:
    """In "all the blocks in the bowl except the red one", the exception is a block."""
    for at, link in enumerate(goal):
        if head and link.relation == EXCEPT and not link.describes:
            place = goal[0].phrase
            fits = kinship(link.phrase, place) - kinship(link.phrase, head)
            exact = head.determiner in ("the", "it") and (
                head.adjectives or head.determiner == "it"
            )
            if fits < 4 and not (
                exact
                and not link.phrase.noun
                and not place.adjectives
                and place.determiner == "any"
            ):
                return [*theme, *goal[at:]], goal[:at]
    return theme, goal


def _settled(frame: Frame, said: Arguments) -> Frame:
    """With the verb that its particle and its parts call for."""
    if any(theme.relation == "away" for theme in frame.themes):
        raise UnreadableError("I need to be told where to put it, not where to keep it from")
    if (
        (frame.wording, frame.relation, frame.themes) == ("put", "on", ())
        and frame.goal
        and _is_device(frame.goal)
    ):
        return Frame("toggle", (frame.goal,), wording="put", setting="on", negated=frame.negated)
    thrown = frame.wording in _DISCARDING and said.particle in ("away", "out")
    if frame.verb == "discard" or (thrown and not frame.goal):
        goal = frame.goal or _THE_TRASH
        return replace(frame, verb="put", relation=frame.relation or "in", goal=goal)
    says_to = any(link.relation == "to" for group in said.groups for link in group.links)
    verb = frame.verb or known_verb(frame.wording, bool(frame.themes), bool(frame.goal), says_to)
    if said.tower and verb in (*_PLACING, "pick"):
        verb = "stack"
    elif frame.recipient and verb in ("pick", "remove", "move", "put", "want"):
        verb = "bring"
    elif frame.goal:
        verb = {"pick": "bring", "want": "put"}.get(verb, verb)
    else:
        word, _, particle = frame.wording.partition(" ")
        verb = _PHRASAL.get((word if word == "take" else verb, said.particle or particle), verb)
    return replace(frame, verb=verb, relation="beside" if verb == "go" else frame.relation)
