"""How the time to match a command grows with the number of stored tasks."""

from __future__ import annotations

import itertools
import random
import tempfile
import time
from contextlib import ExitStack, closing

from tutee_core.bench.lessons import DISHES, FOOD, ODDMENTS, SURFACES
from tutee_core.errors import failure
from tutee_core.memory.store import Store
from tutee_core.messages import Code
from tutee_core.routines import Method, Routine, do
from tutee_core.teaching.library import Library

FEW, MANY, ROUNDS = 100, 10_000, 9
_VERBS = "stow shelve archive prepare pack sort arrange label wrap display".split()
_WHICH = (
    "spring summer autumn winter morning evening weekend birthday school office garden family"
    " village holiday charity farewell chess music film book street harvest sports craft"
).split()
_WHAT = (
    "party trip picnic dinner meeting sale visit concert lesson fair club outing lunch show"
    " market festival contest parade supper tour"
).split()
_SHAPES = (
    "{verb} {{thing}} for the {event}",
    "{verb} {{thing}} with {{other}} before the {event}",
    "{verb} the {event} supplies",
)
_METHODS = (Method((do("put the mug on the tray"), do("open the drawer"))),)


def matching_times(seed: int, sizes: tuple[int, ...] = (FEW, MANY)) -> list[float]:
    """Seconds for each command, with a store of each size. Every store gets the same commands."""
    rng = random.Random(seed)
    headings = [
        shape.format(verb=verb, event=f"{which} {what}")
        for shape, verb, which, what in itertools.product(_SHAPES, _VERBS, _WHICH, _WHAT)
    ]
    rng.shuffle(headings)
    known, unknown = headings[: min(sizes)], headings[max(sizes) :]
    commands = {_asking(heading, rng): heading for heading in known}
    commands |= {_asking(heading, rng): "" for heading in unknown[: len(known) // 2]}
    commands |= {_asking("put {thing} on {other}", rng): "" for _ in range(len(known) // 2)}
    with ExitStack() as stack:
        libraries = []
        for size in sizes:
            home = stack.enter_context(tempfile.TemporaryDirectory())
            store = stack.enter_context(closing(Store(home)))
            store.write_tasks([Routine(heading, _METHODS) for heading in headings[:size]])
            libraries.append(library := Library(store))
            _check(library, commands)
        rounds = [[_timed(library, commands) for library in libraries] for _ in range(ROUNDS)]
    return [sorted(times)[ROUNDS // 2] for times in zip(*rounds, strict=True)]


def _asking(heading: str, rng: random.Random) -> str:
    thing, other = rng.choice(FOOD + DISHES + ODDMENTS), rng.choice(SURFACES)
    return heading.format(thing=f"the {rng.choice(('', 'red '))}{thing}", other=f"the {other}")


def _check(library: Library, commands: dict[str, str]) -> None:
    """A time is worth nothing if the answers are wrong."""
    library.refresh()
    for command, heading in commands.items():
        call = library.match(command)
        if (found := call.routine.heading if call else "") != heading:
            raise failure(Code.INTERNAL, f"'{command}' matched '{found}', and not '{heading}'")


def _timed(library: Library, commands: dict[str, str]) -> float:
    began = time.process_time()
    for command in commands:
        library.refresh()
        library.match(command)
    return (time.process_time() - began) / len(commands)
