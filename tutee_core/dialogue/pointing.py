"""Which object "this" is. The robot sees no gestures, so it goes by what has just happened."""

from __future__ import annotations

from collections.abc import Sequence

from tutee_core.dialogue.senses import Senses
from tutee_core.knowledge.certainty import CLEAR
from tutee_core.knowledge.ownership import owner
from tutee_core.language.showing import Act, Showing
from tutee_core.messages import Thing


def pointed_at(
    said: Showing, among: Sequence[Thing], word: str, senses: Senses, just_named: bool
) -> list[Thing]:
    """Those that it may be. `word` is a noun that the line suggests, which has been looked for.

    `just_named` is whether the last thing talked about was shown, and nothing was said since.
    """
    held, moved, talked = (
        [thing for thing in among if thing.id in ids]
        for ids in (
            (senses.belief.held,),
            senses.attention.moved(senses.focus),
            senses.focus.things,
        )
    )
    if said.subject in ("it", "they") and (moved or talked):
        return moved or talked
    if said.act == Act.ASK:  # A question does not suggest its own answer.
        return held or moved or talked or list(among)
    fitting = [t for t in among if any(m.word == word and m.fit >= CLEAR for m in t.matches)]
    whose = owner(said.name)
    if not said.corrects:  # After "this is my mug", "that is Anna's mug" is another one.
        talked = [t for t in talked if not just_named or _has(t, said.name)]
        free = [t for t in fitting if {owner(name) for name in t.names} <= {"", whose}]
        fitting = (free or fitting) if whose else fitting
    if not (whose or said.denied or said.whose) and (salient := held or moved or talked):
        return [thing for thing in salient if thing in fitting] or salient
    for pool in (held, moved, talked):
        if found := [thing for thing in pool if thing in fitting]:
            return found
    if not fitting:
        return held or moved or talked or list(among)
    return [*held, *moved, *fitting]  # What was just put down may be the one, and misread.


def _has(thing: Thing, name: str) -> bool:
    if owner(name):
        return name in thing.names
    return not name or name.endswith((thing.noun, *thing.names))
