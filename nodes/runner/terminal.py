"""The chat in a terminal: line editing, history, and a status line while the robot works."""

from __future__ import annotations

import os
import signal
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from prompt_toolkit import PromptSession, print_formatted_text
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.patch_stdout import patch_stdout
from prompt_toolkit.styles import Style

from tutee_core.messages import Event, EventKind, Status
from tutee_core.recovery.outages import Notice
from tutee_nodes.runner.displays import PICTURED
from tutee_nodes.runner.flags import printable

SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
HINTS = {
    "command": 'Try "what do you see?" or "help". Ctrl-D quits.',
    "choice": 'Say which, or "never mind".',
    "confirmation": 'Say "yes" or "no".',
    "steps": 'Say the next step, "undo", or "that\'s all".',
    "detail": 'Answer, or say "never mind".',
}
STYLE = Style.from_dict(
    {
        "you": "bold",
        "robot": "bold ansicyan",
        "notice": "ansiyellow",
        "action": "ansibrightblack",
        "bottom-toolbar": "noreverse ansibrightblack",
    }
)


class Terminal:
    def __init__(self) -> None:
        self._doing, self._hint = "Starting the robot", ""
        self._prompt: PromptSession[str] = PromptSession(
            [("class:you", "  you: ")],
            bottom_toolbar=self._status,
            refresh_interval=0.12,
            style=STYLE,
            auto_suggest=AutoSuggestFromHistory(),
            reserve_space_for_menu=0,
        )

    def lines(self) -> Iterator[str]:
        """What the user types, until Ctrl-D or "quit". Ctrl-C becomes its usual signal."""
        with patch_stdout(raw=True):
            try:
                while (line := self._prompt.prompt(handle_sigint=False)).strip().lower() not in (
                    "quit",
                    "exit",
                ):
                    yield line
            except KeyboardInterrupt:
                os.kill(os.getpid(), signal.SIGINT)
            except EOFError:
                return

    def taken(self, line: str) -> None:
        self._doing, self._hint = "Thinking", ""

    def overheard(self, line: str) -> None:
        self._print(("class:you", "  you: "), ("", printable(line)))

    def pictured(self, path: Path) -> None:
        self._print(("class:action", f"       {PICTURED} {path.as_uri()}"))

    def notified(self, notice: Notice) -> None:
        self._print(("class:robot", "tutee: "), ("class:notice", printable(notice.text)))

    def drawn(self, drawing: str) -> None:
        rows = (f"       {printable(row)}" for row in drawing.splitlines())
        self._print(("class:action", "\n".join(rows)))

    def show(self, event: Event) -> None:
        if event.kind == EventKind.WAITING:
            self._doing, self._hint = "", HINTS.get(event.name, "")
        elif event.kind == EventKind.SAID:
            self._print(("class:robot", "tutee: "), ("", printable(event.text)))
        elif event.kind == EventKind.ACTION and event.status == Status.STARTED:
            self._doing, self._hint = event.text.capitalize(), ' Type "stop" to stop.'
        elif event.kind == EventKind.ACTION:
            self._doing, self._hint = "Looking", ""
            mark = "✓" if event.status == Status.DONE else "✗"
            self._print(("class:action", f"       {mark} {event.text}"))

    def close(self) -> None:
        """Give the terminal back as it was."""
        app = self._prompt.app
        with suppress(RuntimeError):  # It may be ending by itself.
            if app.is_running and app.loop:
                app.loop.call_soon_threadsafe(lambda: app.is_done or app.exit(exception=EOFError))
        deadline = time.monotonic() + 1
        while app.is_running and time.monotonic() < deadline:
            time.sleep(0.01)

    def _status(self) -> str:
        spinner = SPINNER[int(time.monotonic() * 8) % len(SPINNER)]
        return f"{spinner} {self._doing}…{self._hint}" if self._doing else self._hint

    @staticmethod
    def _print(*parts: tuple[str, str]) -> None:
        print_formatted_text(FormattedText(parts), style=STYLE)
