"""Revisions in the user's words, such as "something to drink"."""

from __future__ import annotations

from collections.abc import Iterable

from tutee_core.anticipation.goals import Goal, names
from tutee_core.knowledge.likeness import fit
from tutee_core.language import wordnet
from tutee_core.language.tokens import words
from tutee_core.messages import YOU, Belief, Thing, fact
from tutee_core.vocabulary import Vocabulary, headwords

_EMPTY = frozenset(
    "no i me my you we a an the some any something anything thing one else other another instead"
    " rather would like want prefer please to for of with bring get give have , just maybe".split()
)
_REFUSING = frozenset({"not", "except", "than", "without"})


class Wish:
    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        said = words(text.replace("instead of", "not"))
        cut = next((at for at, word in enumerate(said) if word in _REFUSING), len(said))
        self._wanted = [word for word in said[:cut] if word not in _EMPTY]
        self._unwanted = [word for word in said[cut + 1 :] if word not in _EMPTY]
        self._vocabulary = vocabulary

    def allows(self, goal: Goal) -> bool:
        things = [self._thing(name) for name in names(goal)]
        if any(self._names(word, thing) for word in self._unwanted for thing in things):
            return False
        colours = [word for word in self._wanted if headwords(word, self._vocabulary.colours)]
        others = [word for word in self._wanted if word not in colours]
        return not self._wanted or any(
            all(self._names(word, thing) for word in colours)
            and (not others or any(self._names(word, thing) for word in others))
            for thing in things
        )

    def ideas(self, likely: Iterable[Goal], belief: Belief) -> list[Goal]:
        """For when no habit fits: to bring a thing that does, or to use it in a likely task."""
        if not self._wanted:
            return []
        fitting = [t.name for t in belief.things if self.allows((fact("has", t.name, YOU),))]
        forms = [goal[0] for goal in likely if len(goal) == 1 and goal[0].args]
        return [
            (fact(form.name, name, *form.args[1:]),)
            for form in (fact("has", "", YOU), *(form for form in forms if not form.negated))
            for name in fitting
        ]

    def _names(self, word: str, thing: Thing) -> bool:
        forms = (word, *wordnet.lemmas(word, wordnet.VERB))
        return any(fit(form, thing, self._vocabulary) for form in forms)

    def _thing(self, name: str) -> Thing:
        first, _, rest = name.partition(" ")
        coloured = rest and first in self._vocabulary.colours
        return Thing(name, rest, first) if coloured else Thing(name, name, "")
