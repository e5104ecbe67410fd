"""`tutee parse`. Heavy imports wait until it needs them."""

from __future__ import annotations

import argparse
import json
import sys
from dataclasses import asdict
from typing import Any


def add_language_commands(commands: Any, robot_help: str) -> None:
    parse = commands.add_parser("parse", help="print the intent of each input line as JSON")
    parse.set_defaults(command=_parse)
    parse.add_argument("--robot", metavar="NAME", default="panda", help=robot_help)


def _parse(options: argparse.Namespace) -> None:
    from tutee_core.language.parser import Parser
    from tutee_core.messages import Utterance
    from tutee_core.robots.profile import load_profile
    from tutee_core.vocabulary import load_vocabulary

    parser = Parser(load_vocabulary(), load_profile(options.robot).actions)
    for number, line in enumerate(sys.stdin, 1):
        print(json.dumps(asdict(parser.parse(Utterance(number, line.strip())))), flush=True)
