"""`tutee so101`: the steps from loose servos to an arm that can be talked to, with no `ros2`."""

from __future__ import annotations

import argparse
import time
from contextlib import closing
from pathlib import Path

from tutee_nodes.graph import SO101_DRIVERS, SO101_GRAPH
from tutee_nodes.runner.browser import add_console_flags, console_for
from tutee_nodes.runner.cell_commands import between
from tutee_nodes.runner.flags import Commands

PORT = "/dev/ttyACM0"


def add_so101_commands(commands: Commands) -> None:
    steps = commands.add_parser("so101", help="set up and run a real SO-101").add_subparsers(
        required=True, metavar="STEP", dest="step"
    )
    purposes = {
        "ids": "give each servo its id, one at a time",
        "calibrate": "record the joints' ranges, and store them in the servos",
        "check": "print each joint's angle, and move nothing",
        "drivers": "start only the arm's and a USB camera's drivers",
        "run": "talk to the real arm",
        "relax": "let the arm go limp",
    }
    parsers = {name: steps.add_parser(name, help=purpose) for name, purpose in purposes.items()}
    for parser in parsers.values():
        parser.set_defaults(command=_set_up)
        parser.add_argument("--port", help=f"the arm's serial port (default: {PORT})")
    parsers["ids"].add_argument("joint", nargs="?", help="only this one, as after a repair")
    parsers["calibrate"].add_argument(
        "--from", dest="source", metavar="FILE", type=Path, help="store LeRobot's file instead"
    )
    parsers["calibrate"].add_argument(
        "--output", metavar="FILE", type=Path, help="also save it, in LeRobot's format"
    )
    drivers, run = parsers["drivers"], parsers["run"]
    for parser in drivers, run:
        parser.set_defaults(command=_start)
        parser.add_argument("--robot", metavar="FILE", help="a profile that extends so101")
        parser.add_argument("--calibration", metavar="FILE", help="LeRobot's, for this very arm")
        parser.add_argument("--params", metavar="FILE", type=Path, help="a ROS parameter file")
    drivers.add_argument("--limp", action="store_true", help="so that it can be moved by hand")
    run.add_argument(
        "--speed", metavar="SHARE", type=between(float, 0.01, 1), help="up to 1 (default: 0.25)"
    )
    run.add_argument(
        "--dry-run", action="store_true", default=None, help="tell the plan, and only hold still"
    )
    run.add_argument("--home", metavar="DIR", help="where the robot keeps what it learns")
    add_console_flags(run)


def _set_up(options: argparse.Namespace) -> None:
    from tutee_core.so101 import setup
    from tutee_core.so101.bus import Bus

    with closing(Bus(options.port or PORT)) as bus:
        match options.step:
            case "ids":
                setup.give_ids(bus, options.joint)
            case "calibrate":
                setup.calibrate(bus, options.source, options.output)
            case "check":
                setup.check(bus)
            case _:
                setup.relax(bus)


def _start(options: argparse.Namespace) -> None:
    from tutee_core.robots.profile import load_profile
    from tutee_core.settings import read_parameter_file
    from tutee_core.so101 import calibration, setup
    from tutee_core.so101.bus import Bus
    from tutee_nodes.runner.isolation import Domain
    from tutee_nodes.runner.processes import for_nodes
    from tutee_nodes.runner.session import run_and_converse, run_until_ended

    graph = SO101_GRAPH if options.step == "run" else SO101_DRIVERS
    parameters = read_parameter_file(options.params) if options.params else {}
    graph += console_for(options, parameters) if options.step == "run" else ()
    for node, values in for_nodes(graph, **vars(options)).items():
        parameters.setdefault(node, {}).update(values)
    # A mistake is told once and at once, and not by each node when it has loaded its models.
    arm = parameters["so101"]
    load_profile(str(arm.get("robot", "so101")))
    with closing(Bus(str(arm.get("port", PORT)))) as bus:
        bus.require_arm()
        calibration.in_use(bus, str(arm.get("calibration", "")))
        if getattr(options, "limp", False):
            setup.relax(bus)
            arm["limp"] = True
    if options.step == "run":
        run_and_converse(graph, parameters, False, time.monotonic(), domain=Domain())
    else:
        run_until_ended(graph, parameters, Domain(), "The drivers are starting.")
