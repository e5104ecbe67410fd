"""A child process that answers one request at a time, by a deadline."""

from __future__ import annotations

import pickle
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from tutee_core.errors import InputError
from tutee_core.programs import last_line


class Process:
    """It ends when it is dropped. It also ends when its input closes, should this process die."""

    def __init__(self, label: str, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self._label = label
        with ExitStack() as stack:
            log = stack.enter_context(tempfile.NamedTemporaryFile(prefix="tutee-vision-"))
            try:
                self._child = subprocess.Popen(
                    command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    env=environment,
                    process_group=0,
                )
            except OSError as error:
                raise InputError(f"{label}: cannot start {command[0]}: {error.strerror}") from None
            stack.callback(_end, self._child)
            self._log, self.close = Path(log.name), weakref.finalize(self, stack.pop_all().close)

    @property
    def running(self) -> bool:
        return self._child.poll() is None

    def ask(self, request: tuple[object, ...], seconds: float) -> Any:
        assert self._child.stdin and self._child.stdout
        late = threading.Event()

        def give_up() -> None:
            late.set()
            self._child.kill()

        (deadline := threading.Timer(seconds, give_up)).start()
        try:
            pickle.dump(request, self._child.stdin)
            self._child.stdin.flush()
            problem, result = pickle.load(self._child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            status = self._child.wait()
            problem = f"no answer came in {seconds:g} s" if late.is_set() else self._ending(status)
            self.close()
        except BaseException:  # Its answer would be taken for the next request's.
            self.close()
            raise
        finally:
            deadline.cancel()
        if problem:
            raise InputError(f"{self._label}: {problem}")
        return result

    def _ending(self, status: int) -> str:
        if status < 0:
            return f"its process was ended by signal {-status}; the memory may have run out"
        return f"its process ended with status {status}: {last_line(self._log)}"


def _end(child: subprocess.Popen[bytes]) -> None:
    child.kill()
    with suppress(OSError), child:  # This closes its pipes.
        pass
    child.wait()
