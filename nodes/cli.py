"""The `tutee` command. Heavy imports wait until a subcommand needs them."""

from __future__ import annotations

import argparse
import json
import logging
import os
import signal
import sys
import time
from pathlib import Path
from typing import NoReturn

_STARTED = time.monotonic()
WORLDS, BENCHMARKS = ("mujoco",), ("tabletop", "latency")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above zero")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tutee", description="A robot that people teach by talking to it."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    run = commands.add_parser("run", help="talk to the simulated robot")
    run.set_defaults(command=_run)
    run.add_argument("--json", action="store_true", help="write events as JSON, one a line")
    run.add_argument(
        "--fast", action="store_true", help="let the simulator run ahead of the wall clock"
    )
    run.add_argument("--scene", metavar="FILE", help="the objects on the table")
    run.add_argument("--home", metavar="DIR", help="where the robot keeps what it learns")
    run.add_argument("--world", choices=WORLDS, default=WORLDS[0], help="the simulator")
    run.add_argument("--params", metavar="FILE", type=Path, help="a ROS parameter file")
    run.add_argument(
        "--record", metavar="FILE", help="save a video: .mp4, .mkv, .mov, .webm or .gif"
    )
    run.add_argument(
        "--window",
        action=argparse.BooleanOptionalAction,
        help="show the robot (default: when there is a screen, and without --json)",
    )

    bench = commands.add_parser("bench", help="run a benchmark")
    bench.set_defaults(command=_bench)
    bench.add_argument("name", choices=BENCHMARKS)
    bench.add_argument(
        "--data", metavar="DIR", type=Path, help="a data set's folder, for benchmarks that read one"
    )
    bench.add_argument(
        "--json", action="store_true", help="end with the figures as one JSON object"
    )
    bench.add_argument("--count", metavar="N", type=_positive, help="how many scenes or commands")
    bench.add_argument("--seed", metavar="N", type=int, default=0, help="for other random scenes")

    prepare = commands.add_parser(
        "prepare", help="download the vision model, and check that rendering works"
    )
    prepare.set_defaults(command=_prepare)
    return parser


def _run(options: argparse.Namespace) -> None:
    from tutee_core.settings import read_parameter_file
    from tutee_core.worlds.scene import load_scene
    from tutee_core.worlds.videos import check_video_path
    from tutee_nodes.graph import SIM_GRAPH, has_screen
    from tutee_nodes.runner.session import converse

    parameters = read_parameter_file(options.params) if options.params else {}
    options.fast = options.fast or None
    for node in SIM_GRAPH:
        given = {name: getattr(options, name) for name in node.arguments}
        parameters.setdefault(node.name, {}).update(
            {k: v for k, v in given.items() if v is not None}
        )
    simulator = parameters["simulator"]
    simulator.setdefault("window", has_screen() and not options.json)
    load_scene(str(simulator.get("scene", "")))
    if simulator.get("record"):
        check_video_path(str(simulator["record"]))
    converse(parameters, options.json, _STARTED)


def _bench(options: argparse.Namespace) -> None:
    from tutee_core.errors import InputError

    if options.data and not options.data.is_dir():
        raise InputError(f"the data folder {options.data} does not exist")
    if options.data:
        print(
            f"{options.name} makes its own scenes, and reads nothing from --data.", file=sys.stderr
        )
    if options.name == "tabletop":
        from tutee_core.bench.tabletop import measure
    else:
        from tutee_nodes.runner.latency import measure
    figures = measure(options.seed, *filter(None, [options.count]))
    if options.json:
        print(json.dumps(figures))
    else:
        print("\n".join(f"{name:<24}{value}" for name, value in figures.items()))


def _prepare(_: argparse.Namespace) -> None:
    from tutee_core.perception.labels import load_labeller
    from tutee_core.settings import PerceptionSettings
    from tutee_core.worlds.graphics import prepare_rendering

    prepare_rendering()
    load_labeller(PerceptionSettings())
    print("The vision model is ready, and this machine can render.", file=sys.stderr)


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
