"""`tutee so101`: the steps from loose servos to a calibrated arm."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any


def add_so101_commands(commands: Any) -> None:
    steps = commands.add_parser("so101", help="set up an SO-101 arm").add_subparsers(
        required=True, metavar="STEP", dest="step"
    )
    purposes = {
        "ids": "give each servo its id, one at a time",
        "calibrate": "record the joints' ranges, and store them in the servos",
        "check": "print each joint's angle, and move nothing",
        "relax": "let the arm go limp",
    }
    parsers = {name: steps.add_parser(name, help=purpose) for name, purpose in purposes.items()}
    for parser in parsers.values():
        parser.set_defaults(command=_run)
        parser.add_argument("--port", default="/dev/ttyACM0", help="(default: /dev/ttyACM0)")
    parsers["ids"].add_argument("joint", nargs="?", help="only this one, as after a repair")
    parsers["calibrate"].add_argument(
        "--from", dest="source", metavar="FILE", type=Path, help="store LeRobot's file instead"
    )
    parsers["calibrate"].add_argument(
        "--output", metavar="FILE", type=Path, help="also save it, in LeRobot's format"
    )


def _run(options: argparse.Namespace) -> None:
    from contextlib import closing

    from tutee_core.so101 import setup
    from tutee_core.so101.bus import Bus

    with closing(Bus(options.port)) as bus:
        match options.step:
            case "ids":
                setup.give_ids(bus, options.joint)
            case "calibrate":
                setup.calibrate(bus, options.source, options.output)
            case "check":
                setup.check(bus)
            case _:
                setup.relax(bus)
