"""One run of the graph, from start to exit."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from queue import Empty, SimpleQueue

from tutee_core.dialogue.turns import Display, Turns
from tutee_core.errors import InputError, failure
from tutee_core.messages import Code, Event
from tutee_nodes.main import BAD_INPUT
from tutee_nodes.runner.displays import JsonDisplay, TextDisplay, piped_lines
from tutee_nodes.runner.isolation import PrivateDomain
from tutee_nodes.runner.link import Link
from tutee_nodes.runner.processes import Parameters, Processes


@contextmanager
def running_graph(
    parameters: Parameters, on_event: Callable[[Event], None]
) -> Iterator[tuple[Processes, Link]]:
    """The simulated robot in a domain of its own, which this process joins."""
    with ExitStack() as stack:
        stack.callback((domain := PrivateDomain()).close)
        environment = domain.environment()
        os.environ.clear()
        os.environ.update(environment)
        stack.callback((processes := Processes(parameters, environment)).close)
        stack.callback((link := Link(on_event)).close)
        yield processes, link


def require_alive(processes: Processes) -> None:
    for name, code in processes.ended().items():
        if code == BAD_INPUT:
            raise InputError(f"the {name} node could not start, for the reason above")
        how = (
            f"was killed by {signal.Signals(-code).name}"
            if code < 0
            else f"exited with status {code}"
        )
        raise failure(Code.INTERNAL, f"the {name} node {how}, so the robot has been shut down")


def converse(parameters: Parameters, as_json: bool, started: float) -> None:
    """Talk until the input ends and the robot has finished what it was told."""
    inbox: SimpleQueue[Event | str | None] = SimpleQueue()
    with ExitStack() as stack:
        processes, link = stack.enter_context(running_graph(parameters, inbox.put))
        display: Display = JsonDisplay(link, started) if as_json else TextDisplay()
        lines = piped_lines()
        if not as_json and sys.stdin.isatty() and sys.stdout.isatty():
            from tutee_nodes.runner.terminal import Terminal

            stack.callback((terminal := Terminal()).close)
            display, lines = terminal, terminal.lines()
        threading.Thread(target=_read, args=(lines, inbox), daemon=True).start()
        turns, more = Turns(link, display), True
        while more or not turns.idle:
            require_alive(processes)
            with suppress(Empty):
                match inbox.get(timeout=0.2):
                    case Event() as event:
                        turns.heard(event)
                    case str() as line:
                        turns.typed(line)
                    case None:
                        more = False
        turns.ended()


def _read(lines: Iterable[str], inbox: SimpleQueue[Event | str | None]) -> None:
    try:
        for line in lines:
            inbox.put(line)
    finally:
        inbox.put(None)
