"""The `tutee` command. Heavy imports wait until a subcommand needs them."""

from __future__ import annotations

import argparse
import io
import logging
import os
import signal
import sys
from typing import NoReturn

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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tutee", description="A robot that people teach by talking to it."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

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
