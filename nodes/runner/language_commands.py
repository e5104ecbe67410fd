"""`tutee parse` and `tutee llm serve`. Heavy imports wait until they need them."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import asdict
from pathlib import Path

from tutee_nodes.runner.flags import ROBOT_HELP, Commands

LOCAL_MODEL, LOCAL_PORT = "HuggingFaceTB/SmolLM2-1.7B-Instruct", 8642


def add_language_commands(commands: Commands) -> None:
    parse = commands.add_parser("parse", help="print the intent of each input line as JSON")
    parse.set_defaults(command=_parse)
    parse.add_argument("--robot", metavar="NAME", help=ROBOT_HELP)
    parse.add_argument("--params", metavar="FILE", type=Path, help="a ROS parameter file")
    parse.add_argument("--home", metavar="DIR", help="use what the robot has learned there")

    llm = commands.add_parser("llm", help="run a language model on this machine")
    serve = llm.add_subparsers(required=True, metavar="COMMAND").add_parser(
        "serve", help="serve an open model on loopback, and print what to export"
    )
    serve.set_defaults(command=_serve)
    serve.add_argument(
        "--model",
        metavar="NAME",
        default=LOCAL_MODEL,
        help="a Hugging Face name, a model's folder or a GGUF file (default: %(default)s)",
    )
    serve.add_argument(
        "--port", metavar="N", type=_port, default=LOCAL_PORT, help="(default: %(default)s)"
    )


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 65_536:
        raise argparse.ArgumentTypeError(f"'{text}' is not a port from 1 to 65535")
    return int(text)


def _serve(options: argparse.Namespace) -> None:
    from tutee_core.errors import InputError
    from tutee_core.llm.serve import serve

    if not options.model.strip():
        raise InputError("--model needs a name, a folder or a GGUF file")
    serve(options.model, options.port)


def _parse(options: argparse.Namespace) -> None:
    from tutee_core.errors import InputError
    from tutee_core.memory.store import Store
    from tutee_core.messages import Utterance
    from tutee_core.settings import IntakeSettings, ParserSettings, read_parameter_file
    from tutee_core.understanding.tiers import load_understanding

    given = read_parameter_file(options.params) if options.params else {}
    robot = {"robot": options.robot} if options.robot else {}
    settings = ParserSettings.model_validate(given.get("parser", {}) | robot)
    limit = IntakeSettings.model_validate(given.get("intake", {})).max_length
    if options.home and not Path(options.home).expanduser().is_dir():
        raise InputError(f"the home folder {options.home} does not exist")
    with ExitStack() as stack:
        memory = stack.enter_context(closing(Store(options.home))) if options.home else None
        understanding = load_understanding(settings, memory)
        understanding.warm()
        for number, line in enumerate(_lines(), 1):
            heard = Utterance(number, line[:limit], truncated=len(line) > limit)
            print(json.dumps(asdict(understanding.parse(heard))), flush=True)


def _lines() -> Iterator[str]:
    """Every line gets an intent, whatever its bytes are."""
    for line in sys.stdin.buffer if sys.stdin else ():
        yield line.decode("utf-8-sig", "replace").strip()
