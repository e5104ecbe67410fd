"""`tutee verify`. Heavy imports wait until it is run."""

from __future__ import annotations

import argparse
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tutee_nodes.runner.cell_commands import between
from tutee_nodes.runner.flags import Commands

if TYPE_CHECKING:
    from tutee_core.verification.case import Case
    from tutee_core.verification.checking import Problem

_say = partial(print, flush=True)


def add_verify_command(commands: Commands) -> None:
    verify = commands.add_parser("verify", help="check a list of steps against a specification")
    verify.set_defaults(command=_verify)
    verify.add_argument("file", metavar="FILE", help="a controller file, or road, blocks or trash")
    verify.add_argument("--repair", action="store_true", help="refine the steps if they fail")
    verify.add_argument(
        "--out", metavar="DIR", type=Path, help="write drawings, the model, HOA, NuSMV and Promela"
    )
    verify.add_argument(
        "--llm", action="store_true", help="ask the language model for what the file leaves out"
    )
    run = verify.add_argument_group("running it, if the specification holds")
    where = run.add_mutually_exclusive_group()
    where.add_argument("--run-in", metavar="DIR", type=Path, help="with its commands, in a folder")
    where.add_argument("--simulate", action="store_true", help="on the arm in MuJoCo")
    run.add_argument("--scene", metavar="FILE", help="the simulated table's objects")
    run.add_argument("--home", metavar="DIR", help="where the robot keeps its rules")
    run.add_argument(
        "--fast", action="store_true", default=None, help="let the simulator run ahead"
    )
    run.add_argument(
        "--threshold",
        metavar="FIT",
        type=between(float, 0, 1),
        default=0.0,
        help="the camera's fit at which a word is true; it is then never unsure",
    )
    run.add_argument(
        "--patience",
        metavar="SECONDS",
        type=between(float, 0, 86_400),
        default=30.0,
        help="end when there has been nothing to do for this long (default: 30)",
    )


def _verify(options: argparse.Namespace) -> None:
    from tutee_core.errors import InputError
    from tutee_core.skills.prompted import configured_model
    from tutee_core.verification.case import Case
    from tutee_core.verification.report import verify

    for flag in ("scene", "home", "fast", "threshold"):
        if getattr(options, flag) and not options.simulate:
            raise InputError(f"--{flag} is for --simulate")
    case = Case(options.file, configured_model("--llm") if options.llm else None)
    for flag, key in (("run_in", "commands"), ("simulate", "robot")):
        if getattr(options, flag) and not getattr(case.text, key):
            raise InputError(f"--{flag.replace('_', '-')} needs '{key}' in {case.path}")
    if not (
        problem := verify(case, _say, options.repair, options.out and options.out.expanduser())
    ):
        raise SystemExit(1)
    if options.run_in:
        _run_in(case, problem, options)
    if options.simulate:
        from tutee_nodes.runner.verify_arm import simulate

        simulate(case, problem, options, _say)


def _run_in(case: Case, problem: Problem, options: argparse.Namespace) -> None:
    from tutee_core.verification import grounding
    from tutee_core.verification.commands import Folder

    assert case.text.commands
    sees, does = case.bindings(problem, case.text.commands.sees, case.text.commands.does)
    folder = Folder(options.run_in.expanduser(), sees, does, _say)
    grounding.run(problem, folder, grounding.asking(sys.stdin, _say), _say, options.patience)
