"""The `/sim` lines of a scene with rooms."""

from __future__ import annotations

import math

from tutee_core import geometry
from tutee_core.messages import YOU
from tutee_core.mobile.sensing import Pose
from tutee_core.worlds.edits import SimEdit, apply_edit
from tutee_core.worlds.rooms.carriage import Carriage
from tutee_core.worlds.rooms.scene import Item
from tutee_core.worlds.simulation import Simulation


def edit_rooms(edit: SimEdit, simulator: Simulation, carriage: Carriage) -> None:
    """As at a table, in the scene's coordinates. The person takes their tray along."""
    if edit.operation in ("move", "add") and not edit.value:
        carriage.require_inside((edit.x, edit.y))
    if (edit.operation, edit.name, edit.value) != ("move", YOU, ""):
        apply_edit(edit, simulator, Item)
        return
    centres = simulator.truth().centres
    before, after = carriage.walk((edit.x, edit.y))
    old, new = (Pose(*one.at, math.radians(one.yaw)) for one in (before, after))
    carried = [
        item.model_copy(update={"at": tuple(new.outward(old.inward(centres[item.name][:2])))})
        for item in simulator.objects
        if geometry.depth_inside(centres[item.name][:2], before.tray.outline) > 0
    ]
    simulator.refurnish(carried)
