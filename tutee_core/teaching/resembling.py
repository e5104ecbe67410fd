"""Guesses which learned task a command rewords, by the embeddings of the two."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations

from tutee_core.errors import InputError
from tutee_core.language import chunks, wordnet
from tutee_core.language.embeddings import shared_encoder
from tutee_core.routines import GAP, Routine
from tutee_core.teaching.index import Call

CLOSE, CLOSE_APART = 0.83, 0.57
"""The least cosine, with a word in common and with none.

Opposites that share a word, such as a morning and an evening routine, come to about 0.8.
Unrelated verbs stay under 0.55.
"""
_SHORTLIST, _THING = 10, "something"


def resembled(command: str, routines: Iterable[Routine]) -> Call | None:
    """Of the few that share most words with it. The command's things fill the gaps."""
    said = chunks.command(chunks.tokens(command))
    words = set(filter(chunks.is_content, said))
    shared = ((len(words.intersection(one.heading.split())), one) for one in routines)
    nearest = heapq.nlargest(_SHORTLIST, shared, key=lambda one: one[0])
    with suppress(InputError):  # Without the model, there is only no guess.
        scored = [
            (closeness, call)
            for common, routine in nearest
            if said and not wordnet.are_opposites(said[0], routine.heading.split()[0])
            for closeness, call in _scored(said, routine)
            if closeness >= (CLOSE if common else CLOSE_APART)
        ]
        return max(scored, key=lambda pair: pair[0], default=(0.0, None))[1]
    return None


def _scored(said: list[str], routine: Routine) -> Iterator[tuple[float, Call]]:
    for spans in combinations(chunks.noun_phrases(said), len(routine.gaps)):
        plain = list(said)
        for start, end in reversed(spans):
            plain[start:end] = [_THING]
        ours, theirs = shared_encoder().encode([" ".join(plain), GAP.sub(_THING, routine.heading)])
        fillers = (chunks.joined(said[start:end]) for start, end in spans)
        yield float(ours @ theirs), Call(routine, dict(zip(routine.gaps, fillers, strict=True)))
