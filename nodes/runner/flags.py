"""What the subcommands share."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
ROBOT_HELP = "a shipped profile (panda, fr3, ur5e, xarm, gen3, so101, mobile) or a profile's file"
MODEL_FLAGS = {
    "model": "the SigLIP or CLIP model",
    "detector": "the detector",
    "masks": "the mask model",
}


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above zero")
    return int(text)


def add_model_flags(command: argparse.ArgumentParser) -> None:
    for flag, what in MODEL_FLAGS.items():
        command.add_argument(f"--{flag}", metavar="NAME", help=f"{what}, if not the default")
    command.add_argument(
        "--params", metavar="FILE", type=Path, help="a ROS parameter file that names the models"
    )


def named_models(options: argparse.Namespace) -> dict[str, object]:
    """Perception's parameters, as far as they were given."""
    from tutee_core.settings import read_parameter_file

    given = read_parameter_file(options.params, shared=True)["perception"] if options.params else {}
    return given | {flag: name for flag in MODEL_FLAGS if (name := getattr(options, flag))}


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)
