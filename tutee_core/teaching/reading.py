"""What a step's words ask for: a learned task, something that the robot can do, or neither."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import lru_cache

from tutee_core.discourse.ellipsis import reworded
from tutee_core.language import chunks, wordnet
from tutee_core.language.intents import Frame, IntentKind, Phrase
from tutee_core.language.parser import Parser
from tutee_core.language.sentences import STATEMENTS, Meaning
from tutee_core.language.verbal import sentence_for
from tutee_core.teaching.index import Call
from tutee_core.teaching.library import Library
from tutee_core.teaching.resembling import resembled
from tutee_core.vocabulary import Vocabulary, headwords

_STAND_INS = "gizmo widget trinket gadget doodad bauble knickknack contraption".split()
LONGEST_NAME = 10
_SEARCHED = ("furniture", "room", "appliance", "fixture", "storage space")
"""To "check in" one of these is to look inside. With a bowl it may be, and with a fork not."""
_IDIOMS = re.compile(r"get (ready|started|dressed|\w+i[sz]ed)\b|(set|check) (up|out)$")


class Sort(Enum):
    LEARNED = auto()
    BUILT_IN = auto()
    UNKNOWN = auto()
    """It could be the name of a task."""
    UNREADABLE = auto()


class Reading:
    """`can` says whether the robot has a way to do a frame's verb.

    `unaliased` gives the thing for a name that the user has given it.
    """

    def __init__(
        self,
        parser: Parser,
        library: Library,
        vocabulary: Vocabulary,
        can: Callable[[Frame], bool],
        unaliased: Callable[[Phrase], Phrase] = lambda phrase: phrase,
    ) -> None:
        self._parser, self.library, self._vocabulary, self._can = parser, library, vocabulary, can
        self._unaliased, self._disowned = unaliased, set[str]()
        self.meaning = lru_cache(2000)(self._meaning)

    def call(self, words: str) -> Call | None:
        """In "stow the ball in the bowl", the bowl is where it goes, and no description."""
        call = self.library.match(words)
        return None if call and call.loose and self._is_built_in(words) else call

    def sort(self, words: str) -> Sort:
        if self.call(words):
            return Sort.LEARNED
        if self._is_built_in(words):
            return Sort.BUILT_IN
        said = chunks.command(chunks.tokens(words))
        plain = (
            len(said) <= LONGEST_NAME
            and chunks.STRUCTURE.isdisjoint(set(said) - {"for"})
            and said[:1] != ["wait"]
        )
        begun = chunks.starts_clause(said) or self.library.index.starting(words)
        return Sort.UNKNOWN if plain and begun else Sort.UNREADABLE

    def disown(self, words: str) -> None:
        """The user has said that they do not mean what the grammar guessed, whatever the things."""
        self._disowned.add(_shape(words))

    def drops_a_thing(self, words: str) -> bool:
        """Whether the grammar's guess passes over one, as "inspect the egg" might the drawer."""
        said, meaning = chunks.tokens(words), self.meaning(words)
        kept = {word for f in meaning.frames for p in f.phrases() for word in p.text.split()}
        named = (said[end - 1] for _, end in chunks.noun_phrases(said))
        return meaning.doubtful and any(self.is_listed(w) and w not in kept for w in named)

    def is_planned(self, words: str) -> bool:
        return self.sort(words) == Sort.BUILT_IN

    def phrases(self, words: str) -> tuple[Phrase, ...]:
        """Empty if the words do not name things."""
        meaning = self.meaning(f"i mean {words}")
        return meaning.frames[0].themes if meaning.kind == IntentKind.FRAGMENT else ()

    def is_a_name(self, frame: Frame, words: str) -> bool:
        """Whether a verb of the grammar's is used for something else, as in "set the table"."""
        said = chunks.command(chunks.tokens(words))
        if frame.negated or frame.verb in STATEMENTS:
            return False
        if _IDIOMS.match(" ".join(said)) or (
            self._is_misread(frame, said) and self.meaning(words).doubtful
        ):
            return True
        if _checks_in(said, frame) and not _has_one(frame, "container", *_SEARCHED):
            return True
        if frame.goal or (frame.recipient and frame.recipient.text.split()[-1] in said):
            return False
        if frame.verb == "put" and not frame.setting:
            table = [theme.noun for theme in frame.themes] == ["table"]
            away = frame.wording == "put" and "away" in said
            if away or self.is_inferred(frame) or (table and frame.wording not in ("put", "move")):
                return True
        if not self._can(frame):
            no_things = all(map(self._is_no_thing, frame.themes))
            return self.is_inferred(frame) or (
                no_things and (bool(frame.themes) or not frame.setting)
            )
        abstract = (theme for theme in frame.themes if self._is_abstract(theme, said))
        return any(self._unaliased(theme) == theme for theme in abstract)

    def guess(self, words: str) -> Call | None:
        """A learned task that they may be other words for."""
        return (
            self.library.index.guess(words)
            or self._alike(words)
            or resembled(words, self.library.routines.values())
        )

    def _alike(self, words: str) -> Call | None:
        """A learned task that has another of the grammar's words for the same verb."""
        frames = self.meaning(words).frames
        if len(frames) != 1 or not frames[0].verb:
            return None
        verbs = ("pick up", "get", "take", "grab") * (frames[0].verb == "pick")
        rest = " ".join(theme.text for theme in frames[0].themes)
        others = (sentence_for(frames), *(f"{verb} {rest}" for verb in verbs))
        return next(filter(None, map(self.library.match, others)), None)

    @staticmethod
    def _is_misread(frame: Frame, said: list[str]) -> bool:
        """As "prep" may be for "put", though it is a verb in its own right."""
        own = bool(said) and bool(wordnet.senses(said[0])) and said[0] not in frame.wording.split()
        return (
            own
            and len(chunks.clauses(said)) == 1
            and chunks.starts_clause(said)
            and (not frame.goal or said[0] == "make")
        )

    def _is_abstract(self, phrase: Phrase, said: list[str]) -> bool:
        noun = phrase.noun
        if not noun or self.is_listed(noun) or chunks.is_gap(noun) or not wordnet.is_word(noun):
            return False
        return wordnet.concreteness(noun) < 0.02 or (said[1:] == ["up", noun] and said[0] != "pick")

    def is_inferred(self, frame: Frame) -> bool:
        return not self._parser.spells(frame)

    def is_listed(self, noun: str) -> bool:
        return bool(headwords(wordnet.singular(noun), self._vocabulary.nouns))

    def is_colour(self, word: str) -> bool:
        return bool(headwords(word, self._vocabulary.colours))

    def _is_no_thing(self, phrase: Phrase) -> bool:
        bare = not chunks.noun_phrases(phrase.text.split(), 0) and not self.is_listed(phrase.noun)
        return (
            bare
            or phrase.noun in ("table", "desk")
            or not wordnet.is_concrete(phrase.noun or "toy")
        )

    def _is_built_in(self, words: str) -> bool:
        meaning = self.meaning(words)
        if meaning.doubtful and _shape(words) in self._disowned:
            return False
        if meaning.doubtful and (plain := without_courtesies(words)) != words:
            return self._is_built_in(plain)
        deeds = [f for f in meaning.frames if not f.negated and f.verb not in STATEMENTS]
        able = all(self._can(frame) and not self.is_a_name(frame, words) for frame in deeds)
        return meaning.kind == IntentKind.COMMAND and bool(deeds) and able

    def _meaning(self, words: str) -> Meaning:
        """A gap comes out as a phrase whose noun is the gap."""
        said = chunks.tokens(words)
        free = (word for word in _STAND_INS if word not in said)
        stand_ins = dict(zip(dict.fromkeys(filter(chunks.is_gap, said)), free, strict=False))
        plain = [
            f"{'' if chunks.is_word_gap(said, at) else 'the'} {stand_ins[word]}"
            if word in stand_ins
            else word
            for at, word in enumerate(said)
        ]
        meaning = self._parser.meaning(" ".join(plain))
        if meaning.frames and _checks_in(chunks.command(said), meaning.frames[0]):
            sure = not meaning.doubtful and _has_one(meaning.frames[0], *_SEARCHED)
            meaning = replace(meaning, doubtful=not sure)

        def restored(phrase: Phrase) -> Phrase:
            for gap, word in stand_ins.items():
                text = re.sub(rf"\b(the )?{word}\b", gap, phrase.text)
                phrase = replace(
                    phrase, text=text, noun=gap if phrase.noun == word else phrase.noun
                )
            return phrase

        return replace(meaning, frames=reworded(meaning.frames, restored))


def without_courtesies(words: str) -> str:
    """A guess may make a step of them, as of "go ahead"."""
    said = chunks.tokens(words)
    return words if (plain := chunks.opened(said)) == said else chunks.joined(plain)


def _checks_in(said: list[str], frame: Frame) -> bool:
    """Unless "check in" is one of this robot's own verbs."""
    return said[:2] == ["check", "in"] and frame.wording != "check in"


def _shape(words: str) -> str:
    """Without its things. A misspelt one stays, since that may be what the guess was about."""
    said = chunks.command(chunks.tokens(words))
    for start, end in reversed(chunks.noun_phrases(said)):
        if all(wordnet.is_word(w) or not chunks.is_content(w) for w in said[start:end]):
            said[start:end] = ["_"]
    return " ".join(said)


def _has_one(frame: Frame, *kinds: str) -> bool:
    return any(wordnet.is_a(p.noun, kind, among=1) for p in frame.phrases() for kind in kinds)


def in_steps(frames: Sequence[Frame]) -> list[list[Frame]]:
    """Each frame with its other readings."""
    steps: list[list[Frame]] = []
    for frame in frames:
        if frame.alternative and steps:
            steps[-1].append(frame)
        else:
            steps.append([frame])
    return steps
