"""Learning by showing: "this is my mug", "no, that's a lemon", and what has been shown so far."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from tutee_core.dialogue.album import Album, spoken
from tutee_core.dialogue.claims import Claim, claims, is_a_thing, is_about_a_thing, plain, singular
from tutee_core.dialogue.naming import Naming
from tutee_core.dialogue.performing import Performer
from tutee_core.dialogue.pointing import pointed_at
from tutee_core.dialogue.senses import Senses
from tutee_core.discourse import ellipsis, wording
from tutee_core.discourse.questions import QuestionError, Request, WordsError, not_understood
from tutee_core.discourse.references import is_table
from tutee_core.discourse.replies import Reply, Voice, reply
from tutee_core.discourse.setting import Focus
from tutee_core.errors import RequestError, failure, refusal
from tutee_core.knowledge.certainty import judge
from tutee_core.knowledge.ownership import in_reply, is_short_for, owner
from tutee_core.language import prose
from tutee_core.language.intents import REFER, Frame, Intent, IntentKind, Phrase
from tutee_core.language.parser import Parser
from tutee_core.language.showing import Act, Showing, readings
from tutee_core.messages import Code, Outcome, Sense, Tag, Thing

_DEICTIC = ("this ", "that ", "these ", "those ")
_SLOT = (0, 0)


class Shower:
    """`carry_on` takes a command that follows in the same line."""

    def __init__(
        self,
        senses: Senses,
        performer: Performer,
        album: Album,
        naming: Naming,
        parser: Parser,
        voice: Voice,
        carry_on: Callable[[Intent], None],
    ) -> None:
        self._senses, self._performer, self._album, self._naming = senses, performer, album, naming
        self._parser, self._voice, self._carry_on = parser, voice, carry_on
        self._words = senses.book.lexicon.vocabulary
        self._named: Focus | None = None
        """As the last showing left it."""

    def wants(self, intent: Intent, asked: QuestionError | None) -> bool:
        if intent.directive.act not in ("", "forget", "rename") or isinstance(asked, WordsError):
            return False
        if intent.utterance.truncated or not (said := self._read(intent.utterance.text)):
            return False
        # "It is a ball" answers a question, as does "that is my mug" when asked which.
        return not (asked and intent.kind == IntentKind.FRAGMENT and not said.denied)

    def hear(self, line: str) -> None:
        if not (said := self._read(line)):
            raise RequestError(not_understood(f'I could not follow "{line[:60]}"'))
        if said.act == Act.LIST:
            self._voice.finish(Outcome(), self.listing() or reply("nothing_was_shown"))
        elif said.act == Act.FORGET:
            self._forget(said.name)
        else:
            self._find(said)

    def listing(self) -> Reply | None:
        return reply("shown_things", things=listed) if (listed := self._album.listed()) else None

    def _read(self, line: str) -> Showing | None:
        return next(filter(self._makes_sense, readings(line)), None)

    def _makes_sense(self, said: Showing) -> bool:
        if said.act == Act.FORGET and said.name:
            with suppress(RequestError):
                if self._tags_of(said.name):
                    return True
            return bool(owner(said.name)) and is_a_thing(said.name, self._words)
        if said.act == Act.TELL or said.name:
            return is_about_a_thing(said, self._words) and self._subject(said) is not None
        return self._subject(said) is not None

    def _subject(self, said: Showing) -> Phrase | None:
        """None if it is not something that could stand on the table."""
        if said.points:
            many = said.subject.startswith(("these", "those", "they"))
            return Phrase(said.subject or "this", "all" if many else "the")
        meaning = self._parser.meaning(said.subject)
        if meaning.kind != IntentKind.FRAGMENT or meaning.doubtful:
            return None
        if len(themes := meaning.frames[0].themes) != 1 or is_table(phrase := themes[0]):
            return None
        definite = phrase.text.startswith(("the ", "all ", "both ", *_DEICTIC)) or owner(
            phrase.text
        )
        is_thing = not phrase.noun or is_a_thing(phrase.noun, self._words)
        return phrase if (definite and is_thing) or phrase.text == "mine" else None

    def _find(self, said: Showing) -> None:
        subject = self._subject(said) or Phrase()
        frame = ellipsis.reworded([Frame(REFER, (subject,))], self._naming.unaliased)[0]
        subject, hint = frame.themes[0], self._hint(said)
        belief = self._senses.look_around([subject, hint, self._asked_about(said)])
        found = self._senses.references(belief).candidates(subject)
        if not found:
            missing = "anything" if said.points else wording.missing(subject)
            raise failure(Code.NOT_FOUND, f"I don't see {missing}")
        if said.points or subject.text.startswith(_DEICTIC):
            just_named = self._senses.focus is self._named
            found = pointed_at(said, found, hint.noun, self._senses, just_named)
        elif not said.corrects or said.denied:
            found = self._senses.references(belief).named(hint, found) or found
        unsure = said.points and len(found) == len(belief.things)
        if len(found) > 1 and (subject.determiner != "all" or unsure):
            request = Request("", (frame,), then=partial(self._chosen, said))
            raise self._senses.setting.which("one", found, belief, request, _SLOT)
        self._about(said, found)

    def _hint(self, said: Showing) -> Phrase:
        """The noun that the robot probably has for it."""
        name = said.denied if said.denied not in ("", "mine") else said.name
        noun = plain(name, self._words).partition(" of ")[0] if name else ""
        return Phrase(noun=singular(noun.rpartition(" ")[2]))

    def _asked_about(self, said: Showing) -> Phrase:
        if said.act != Act.ASK or not said.name:
            return Phrase()
        return Phrase(noun=plain(said.name, self._words))

    def _chosen(self, said: Showing, request: Request, *_: object) -> None:
        self._performer.unfinished = None
        if ids := request.chosen.get(_SLOT):
            belief = self._senses.look([self._asked_about(said)])
            self._about(said, [thing for thing in belief.things if thing.id in ids])
        else:  # The table has changed since the question.
            self._find(said)

    def _about(self, said: Showing, things: Sequence[Thing]) -> None:
        if not things:
            raise failure(Code.NOT_FOUND, "I no longer see it")
        ids = tuple(thing.id for thing in things)
        self._senses.focus = replace(self._senses.focus, things=ids)
        if said.act == Act.ASK:
            self._voice.finish(Outcome(), *(self._account(said, thing) for thing in things))
            return
        replies = self._learn(said, things)
        self._named = self._senses.focus
        self._senses.look()  # So that the rules go by it at once.
        if not said.rest:
            self._voice.finish(Outcome(), *replies)
            return
        self._voice.say(*replies)
        self._go_on(said.rest)

    def _learn(self, said: Showing, things: Sequence[Thing]) -> list[Reply]:
        noun = (self._subject(said) or Phrase()).noun
        told = [(t, claim) for t in things for claim in self._claims(said, noun or t.noun, t)]
        main = told[-1][1]
        known = [t for t in self._album.tags if (t.name, t.sense) == (main.name, Sense.ONE)]
        is_again = bool(known) and main.sense == Sense.ONE
        has_it = [thing for thing in self._senses.belief.things if main.name in thing.names]
        is_it = any(main.name in thing.names for thing in things)
        moves = is_again and not said.also and (said.corrects or (bool(has_it) and not is_it))
        self._album.keep(told, known * moves)
        what = prose.listing(list(dict.fromkeys(spoken(claim) for _, claim in reversed(told))))
        each = len(things) > 1 and main.sense != Sense.ONE
        fact = (
            f"each of {wording.the(things)} is {what}" if each else f"{wording.are(things)} {what}"
        )
        if is_again and not moves:
            added = reply("view_added", name=spoken(main))
            return [
                added,
                *[reply("looks_different", name=main.name)] * (not is_it and not said.also),
            ]
        return [reply("shown", fact=fact), *[reply("takes_its_place")] * moves]

    def _claims(self, said: Showing, noun: str, thing: Thing) -> list[Claim]:
        found = claims(said, noun, self._words)
        if said.corrects and owner(name := found[-1].name) and found[-1].sense == Sense.ONE:
            others = (one for one in thing.names if owner(one) not in ("", owner(name)))
            found = [*(Claim(one, Sense.NOT) for one in others), *found]
        return [one for one in found if one != Claim(thing.colour, Sense.COLOUR)] or found

    def _go_on(self, rest: str) -> None:
        if self._read(rest):
            self.hear(rest)
            return
        intent = self._parser.parse(replace(self._senses.heard, text=rest))
        is_plain = intent.kind == IntentKind.COMMAND and not any(f.negated for f in intent.frames)
        if intent.kind == IntentKind.CHAT:
            self._voice.finish(Outcome(), reply("all_right"))
        elif is_plain and not self._senses.is_in_mid_request:
            self._carry_on(intent)
        else:
            raise RequestError(not_understood(f'please tell me "{rest[:60]}" by itself'))

    def _account(self, said: Showing, thing: Thing) -> Reply:
        names = [in_reply(name) for name in thing.names]
        told = f"that is {prose.counted(thing.name, 1)}"
        told += f", which I know as {prose.listing(names)}" * bool(names)
        told += f". It is {wording.whereabouts(thing, self._senses.belief)}" * (not said.points)
        asked = self._asked_about(said).noun
        if fits := [match.fit for match in thing.matches if match.word == asked]:
            verdict = {True: "yes,", False: "no,", None: "I am not sure. I think"}[judge(fits[0])]
            told = f"{verdict} {told}"
        return reply("answer", answer=prose.sentence(told))

    def _tags_of(self, name: str) -> list[Tag]:
        tags, name = self._album.tags, plain(name, self._words)
        return [tag for tag in tags if tag.name == name] or [
            tag for tag in tags if owner(name) and is_short_for(name, tag.name)
        ]

    def _forget(self, name: str) -> None:
        if not (tags := self._tags_of(name) if name else self._album.tags):
            unknown = in_reply(name) or "anything"
            raise refusal(Code.INVALID, f"I have not been shown {unknown}")
        self._album.forget(tags)
        told = [tag.name for tag in tags if tag.sense != Sense.NOT] or [tags[0].name]
        names = prose.listing([f'"{one}"' for one in dict.fromkeys(told)])
        self._voice.finish(Outcome(), reply("unshown", names=names))
