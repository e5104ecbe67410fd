"""`tutee tasks`: what the robot has learned. Heavy imports wait until they need them."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tutee_nodes.runner.flags import Commands
from tutee_nodes.runner.skill_commands import add_learning_options, learn_skills

if TYPE_CHECKING:
    from tutee_core.routines import Routine

MOST_NAMED = 20
"""An import names so many of the tasks that it added, and counts the rest."""


def add_task_commands(commands: Commands) -> None:
    tasks = commands.add_parser("tasks", help="list, show, export, import or learn tasks")
    subcommands = tasks.add_subparsers(required=True, metavar="COMMAND")

    def add(
        name: str, command: Callable[[argparse.Namespace], None], summary: str
    ) -> argparse.ArgumentParser:
        parser: argparse.ArgumentParser = subcommands.add_parser(name, help=summary)
        parser.set_defaults(command=command)
        parser.add_argument(
            "--home",
            metavar="DIR",
            default=argparse.SUPPRESS,
            help="where the robot keeps what it learns",
        )
        return parser

    tasks.add_argument("--home", metavar="DIR", default="", help=argparse.SUPPRESS)
    add_learning_options(add("learn", learn_skills, "find skills in demonstrations"))
    add("list", _list, "name each learned task")
    add("show", _show, "give a task's steps").add_argument(
        "name", nargs="+", metavar="NAME", help="its name, its first words, or a command for it"
    )
    add("export", _export, "write the tasks as YAML").add_argument(
        "file", nargs="?", metavar="FILE", type=Path, help="(default: standard output)"
    )
    add("import", _import, "add a file's tasks, and replace those of the same names").add_argument(
        "file", metavar="FILE", type=Path
    )


def _routines(home: str) -> Sequence[Routine]:
    from tutee_core.errors import InputError
    from tutee_core.teaching.importing import stored

    if home and not Path(home).expanduser().is_dir():
        raise InputError(f"the home folder {home} does not exist")
    return stored(home).routines


def _print(text: str) -> None:
    """A heading may have letters that the terminal lacks."""
    encoding = sys.stdout.encoding
    print(text.encode(encoding, "backslashreplace").decode(encoding))


def _list(options: argparse.Namespace) -> None:
    if not (routines := _routines(options.home)):
        print("No tasks have been learned.", file=sys.stderr)
    for routine in routines:
        _print(routine.heading)


def _show(options: argparse.Namespace) -> None:
    from tutee_core.teaching import telling

    for number, routine in enumerate(_named(" ".join(options.name), _routines(options.home))):
        _print("\n" * bool(number) + f"To {telling.name(routine)}:")
        lines = telling.outline(routine)
        lines += [f"Also asked for as: {heading}" for heading in routine.also]
        lines += [f"Makes it: {', '.join(routine.makes)}"] * bool(routine.makes)
        _print("\n".join(f"  {line}" for line in lines))


def _named(name: str, routines: Sequence[Routine]) -> list[Routine]:
    from difflib import get_close_matches

    from tutee_core.errors import InputError
    from tutee_core.teaching.index import Index

    name = " ".join(name.casefold().split())
    if exact := [one for one in routines if one.heading.casefold() == name]:
        return exact
    if call := Index(routines).match(name):
        return [call.routine]
    if begun := [one for one in routines if f"{one.heading} ".casefold().startswith(f"{name} ")]:
        return begun
    close = get_close_matches(name, [one.heading for one in routines], n=1, cutoff=0.4)
    advice = f"did you mean '{close[0]}'?" if close else "`tutee tasks list` names them all"
    raise InputError(f"there is no task '{name}'; {advice}")


def _export(options: argparse.Namespace) -> None:
    from tutee_core.teaching.taskfile import dump

    text = dump(_routines(options.home)).encode()
    if options.file in (None, Path("-")):
        sys.stdout.buffer.write(text)
        sys.stdout.buffer.flush()
    else:
        _replace(options.file.expanduser(), text)


def _replace(path: Path, content: bytes) -> None:
    """A full disk leaves the earlier export as it was."""
    from tutee_core.errors import InputError

    target = Path(os.path.realpath(path))
    draft = target.parent / f".tasks-{os.getpid()}"
    try:
        if target.suffix.lower() not in (".yaml", ".yml") and os.path.exists(path):
            raise InputError(
                f"{path} exists, and is not named as a YAML file. It was left as it is"
            )
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _import(options: argparse.Namespace) -> None:
    from tutee_core.teaching.importing import import_tasks

    merge = import_tasks(options.file, options.home)
    for heading in merge.added[:MOST_NAMED]:
        _print(f"added     {heading}")
    if len(merge.added) > MOST_NAMED:
        print(f"added     {len(merge.added) - MOST_NAMED:,} more")
    for heading in merge.replaced:
        _print(f"replaced  {heading}")
    counts = (f"{len(headings):,} {word}" for word, headings in vars(merge).items())
    print(f"{', '.join(counts)}.")
