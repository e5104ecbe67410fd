"""The parser's first tier: a weighted grammar over a lattice of repairs, and a check of the topic.

A line counts as understood only if every word is accounted for, since a word passed over could be
the one that changes its meaning. Anything less is a guess, which the user has to confirm.
"""

from __future__ import annotations

from collections.abc import Mapping, Sized
from typing import Protocol

from tutee_core.language import wordnet
from tutee_core.language.chart import Chart, Tree
from tutee_core.language.directives import directive, is_unmistakable
from tutee_core.language.grammar import Grammar, wordings
from tutee_core.language.intents import Directive, Frame, Intent, IntentKind
from tutee_core.language.lattice import Reader
from tutee_core.language.lexicon import GUARDED, Lexicon
from tutee_core.language.phrases import HERE, UnreadableError, bounded, is_person
from tutee_core.language.sentences import STATEMENTS, Meaning, SentenceReader
from tutee_core.language.tokens import STOP_WORDS, is_stop, words
from tutee_core.language.topics import topics
from tutee_core.language.verbal import sentence_for
from tutee_core.messages import Utterance
from tutee_core.paths import config_dir
from tutee_core.vocabulary import Verb, Vocabulary

CLEAN, HOPELESS = 1.0, 14.0
"""Costs. Below the first no repair is tried, and above the second there is no reading."""
MAX_WORDS = 250
_ORDERS = (IntentKind.COMMAND, IntentKind.TASK)
_BODILY = frozenset(
    "go come walk drive enter reach follow bring carry fetch grab grasp hand pass pour".split()
)
"""Verbs that are seldom meant as a figure of speech."""
_ASKING = frozenset(
    "what who whose which why how where when is are was were am does did has should".split()
)
_ITSELF = frozenset("arm robot hand gripper motor wheel base machine claw".split())
_CONDITIONS = frozenset("if unless until till whenever while otherwise".split())
_INSULTS = frozenset(
    "fuck fucking shit shitty damn dammit idiot stupid moron useless dumb crap bitch bastard"
    " asshole suck sucks".split()
)


class OwnAction(Protocol):
    """What the grammar needs of an action that a robot's profile declares."""

    @property
    def verbs(self) -> tuple[str, ...]: ...

    @property
    def parameters(self) -> Sized: ...


