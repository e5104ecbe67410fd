"""One run of the graph, from start to exit."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from tutee_core.dialogue.turns import Display, Turns
from tutee_core.errors import RequestError
from tutee_core.messages import Event, EventKind, Utterance
from tutee_core.recovery.outages import Notice
from tutee_nodes.graph import CONSOLE, NodeSpec
from tutee_nodes.notices import follow_notices
from tutee_nodes.runner.browser import follow_address
from tutee_nodes.runner.displays import JsonDisplay, TextDisplay, paced, piped_lines
from tutee_nodes.runner.isolation import Domain, PrivateDomain
from tutee_nodes.runner.link import Link
from tutee_nodes.runner.pictures import save_choice_pictures
from tutee_nodes.runner.processes import Parameters, Processes

if TYPE_CHECKING:
    from tutee_core.speech.replay import Replay

Inbox = SimpleQueue[Event | Notice | str | Utterance | int | Path | None]
"""Events, notices, typed and intake's lines, stops' ids and pictures; None when typing ends."""
BREATH, LONGEST_REPLY = 1.0, 90.0
"""Seconds for intake to report that it is speaking, and to finish."""


@dataclass
class _Speech:
    replay: Replay | None = None
    listening: bool = False
    voiced: bool = False
    last_event: float = 0.0

    def notice(self, event: Event) -> None:
        self.last_event = time.monotonic()
        if self.replay:
            self.replay.notice(event)

    def users_turn(self, turns: Turns, link: Link) -> bool:
        """Neither a recording's next line nor the end of the run cuts a spoken reply short."""
        wait = (LONGEST_REPLY if link.speaking else BREATH) if self.voiced else 0
        return turns.idle and time.monotonic() - self.last_event >= wait


@contextmanager
def running_graph(
    graph: Sequence[NodeSpec],
    parameters: Parameters,
    on_event: Callable[[Event], None],
    domain: Domain | None = None,
) -> Iterator[tuple[Processes, Link]]:
    """By default in a domain of its own. This process joins it."""
    with ExitStack() as stack:
        stack.callback((domain := domain or PrivateDomain()).close)
        environment = domain.environment()
        os.environ.clear()
        os.environ.update(environment)
        stack.callback((processes := Processes(parameters, environment, graph)).close)
        stack.callback((link := Link(on_event)).close)
        processes.own_nodes.append(link.node.get_name())
        yield processes, link


def run_and_converse(
    graph: Sequence[NodeSpec],
    parameters: Parameters,
    as_json: bool,
    started: float,
    replay: Replay | None = None,
    domain: Domain | None = None,
) -> None:
    inbox, intake = Inbox(), parameters.get("intake", {})
    speech = _Speech(
        replay, bool(intake.get("audio")) or CONSOLE in graph, bool(intake.get("voice"))
    )
    with running_graph(graph, parameters, inbox.put, domain) as (processes, link):
        display = JsonDisplay(link, started) if as_json else None
        _announce_console(link, inbox, opens=not as_json)
        _converse(link, inbox, processes.keep_alive, display, speech)


def run_until_ended(
    graph: Sequence[NodeSpec], parameters: Parameters, domain: Domain, greeting: str
) -> None:
    """Nodes that nobody talks to here, such as a workstation's share."""
    with closing(domain), closing(Processes(parameters, domain.environment(), graph)) as processes:
        print(f"{greeting} Ctrl-C ends this.", file=sys.stderr)
        while True:
            processes.keep_alive()
            time.sleep(0.2)


def join_and_converse(namespace: str) -> None:
    """With a graph that was launched, in the user's own ROS domain."""
    inbox = Inbox()
    with closing(Link(inbox.put, namespace)) as link:
        _announce_console(link, inbox, opens=False)
        try:
            _converse(link, inbox, link.require_robot, None, _Speech())
        except SystemExit:  # The graph outlives this chat, so Ctrl-C must not leave it moving.
            with suppress(RequestError):
                link.stop()
            raise


def _announce_console(link: Link, inbox: Inbox, opens: bool) -> None:
    def announce(address: str) -> None:
        inbox.put(Event(EventKind.SAID, f"My console is at {address}", "console"))

    follow_address(link.node, announce, opens)


def _converse(
    link: Link, inbox: Inbox, check: Callable[[], None], chosen: Display | None, speech: _Speech
) -> None:
    """Talk until the input ends and the robot has finished what it was told.

    A recording, if any, is the input. With a microphone or a console, only quitting ends it.
    """
    with ExitStack() as stack:
        display, lines, endless = chosen or TextDisplay(), piped_lines(), speech.listening
        if not chosen and not speech.replay and sys.stdin.isatty() and sys.stdout.isatty():
            from tutee_nodes.runner.terminal import Terminal

            stack.callback((terminal := Terminal()).close)
            display, lines, endless = terminal, terminal.lines(), False
            link.watch(terminal.drawn)
        link.overhear(inbox.put, inbox.put)
        follow_notices(link.node, inbox.put)
        stack.enter_context(save_choice_pictures(link.node, inbox.put))
        turns, more, replay = Turns(link, display), True, speech.replay
        lines = paced(lines, lambda: inbox.qsize() + turns.backlog)
        threading.Thread(target=_read, args=(lines, inbox), daemon=True).start()
        while (
            (not replay.finished if replay else more)
            or not speech.users_turn(turns, link)
            or turns.goes_on
        ):
            check()
            if replay and (line := replay.next_line(speech.users_turn(turns, link))):
                display.overheard(line)
                turns.typed(line)
            with suppress(Empty):
                match inbox.get(timeout=0.2):
                    case Event() as event:
                        speech.notice(event)
                        turns.heard(event)
                    case Notice() as notice:
                        turns.notified(notice)
                    case str() as line:
                        turns.typed(line)
                    case Utterance() as utterance:
                        turns.overheard(utterance)
                    case int() as halt:
                        turns.halted(halt)
                    case Path() as picture:
                        display.pictured(picture)
                    case None:
                        more = endless
        turns.ended()


def _read(lines: Iterable[str], inbox: Inbox) -> None:
    try:
        for line in lines:
            inbox.put(line)
    finally:
        inbox.put(None)
