"""`tutee log`. It reads files, so it needs neither ROS nor a running robot."""

from __future__ import annotations

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from tutee_nodes.runner.flags import Commands, positive, printable

_LABEL = 14
"""Columns."""


def add_log_command(commands: Commands) -> None:
    log = commands.add_parser("log", help="show what was heard, understood, planned and done")
    log.set_defaults(command=_log)
    log.add_argument("words", nargs="*", metavar="WORD", help="only what mentions these words")
    log.add_argument("--home", metavar="DIR", help="where the robot keeps what it learns")
    log.add_argument(
        "-n", "--limit", metavar="N", type=positive, default=20, help="the latest N (default: 20)"
    )
    log.add_argument("--json", action="store_true", help="write JSON, one object a line")


def _log(options: argparse.Namespace) -> None:
    from tutee_core.errors import InputError
    from tutee_core.paths import default_home
    from tutee_core.records import logbook
    from tutee_core.records.accounts import accounts

    home = Path(options.home).expanduser() if options.home else default_home()
    if options.home and not home.is_dir():
        raise InputError(f"the home folder {home} does not exist")
    try:
        entries = list(logbook.read(home))
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None
    found = accounts(filter(None, entries))
    fitting = [one for one in found if all(map(one.mentions, options.words))]
    for account in fitting[-options.limit :]:
        if options.json:
            print(json.dumps(asdict(account)))
            continue
        heading, *rows = account.rows()
        lines = ["  ".join(heading), *(f"  {label:{_LABEL}}{text}" for label, text in rows)]
        print(*map(printable, lines), sep="\n", end="\n\n")
    if not fitting:
        _note("Nothing in the log mentions that." if found else "Nothing has been logged.")
    if earlier := len(fitting[: -options.limit]):
        _note(f"Left out: {earlier} before these; --limit {len(fitting)} shows them all.")
    if unread := sum(entry is None for entry in entries):
        _note(f"Entries left out, as they are damaged or from a newer Tutee: {unread}.")


def _note(text: str) -> None:
    print(text, file=sys.stderr)
