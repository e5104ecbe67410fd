"""`tutee look`: finds named things in a photo, and draws them."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from tutee_nodes.runner.flags import Commands, add_model_flags, named_models


def add_look_command(commands: Commands) -> None:
    look = commands.add_parser("look", help="find things in a photo, and draw them")
    look.set_defaults(command=_look)
    look.add_argument("image", metavar="IMAGE", type=Path)
    look.add_argument("phrases", metavar="PHRASE", nargs="+", help='such as "a red mug"')
    look.add_argument(
        "--out",
        metavar="FILE",
        type=Path,
        help="the drawing (default: IMAGE's name, as -look.png here)",
    )
    look.add_argument("--json", action="store_true", help="write the answers as JSON")
    add_model_flags(look)


def _look(options: argparse.Namespace) -> None:
    from tutee_core.perception.photos.looking import look
    from tutee_core.settings import PerceptionSettings

    out = options.out or Path(f"{options.image.stem}-look.png")
    settings = PerceptionSettings.model_validate(named_models(options))
    answers = look(options.image.expanduser(), options.phrases, out.expanduser(), settings)
    if options.json:
        print(json.dumps({"drawing": str(out), "answers": [one.as_data() for one in answers]}))
    else:
        print(*answers, f"Drawn in {out}.", sep="\n")