class Parser:
    def __init__(self, vocabulary: Vocabulary, actions: Mapping[str, OwnAction]) -> None:
        """`actions` are the robot's own. Their verbs, and the vocabulary's, outrank the usual."""
        verbs = vocabulary.verbs | {
            name: Verb(also=action.verbs, objects=len(action.parameters))
            for name, action in actions.items()
        }
        own = {name: map(words, (name, *verb.also)) for name, verb in verbs.items()}
        text = (config_dir() / "language/english.txt").read_text(encoding="utf-8")
        grammar = Grammar(text, {"Own": wordings("own", own)})
        self._line, self._own = grammar.rules["Line"], frozenset(verbs)
        self._words = Lexicon(vocabulary, grammar.words("Verb", "Own"))
        self._spelt = grammar.words("Line") | {""}
        self._reader = Reader(grammar, self._words)
        self._sentences = SentenceReader(self._words, verbs)

    def parse(self, utterance: Utterance) -> Intent:
        readable = not utterance.truncated and len(words(utterance.text)) <= MAX_WORDS
        meant = directive(utterance.text) if readable else Directive()
        if is_unmistakable(meant, utterance.text):
            return Intent(utterance, IntentKind.DIRECTIVE, directive=meant)
        try:
            meaning = self._understand(utterance)
        except UnreadableError as error:
            meaning = Meaning(IntentKind.UNKNOWN, reason=str(error))
        if is_stop(utterance.text) and not _stops_something_else(meaning, utterance.text):
            return Intent(utterance, IntentKind.STOP)
        unsure = meaning.doubtful and meaning.kind == IntentKind.COMMAND
        guess = sentence_for(meaning.frames) if unsure else ""
        return Intent(utterance, meaning.kind, meaning.frames, meaning.reason, guess, meant)

    def meaning(self, text: str) -> Meaning:
        """By the grammar alone, whatever its topic."""
        if not 0 < len(tokens := words(text)) <= MAX_WORDS:
            reason = f"a step has to have from 1 to {MAX_WORDS} words"
            return Meaning(IntentKind.UNKNOWN, reason=reason)
        return self._meaning(tokens)

    def spells(self, frame: Frame) -> bool:
        """Whether its verb is one of the grammar's, and not merely taken to be like one."""
        return frame.wording.partition(" ")[0] in self._spelt

    def _understand(self, utterance: Utterance) -> Meaning:
        if utterance.truncated:
            limit = f"{len(utterance.text):,} characters"
            raise UnreadableError(f"that line is too long; my limit is {limit}")
        if not (tokens := words(utterance.text)):
            raise UnreadableError(
                "that line has no words in it" if utterance.text.strip() else "that line is empty"
            )
        if len(tokens) > MAX_WORDS:
            raise UnreadableError(f"that line is too long; my limit is {MAX_WORDS} words")
        if is_stop(utterance.text) and (len(tokens) < 2 or STOP_WORDS.isdisjoint(tokens)):
            return Meaning(IntentKind.STOP)
        with bounded():  # Past it, the line's topic is beside the point.
            meaning = self._meaning(tokens)
        return meaning if self._is_familiar(meaning) else self._by_topic(meaning, tokens)

    def _meaning(self, tokens: list[str]) -> Meaning:
        try:
            return self._sentences.meaning(self._read(tokens))
        except UnreadableError as error:
            return Meaning(IntentKind.UNKNOWN, reason=str(error))

    def _read(self, tokens: list[str]) -> Tree:
        with bounded():
            ways = [self._cheapest(tokens, repair=False)]
            if ways[0][0] > CLEAN:
                ways.append(self._cheapest(tokens, repair=True))
            if all(cost > CLEAN for cost, _ in ways) and (
                (parted := self._reader.split(tokens)) != tokens
            ):
                ways.append(self._cheapest(parted, repair=True))
        cost, parts = min(ways, key=lambda way: way[0])
        if cost < HOPELESS + len(tokens) / 2:
            return parts
        if condition := _CONDITIONS.intersection(tokens):
            raise UnreadableError(f'I cannot follow a command with "{min(condition)}" in it')
        shown = " ".join(tokens[:8]).replace(" ,", ",")[:60]
        raise UnreadableError(f'I could not follow "{shown}{"..." * (len(tokens) > 8)}"')

    def _cheapest(self, tokens: list[str], repair: bool) -> tuple[float, Tree]:
        chart = Chart(self._reader.lattice(tokens, repair), self._words.cost)
        cost, parts = chart.match(self._line, 0).get(len(tokens) + 1, (float("inf"), ()))
        return cost, Tree("line", "", parts)

    def _is_familiar(self, meaning: Meaning) -> bool:
        """Whether it is plainly meant for this robot, so that no model need be asked."""
        if meaning.kind in (IntentKind.UNKNOWN, IntentKind.TASK) or meaning.doubtful:
            return False
        phrases = [phrase for frame in meaning.frames for phrase in frame.phrases()]
        named = (p for p in phrases if not p.text.startswith(("something ", "anything ")))
        nouns = {phrase.noun for phrase in named} - {"", "table", "me", "here"}
        adjectives = {word for phrase in phrases for word in phrase.adjectives}
        own = any(frame.verb in self._own for frame in meaning.frames)
        return own or (nouns <= self._words.nouns and adjectives <= self._words.colours)

    def _moves_a_known_thing(self, frame: Frame) -> bool:
        parts = (*frame.themes, frame.goal)
        return frame.verb == "put" and all(p and p.noun in self._words.nouns for p in parts)

    def _by_topic(self, meaning: Meaning, tokens: list[str]) -> Meaning:
        topic = topics().of(" ".join(tokens))
        if (
            meaning.kind in _ORDERS
            and _is_question(tokens)
            and (meaning.doubtful or meaning.kind == IntentKind.TASK)
        ):
            meaning = Meaning(IntentKind.UNKNOWN, reason="I could not follow that question")
        nouns = {phrase.noun for frame in meaning.frames for phrase in frame.phrases()} - {""}
        if nouns and nouns <= self._words.nouns and not meaning.doubtful:
            return meaning
        if (
            not meaning.doubtful
            and meaning.frames
            and all(map(self._moves_a_known_thing, meaning.frames))
        ):
            return meaning
        physical = _physical(meaning)
        mine = any(self._words.singular(word) in self._words.heads - {"can"} for word in tokens)
        if not mine and (meaning.doubtful or physical < 0.2 or meaning.kind != IntentKind.COMMAND):
            if _INSULTS.intersection(tokens):
                return Meaning(IntentKind.CHAT, reason="rude")
            if topic.question and GUARDED.isdisjoint(tokens):
                return Meaning(IntentKind.QUESTION, (Frame(topic.question),))
            if topic.chat:
                return Meaning(IntentKind.CHAT, reason=topic.chat)
        if meaning.kind == IntentKind.FRAGMENT and len(tokens) < 5:  # Perhaps an answer.
            return meaning
        familiar = any(t.noun in self._words.nouns for f in meaning.frames for t in f.themes)
        concern = max(topic.concern, _without_preamble(meaning, tokens)) + 0.15 * familiar
        if concern >= _least_concern(meaning, physical):
            return meaning
        return Meaning(IntentKind.OFF_TOPIC, reason="that is not something that I can help with")


