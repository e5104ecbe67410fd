"""Where the shipped configuration, the caches and what the robot learns are kept."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def config_dir() -> Path:
    """The shipped `config` folder: inside the package once installed, beside it in a checkout."""
    installed = _PACKAGE / "config"
    return installed if installed.is_dir() else _PACKAGE.parent / "config"


def shipped_or_file(folder: str, name: str) -> Path:
    """A file of that folder in `config`, by its plain name. Any other name is a path."""
    shipped = config_dir() / folder / f"{name}.yaml"
    return shipped if name.isidentifier() and shipped.is_file() else Path(name)


def cache_dir() -> Path:
    """For what can be made again."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tutee"


def default_home() -> Path:
    """For what the robot learns, unless the user names another folder."""
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "tutee"
