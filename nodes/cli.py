"""The `tutee` command. Heavy imports wait until a subcommand needs them."""

from __future__ import annotations

import argparse
import io
import logging
import os
import signal
import sys
from difflib import get_close_matches
from typing import Any, NoReturn

from tutee_nodes.runner.bench_command import add_bench_command
from tutee_nodes.runner.cell_commands import add_cell_commands
from tutee_nodes.runner.language_commands import add_language_commands
from tutee_nodes.runner.log_command import add_log_command
from tutee_nodes.runner.look_command import add_look_command
from tutee_nodes.runner.mcp_command import add_mcp_command
from tutee_nodes.runner.prepare_command import add_prepare_command
from tutee_nodes.runner.run_commands import add_run_commands
from tutee_nodes.runner.so101_commands import add_so101_commands
from tutee_nodes.runner.task_commands import add_task_commands
from tutee_nodes.runner.verify_commands import add_verify_command


class _Parser(argparse.ArgumentParser):
    """A subcommand turns down what it does not know itself, as only it can suggest a flag."""

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        options, unknown = super().parse_known_args(args, namespace)
        if unknown:
            near = get_close_matches(unknown[0].partition("=")[0], self._option_string_actions, 1)
            hint = "".join(f". Did you mean {flag}?" for flag in near)
            self.error(f"unrecognized arguments: {' '.join(unknown)}{hint}")
        return options, unknown


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tutee", description="A robot that people teach by talking to it."
    )
    kind: type[argparse.ArgumentParser] = _Parser
    commands = parser.add_subparsers(required=True, metavar="COMMAND", parser_class=kind)

    add_run_commands(commands)
    add_mcp_command(commands)
    add_log_command(commands)
    add_bench_command(commands)
    add_task_commands(commands)
    add_so101_commands(commands)
    add_verify_command(commands)
    add_look_command(commands)
    add_language_commands(commands)
    add_cell_commands(commands)
    add_prepare_command(commands)
    return parser


def _terminate(number: int, _: object) -> NoReturn:
    for kind in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):  # Let the clean-up finish.
        signal.signal(kind, signal.SIG_IGN)
    raise SystemExit(128 + number)


def main() -> int:
    options = _parser().parse_args()
    for kind in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(kind, _terminate)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    logging.basicConfig(format="%(message)s")
    if isinstance(sys.stdout, io.TextIOWrapper):  # The locale may lack a letter of a user's text.
        sys.stdout.reconfigure(errors="backslashreplace")
    from tutee_core.errors import InputError, RequestError

    try:
        options.command(options)
    except (InputError, RequestError) as error:
        print(f"tutee: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except BrokenPipeError:  # Whoever was reading has gone.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 128 + signal.SIGPIPE
    return 0
