"""Runs set-up's long commands behind one line of progress on standard error."""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from tools.project import ROOT, SetupError

_SECONDS_BETWEEN_LINES = 15
_LINES_ON_FAILURE = 30


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def attempt(
    title: str, command: Sequence[str | Path], environment: Mapping[str, str] | None = None
) -> tuple[bool, str]:
    """Run a command, showing its latest line. Returns whether it succeeded, and its output."""
    say(f"==> {title}")
    terminal = sys.stderr.isatty()
    started = time.monotonic()
    with (
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen(
            command, cwd=ROOT, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        ) as child,
    ):
        while True:
            try:
                child.wait(0.3 if terminal else _SECONDS_BETWEEN_LINES)
                break
            except subprocess.TimeoutExpired:
                latest = Path(log.name).read_text(errors="replace").rstrip().rpartition("\n")[2]
                line = f"    {time.monotonic() - started:3.0f} s  {latest.strip()}"
                line = line[: shutil.get_terminal_size().columns - 1]
                print(line, end="\x1b[K\r" if terminal else "\n", file=sys.stderr, flush=True)
        if terminal:
            print("\x1b[K", end="", file=sys.stderr)
        return child.returncode == 0, Path(log.name).read_text(errors="replace")


def run(
    title: str,
    command: Sequence[str | Path],
    advice: str,
    environment: Mapping[str, str] | None = None,
) -> None:
    """Like `attempt`, but a failure shows the end of the output and ends set-up."""
    succeeded, output = attempt(title, command, environment)
    if not succeeded:
        log = ROOT / "build" / "setup.log"
        log.parent.mkdir(exist_ok=True)
        log.write_text(output)
        say("\n".join(output.splitlines()[-_LINES_ON_FAILURE:]))
        raise SetupError(f"this step failed: {title}. {advice} The whole output is in {log}.")