def _without_preamble(meaning: Meaning, tokens: list[str]) -> float:
    """The concern of "bring me one" in "I would like to read a paper, so bring me one"."""
    verb = next((frame.wording for frame in meaning.frames if frame.wording), "").partition(" ")[0]
    if meaning.kind != IntentKind.COMMAND or tokens[0] != "i" or verb not in tokens[4:]:
        return -1.0
    return topics().of(" ".join(tokens[tokens.index(verb, 4) :])).concern


def _least_concern(meaning: Meaning, physical: float) -> float:
    """The better the grammar has done, the less the embedding has to say in its favour."""
    if meaning.kind in (IntentKind.UNKNOWN, IntentKind.TASK):
        return 0.0
    bodily = any(frame.wording in _BODILY for frame in meaning.frames)
    return -0.05 - 0.4 * physical - 0.3 * bodily + 0.15 * meaning.doubtful


def _is_question(tokens: list[str]) -> bool:
    return tokens[0] in _ASKING or tokens[:2] in (["do", "i"], ["do", "we"], ["can", "i"])


def _physical(meaning: Meaning) -> float:
    """From 0 to 1: how surely every verb is known, and is about things, places or people."""
    deeds = [frame for frame in meaning.frames if frame.verb not in STATEMENTS] or meaning.frames
    if not deeds or not all(frame.verb for frame in deeds):
        return 0.0
    parts = (
        part
        for frame in deeds
        for part in (*frame.themes, frame.goal, frame.source)
        if part and part.noun
    )
    nouns = (part.noun for part in parts if not is_person(part) and part != HERE)
    shares = (2 * wordnet.concreteness(noun) + 0.4 * wordnet.is_concrete(noun) for noun in nouns)
    return min([1.0, *shares])


def _stops_something_else(meaning: Meaning, text: str) -> bool:
    """As "stop the tap" and "freeze the coffee" do. Intake has halted the robot all the same."""
    if meaning.kind != IntentKind.COMMAND or meaning.doubtful:
        return False
    if [frame.verb for frame in meaning.frames] == ["anticipate"]:
        return True
    stops = [frame for frame in meaning.frames if frame.wording in STOP_WORDS and not frame.negated]
    themes = (theme for frame in stops for theme in frame.themes)
    nouns = [one.noun * one.text.startswith(("the ", "my ", "that ", "this ")) for one in themes]
    said = sum(word in STOP_WORDS for word in words(text))
    named = all(noun and noun not in _ITSELF and wordnet.is_concrete(noun) for noun in nouns)
    return len(stops) == said and len(nouns) >= said > 0 and named
