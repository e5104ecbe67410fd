"""MuJoCo, imported once a way to render has been chosen: it reads that choice as it loads."""

from tutee_core.worlds.graphics import prepare_rendering

prepare_rendering()

import mujoco  # noqa: E402

__all__ = ["mujoco"]
