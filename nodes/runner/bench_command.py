"""`tutee bench`."""

from __future__ import annotations

import argparse
import importlib
import json
import sys
from pathlib import Path

from tutee_nodes.runner.flags import ROBOT_HELP, Commands, positive

BENCHMARKS = {
    "tabletop": "tutee_core.bench.tabletop",
    "fetch": "tutee_core.bench.fetch",
    "latency": "tutee_nodes.runner.latency",
    "stop": "tutee_nodes.runner.stopping",
    "soak": "tutee_nodes.runner.soak",
    "faults": "tutee_nodes.runner.faults",
    "crashes": "tutee_nodes.runner.crashes",
    "teaching": "tutee_core.bench.teaching",
    "masks": "tutee_core.bench.bin_masks",
    "vision": "tutee_core.bench.vision",
    "photos": "tutee_core.bench.photos",
    "dialogue": "tutee_core.bench.dialogue",
    "alfworld": "tutee_core.bench.alfworld",
    "skills": "tutee_core.bench.skills",
    "anticipation": "tutee_core.bench.anticipation",
    "household": "tutee_core.bench.household",
    "hazards": "tutee_core.bench.hazards",
    "planner": "tutee_core.bench.planner",
    "routines": "tutee_core.bench.routines",
    "shield": "tutee_core.bench.shield",
    "huric": "tutee_core.bench.huric",
    "offtopic": "tutee_core.bench.offtopic",
    "rules": "tutee_core.bench.rules",
    "parser": "tutee_core.bench.tiers",
    "speech": "tutee_core.bench.speech",
}
_OWN_FLAGS = {
    "goals": "alfworld",
    "demos": "skills",
    "agent": "skills",
    "hard": "tabletop",
    "unbraked": "faults",
}


def add_bench_command(commands: Commands) -> None:
    bench = commands.add_parser("bench", help="run a benchmark")
    bench.set_defaults(command=_bench)
    bench.add_argument("name", choices=BENCHMARKS)
    bench.add_argument(
        "--data", metavar="DIR", type=Path, help="a data set's folder, for benchmarks that read one"
    )
    bench.add_argument(
        "--json", action="store_true", help="end with the figures as one JSON object"
    )
    bench.add_argument("--robot", metavar="NAME", default="panda", help=ROBOT_HELP)
    bench.add_argument(
        "--count", metavar="N", type=positive, help="how many scenes, sentences or stops"
    )
    bench.add_argument("--seed", metavar="N", type=int, default=0, help="for other random scenes")
    bench.add_argument(
        "--goals", choices=("templated", "human"), help="for alfworld: whose wording"
    )
    bench.add_argument("--demos", metavar="FILE", type=Path, help="for skills: what to learn from")
    bench.add_argument("--agent", action="store_true", help="for skills: let a language model play")
    bench.add_argument(
        "--hard", action="store_true", help="for tabletop: crowded groceries and a noisy camera"
    )
    bench.add_argument(
        "--unbraked", action="store_true", help="for faults: lose the executor with no brakes on"
    )


def _bench(options: argparse.Namespace) -> None:
    from tutee_core.bench.data import default_folder
    from tutee_core.errors import InputError

    if options.data and not options.data.is_dir():
        raise InputError(f"the data folder {options.data} does not exist")
    module, count = importlib.import_module(BENCHMARKS[options.name]), filter(None, [options.count])
    given = {flag: value for flag in _OWN_FLAGS if (value := getattr(options, flag))}
    for flag in (flag for flag in given if _OWN_FLAGS[flag] != options.name):
        raise InputError(f"--{flag} is for the {_OWN_FLAGS[flag]} benchmark")
    if hasattr(module, "DATA_SET"):
        figures = module.measure(options.data or default_folder(module.DATA_SET), *count, **given)
    else:
        if options.data:
            print(f"{options.name} makes its own scenes, and ignores --data.", file=sys.stderr)
        figures = module.measure(options.robot, options.seed, *count, **given)
    if options.json:
        print(json.dumps(figures))
    else:
        print("\n".join(f"{name:<23} {value}" for name, value in figures.items()))
