"""The flags of `tutee calibrate` and `tutee doctor`. Heavy imports wait until one is run."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from pathlib import Path

from tutee_nodes.runner.flags import ROBOT_HELP, Commands, add_model_flags


def between(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= (value := kind(text)) <= high:
            raise argparse.ArgumentTypeError(f"'{text}' is not from {low:g} to {high:g}")
        return value

    return number


def add_cell_commands(commands: Commands) -> None:
    calibrate = commands.add_parser("calibrate", help="find the camera's pose from a marker")
    doctor = commands.add_parser("doctor", help="check a live robot, and say how to fix it")
    calibrate.set_defaults(command=_calibrate)
    doctor.set_defaults(command=_doctor)
    for command in (calibrate, doctor):
        command.add_argument("--robot", metavar="NAME", default="panda", help=ROBOT_HELP)
        command.add_argument("--namespace", default="/", help="the one that the robot is in")
        command.add_argument(
            "--use-sim-time", action="store_true", help="follow a simulator's clock"
        )
    calibrate.add_argument(
        "--marker", metavar="FILE", type=Path, help="only write the marker to print: .pdf or .png"
    )
    calibrate.add_argument(
        "--width",
        metavar="MM",
        type=between(float, 40, 2000),
        help="measured across the seven squares of the print (default: 210)",
    )
    calibrate.add_argument(
        "--samples",
        metavar="N",
        type=between(int, 8, 100),
        default=15,
        help="how many poses (default: 15)",
    )
    calibrate.add_argument(
        "--output",
        metavar="FILE",
        type=Path,
        help="the profile to write (default: NAME-calibrated.yaml)",
    )
    calibrate.add_argument("--resume", action="store_true", help="go on from the saved samples")
    for command, seconds, purpose in ((calibrate, 300, "next sample"), (doctor, 6, "robot")):
        command.add_argument(
            "--timeout",
            metavar="SECONDS",
            type=between(float, 1, 86_400),
            default=seconds,
            help=f"how long to wait for the {purpose} (default: {seconds})",
        )
    doctor.add_argument(
        "--models",
        action=argparse.BooleanOptionalAction,
        help="only try the vision models, with no robot; or do not try them",
    )
    add_model_flags(doctor)


def _calibrate(options: argparse.Namespace) -> None:
    from tutee_core.cell.marker import WIDTH, write_marker

    if options.marker:
        write_marker(options.marker.expanduser())
        print(f"Print {options.marker} at 100%. Its squares must span {1000 * WIDTH:g} mm.")
        return
    from tutee_nodes.runner.calibrate import run_calibration

    run_calibration(options, options.width / 1000 if options.width else WIDTH)


def _doctor(options: argparse.Namespace) -> None:
    from tutee_nodes.runner.doctor import run_doctor

    run_doctor(options)
