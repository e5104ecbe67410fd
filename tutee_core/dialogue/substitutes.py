"""What to offer in place of something that is gone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tutee_core.discourse import ellipsis
from tutee_core.discourse.questions import Request
from tutee_core.knowledge.likeness import likeness, serves_alike
from tutee_core.language.intents import Phrase
from tutee_core.messages import Thing

MOST = 3


def substitutes(
    request: Request, gone: Phrase, things: Sequence[Thing]
) -> Iterator[tuple[Thing, Request]]:
    """The request with each thing that serves the same purpose, the most alike first."""
    alike = {thing.name: thing for thing in things if serves_alike(gone.noun, thing.noun)}
    for thing in sorted(alike.values(), key=lambda one: -likeness(gone.noun, one.noun))[:MOST]:
        determiner = "any" if sum(one.name == thing.name for one in things) > 1 else "the"
        other = Phrase(f"the {thing.name}", determiner, 0, thing.noun, tuple(thing.colour.split()))

        def swap(phrase: Phrase, other: Phrase = other) -> Phrase:
            return other if phrase == gone else phrase

        yield thing, replace(request, frames=ellipsis.reworded(request.frames, swap), chosen={})
