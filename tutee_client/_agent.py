"""The client's child process, which joins the graph and serves calls until its caller has gone."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from queue import SimpleQueue

from rclpy.exceptions import NameValidationException

from tutee_client._conversation import Conversation, unfinished, within
from tutee_client._results import Result
from tutee_client._senses import Senses
from tutee_core.errors import InputError, RequestError
from tutee_core.messages import Code, Event
from tutee_core.recovery.outages import Notice
from tutee_nodes.notices import follow_notices
from tutee_nodes.runner.link import Link
from tutee_nodes.runner.run_commands import simulation_for
from tutee_nodes.runner.session import running_graph


@contextmanager
def _linked(
    where: str | list[str], on_event: Callable[[Event], None]
) -> Iterator[tuple[Link, Callable[[], None]]]:
    """To a namespace, or to what those flags of `tutee run` start. Call the function often."""
    if isinstance(where, str):
        with closing(Link(on_event, where)) as link:
            yield link, lambda: None
    else:
        with running_graph(*simulation_for(where), on_event) as (processes, link):
            yield link, processes.keep_alive


class _Agent:
    def __init__(self, pipe: Connection) -> None:
        self._pipe, self._sending, self._began = pipe, threading.Lock(), time.time_ns()
        self._conversation, self._notices = Conversation(), SimpleQueue[str]()

    def serve(self) -> None:
        with _linked(self._pipe.recv(), self._conversation.heard) as (link, keep_alive):
            self._senses = Senses(link.node)
            self._conversation.connect(link, self._senses.options)
            follow_notices(link.node, self._on_notice)
            link.node.executor.wake()
            try:
                while True:
                    keep_alive()
                    if self._pipe.poll(0.2):
                        if not (call := self._pipe.recv()):
                            return
                        threading.Thread(target=self._answer, args=call, daemon=True).start()
            finally:
                with suppress(RequestError):
                    self._conversation.leave()

    def send(self, message: object) -> None:
        with self._sending, suppress(OSError):
            self._pipe.send(message)

    def _on_notice(self, notice: Notice) -> None:
        if notice.time_ns >= self._began:
            self._notices.put(notice.text)

    def _answer(self, number: int, name: str, timeout: float, texts: tuple[str, ...]) -> None:
        try:
            result = self._result(number, name, texts, within(timeout))
        except RequestError as error:
            result = unfinished(error.outcome)
        except Exception as error:
            traceback.print_exc()
            result = Result("failed", Code.INTERNAL.value, f"the client hit {error!r:.100}")
        with self._sending:
            news = [self._notices.get() for _ in range(self._notices.qsize() * (name != "ready"))]
        self.send((number, replace(result, notices=tuple(news))))

    def _result(
        self, number: int, name: str, texts: tuple[str, ...], in_time: Callable[[], None]
    ) -> Result:
        if name == "stop":
            return self._conversation.stop(number, in_time)
        if name in ("command", "answer"):
            return self._conversation.say(number, texts[0], in_time, name == "answer")
        self._conversation.await_robot(in_time)
        senses = {"look": self._senses.look, "tasks": self._senses.tasks}
        return senses[name](in_time) if name in senses else Result("done")


def _main() -> None:
    agent = _Agent(Connection(int(sys.argv[1])))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        with suppress(EOFError, ConnectionError, SystemExit):
            agent.serve()
    except (InputError, RequestError, NameValidationException) as error:
        agent.send(str(error))
    os._exit(0)  # Calls that are still waiting have nobody to answer to.


if __name__ == "__main__":
    _main()
