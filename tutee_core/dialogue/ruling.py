"""Talks about rules: reads one back and keeps it, lists and removes them, and asks when unsure."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from tutee_core.dialogue.performing import Performer
from tutee_core.dialogue.senses import Senses, not_the_owner
from tutee_core.discourse.questions import NO_REQUEST, ConfirmationError
from tutee_core.discourse.replies import Voice, reply
from tutee_core.errors import InputError, RequestError, refusal
from tutee_core.language import prose
from tutee_core.language.intents import Intent, IntentKind
from tutee_core.memory.protocol import Memory
from tutee_core.messages import OWNER, Code, Literal, Note, Outcome
from tutee_core.rules import book, requests
from tutee_core.rules.conflicts import Conflicts
from tutee_core.rules.course import named
from tutee_core.rules.english.reader import RuleReader
from tutee_core.rules.ltl import Formula
from tutee_core.rules.rule import ANY, Rule
from tutee_core.teaching.history import History


class Ruler:
    def __init__(
        self,
        senses: Senses,
        performer: Performer,
        history: History,
        memory: Memory,
        voice: Voice,
        wall: Callable[[], int],
    ) -> None:
        self._senses, self._performer, self._history = senses, performer, history
        self._memory, self._voice, self._wall, self._book = memory, voice, wall, senses.book
        self._reader = RuleReader(
            senses.setting.domain, self._book.lexicon.vocabulary, self._book.hazards
        )
        self._conflicts = Conflicts(self._book.atoms, self._book.lexicon)

    def wants(self, intent: Intent) -> bool:
        text = intent.utterance.text
        if intent.kind == IntentKind.STOP or intent.utterance.truncated:
            return False
        if (asked := requests.asked(text)).act == requests.ALLOW:
            with suppress(RequestError):
                return bool(requests.meant(asked.words, self._book.own()))
            return False
        is_step = self._history.lessons and intent.kind == IntentKind.COMMAND and intent.in_full
        if is_step and not any(frame.negated for frame in intent.frames):
            return False
        return bool(asked.act) or self._reader.is_rule(text)

    def hear(self, intent: Intent) -> None:
        act, words = requests.asked(intent.utterance.text)
        if act in (requests.LIST, requests.DEFAULTS):
            self._list(defaults=act == requests.DEFAULTS)
        elif act in (requests.REMOVE, requests.ALLOW):
            self._offer_to_remove(words)
        else:
            self._offer_to_keep(words or intent.utterance.text)

    def question(self, outcome: Outcome) -> ConfirmationError:
        """For a request that is held up by a doubt. Either answer lets it go on."""
        thing, resume = outcome.culprits[0], self._performer.unfinished
        name = self._senses.look().name(thing)

        def answered(fits: bool) -> None:
            if self._senses.heard.source != OWNER:  # Either answer may be the one that frees it.
                raise not_the_owner("settle whether a rule applies")
            self._write([book.trait(thing, name, outcome.doubt, fits, self._wall())])
            if resume:
                resume()
            else:
                self._voice.finish(Outcome(), reply("all_right"))

        asks = reply("does_it_fit", reason=outcome.reason)
        question = ConfirmationError(
            asks, NO_REQUEST, *(partial(answered, f) for f in (True, False))
        )
        if sum(one.name == name for one in self._senses.belief.things) > 1:
            question.options = (thing,)
        return question

    def _offer_to_keep(self, text: str) -> None:
        try:
            rule, liberties = self._reader.guess(text)
            self._conflicts.require_keepable(rule)
        except InputError as error:
            raise refusal(Code.INVALID, f"that is no rule that I can keep, as {error}") from None
        if liberties:
            self._voice.say(reply("rule_guessed", liberties=liberties))
        own = self._book.own()
        # A rule's progress is kept under its title, so a namesake would wipe a default rule's.
        namesakes = [one for one in (*own, *self._book.hazards.rules) if one.title == rule.title]
        if same := namesakes or [one for one in own if one.text == rule.text]:
            self._voice.finish(Outcome(), reply("rule_known", rule=same[0].title))
            return
        if conflict := self._conflicts.find(rule, [*own, *self._book.hazards.rules]):
            others = prose.listing([named(one) for one in conflict.others])
            if conflict.lost is None:
                raise refusal(Code.RULE, f'"{rule.title}" contradicts {others}')
            self._voice.say(reply("rule_clashes", others=others, lost=self._lost(conflict.lost)))

        def keep() -> None:
            self._write(book.keeping(rule, self._wall()))
            self._voice.finish(Outcome(), reply("rule_kept", rule=rule.title))

        raise ConfirmationError(reply("may_keep", rule=rule.title), NO_REQUEST, keep)

    def _lost(self, atom: Formula) -> str:
        """As in "opening the fridge"."""
        if not (action := self._senses.setting.domain.actions.get(atom.name)):
            return f'"{atom}"'
        args = (*atom.args, *[ANY] * len(action.sorts))[: len(action.sorts)]
        told = self._senses.setting.domain.describe(Literal(atom.name, args), str)
        return told.replace(f"the {ANY}", "anything")

    def _list(self, defaults: bool) -> None:
        own, others = self._book.own(), self._book.hazards.rules
        if defaults:
            said = [
                reply("default_rules", rules=_numbered(others)) if others else reply("no_defaults")
            ]
        else:
            said = [reply("rules", rules=_numbered(own)) if own else reply("no_rules")]
            said += [reply("more_rules", count=len(others))] * bool(others)
        self._voice.finish(Outcome(), *said)

    def _offer_to_remove(self, words: str) -> None:
        self._senses.require_owner()
        own = self._book.own()
        if not (rules := requests.meant(words, own)):
            defaults = requests.meant(words, self._book.hazards.rules)
            if len(defaults) == 1 and not requests.is_the_latest(words):
                reason = f"{named(defaults[0])} can only be changed in my hazards file"
                raise refusal(Code.IMPOSSIBLE, reason)
            listed = f"yours are {_numbered(own)}" if own else "you have given me none"
            raise refusal(Code.INVALID, f"I have no such rule; {listed}")
        if len(rules) > 1 and "rules" not in words.split() and "every" not in words.split():
            listed = "; ".join(f"{own.index(rule) + 1}, {rule.title}" for rule in rules)
            reason = f'several rules fit, so say "remove rule" and its number: {listed}'
            raise refusal(Code.INVALID, reason)
        titles = prose.listing([f'"{rule.title}"' for rule in rules])

        def remove() -> None:
            self._senses.require_owner()
            self._write([book.dropping(rule.title) for rule in rules])
            self._voice.finish(Outcome(), reply("rule_dropped", rules=titles))

        raise ConfirmationError(reply("may_drop", rules=titles), NO_REQUEST, remove)

    def _write(self, notes: Sequence[Note]) -> None:
        with self._history.noting():
            self._memory.write_notes(notes)


def _numbered(rules: Sequence[Rule]) -> str:
    return "; ".join(f"{number}, {rule.title}" for number, rule in enumerate(rules, 1))
