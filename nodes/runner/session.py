"""One run of the graph, from start to exit."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from queue import Empty, SimpleQueue

from tutee_core.dialogue.turns import Display, Turns
from tutee_core.errors import InputError, RequestError, failure
from tutee_core.messages import Code, Event
from tutee_nodes.graph import NodeSpec
from tutee_nodes.main import BAD_INPUT
from tutee_nodes.runner.displays import JsonDisplay, TextDisplay, piped_lines
from tutee_nodes.runner.isolation import PrivateDomain
from tutee_nodes.runner.link import Link
from tutee_nodes.runner.processes import Parameters, Processes

Inbox = SimpleQueue[Event | str | None]
"""The robot's events and the user's lines, and None when the input ends."""


@contextmanager
def running_graph(
    graph: Sequence[NodeSpec], parameters: Parameters, on_event: Callable[[Event], None]
) -> Iterator[tuple[Processes, Link]]:
    """The simulated robot in a domain of its own, which this process joins."""
    with ExitStack() as stack:
        stack.callback((domain := PrivateDomain()).close)
        environment = domain.environment()
        os.environ.clear()
        os.environ.update(environment)
        stack.callback((processes := Processes(parameters, environment, graph)).close)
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


def run_and_converse(
    graph: Sequence[NodeSpec], parameters: Parameters, as_json: bool, started: float
) -> None:
    inbox = Inbox()
    with running_graph(graph, parameters, inbox.put) as (processes, link):
        display = JsonDisplay(link, started) if as_json else None
        _converse(link, inbox, lambda: require_alive(processes), display)


def join_and_converse(namespace: str) -> None:
    """With a graph that was launched, in the user's own ROS domain."""
    inbox = Inbox()
    with closing(Link(inbox.put, namespace)) as link:
        try:
            _converse(link, inbox, link.require_robot, None)
        except SystemExit:  # The graph outlives this chat, so Ctrl-C must not leave it moving.
            with suppress(RequestError):
                link.stop()
            raise


def _converse(link: Link, inbox: Inbox, check: Callable[[], None], chosen: Display | None) -> None:
    """Talk until the input ends and the robot has finished what it was told."""
    with ExitStack() as stack:
        display, lines = chosen or TextDisplay(), piped_lines()
        if not chosen and sys.stdin.isatty() and sys.stdout.isatty():
            from tutee_nodes.runner.terminal import Terminal

            stack.callback((terminal := Terminal()).close)
            display, lines = terminal, terminal.lines()
        threading.Thread(target=_read, args=(lines, inbox), daemon=True).start()
        turns, more = Turns(link, display), True
        while more or not turns.idle:
            check()
            with suppress(Empty):
                match inbox.get(timeout=0.2):
                    case Event() as event:
                        turns.heard(event)
                    case str() as line:
                        turns.typed(line)
                    case None:
                        more = False
        turns.ended()


def _read(lines: Iterable[str], inbox: Inbox) -> None:
    try:
        for line in lines:
            inbox.put(line)
    finally:
        inbox.put(None)
