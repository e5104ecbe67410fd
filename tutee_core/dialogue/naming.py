"""Other names for what is in view: those that the user taught, and those that were nearly right."""

from __future__ import annotations

import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from tutee_core.dialogue.shown_names import with_shown_name
from tutee_core.discourse.references import References, asked_words, is_table
from tutee_core.discourse.setting import Focus
from tutee_core.errors import RequestError, refusal
from tutee_core.knowledge.certainty import CLEAR, PLAUSIBLE
from tutee_core.knowledge.ownership import owner
from tutee_core.language import sounds, wordnet
from tutee_core.language.intents import Phrase
from tutee_core.memory.protocol import Memory
from tutee_core.memory.tags import read_tags
from tutee_core.messages import Belief, Code, Note, NoteKind
from tutee_core.vocabulary import Entry, Vocabulary, headwords

LEAST_CHANCE = 0.05
"""Of a word having been misheard for the name of something in view."""


class Naming:
    def __init__(self, vocabulary: Vocabulary, memory: Memory) -> None:
        self._nouns, self._colours, self._memory = vocabulary.nouns, vocabulary.colours, memory

    def teach(self, alias: str, meaning: str) -> None:
        if headwords(alias, self._nouns) or headwords(alias, self._colours):
            raise refusal(Code.INVALID, f'"{alias}" already means something else to me')
        self._memory.write_notes([Note(NoteKind.ALIAS, alias, meaning, time.time_ns())])

    def unaliased(self, phrase: Phrase) -> Phrase:
        phrase = self._as_shown(phrase)
        said = [*phrase.adjectives, *filter(None, [phrase.noun])]
        if is_table(phrase) or not self._strange(phrase):
            return phrase
        aliases = {note.subject: note.value for note in self._memory.read_notes(NoteKind.ALIAS)}
        for start in range(len(said)):
            for name in (" ".join(said[start:]), f"{' '.join(said[start:])}s"):
                if name in aliases:
                    meant = aliases[name].split()
                    colours = [word for word in meant[:-1] if headwords(word, self._colours)]
                    noun = " ".join(word for word in meant if word not in colours)
                    return replace(phrase, adjectives=(*said[:start], *colours), noun=noun)
        return phrase

    def nearly(self, phrase: Phrase, belief: Belief) -> Phrase:
        """With each unknown word that fits nothing in view replaced by one that may be meant."""
        if owner(phrase.noun) or (self._strange(phrase) and phrase.noun in self.shown()):
            return phrase
        if not (strange := self._strange(phrase)):
            return self._homophone(phrase, belief)
        for word in strange:
            fits = (m.fit for thing in belief.things for m in thing.matches if m.word == word)
            if (fit := max(fits, default=0.0)) >= CLEAR:
                continue
            is_noun = word == phrase.noun
            names = (
                _names(self._nouns, (t.noun for t in belief.things))
                if is_noun
                else _names(self._colours, (t.colour for t in belief.things))
            )
            meant = next((name for name, _ in sounds.alike(word, names, LEAST_CHANCE)), "")
            if not meant and fit >= PLAUSIBLE:
                continue
            if is_noun and (meant := meant or _kin(word, names)):
                phrase = replace(phrase, noun=meant)
            elif not is_noun and phrase.noun and not wordnet.is_a(word, "chromatic color"):
                kept = (meant if one == word else one for one in phrase.adjectives)
                phrase = replace(phrase, adjectives=tuple(filter(None, kept)))
        return phrase

    def shown(self) -> list[str]:
        """The names of shown things."""
        with suppress(RequestError):  # Plain commands do not wait on a broken memory.
            return list(dict.fromkeys(tag.name for tag in read_tags(self._memory)))
        return []

    def taught(self) -> list[str]:
        """Those, and the names that were given in words."""
        with suppress(RequestError):
            aliases = self._memory.read_notes(NoteKind.ALIAS)
            return [*self.shown(), *(note.subject for note in aliases)]
        return []

    def _as_shown(self, phrase: Phrase) -> Phrase:
        if phrase.text == "mine":  # It is plain only if one thing was shown as that.
            mine = [name for name in self.shown() if owner(name) == "my"]
            return Phrase(mine[0], noun=mine[0]) if len(mine) == 1 else phrase
        may_be = owner(phrase.text) or phrase.relation == "of" or phrase.adjectives or phrase.rank
        if not (phrase.noun and may_be) or owner(phrase.noun):
            return phrase
        return with_shown_name(phrase, self.shown(), self._nouns)

    def _homophone(self, phrase: Phrase, belief: Belief) -> Phrase:
        """As "the pink ball" may be, where the only pink thing is a bowl."""
        references = References(belief, Focus())
        if not headwords(phrase.noun, self._nouns) or references.named(phrase):
            return phrase
        fitting = references.named(replace(phrase, noun=""))
        alike = (thing.noun for thing in fitting if sounds.sounds_the_same(thing.noun, phrase.noun))
        return replace(phrase, noun=next(alike, phrase.noun))

    def _strange(self, phrase: Phrase) -> list[str]:
        nouns, adjectives = asked_words(phrase)
        return [
            *(word for word in nouns if not headwords(word, self._nouns)),
            *(word for word in adjectives if not headwords(word, self._colours)),
        ]


def _names(entries: dict[str, Entry], in_view: Iterable[str]) -> list[str]:
    return sorted(
        {name for head in in_view if head in entries for name in (head, *entries[head].also)}
    )


def _kin(noun: str, names: list[str]) -> str:
    """A name that WordNet has as a kind of the noun, or the noun as a kind of."""
    known = [name for name in names if wordnet.senses(name, wordnet.NOUN)]
    if not wordnet.senses(noun, wordnet.NOUN):
        return ""
    related = (n for n in known if wordnet.is_a(noun, n, among=2) or wordnet.is_a(n, noun, among=2))
    return next(related, "")
