"""A vocabulary for tests that read as stories."""

import math

from tutee_core.bench.tabletop import RELATIONS
from tutee_core.motion.kinematics import Kinematics
from tutee_core.rigs.table import Rig
from tutee_core.rigs.talking import said_in
from tutee_core.robots.description import simulated_urdf
from tutee_core.robots.profile import load_profile
from tutee_core.worlds.edits import apply_edit, is_edit, parse_edit
from tutee_core.worlds.scene import Scene

PANDA = load_profile("panda")


def kinematics(profile=PANDA):
    return Kinematics(profile, simulated_urdf(profile))


def scene(objects):
    described = ((name, *text.split()) for name, text in objects.items())
    return Scene(
        objects=[
            {"name": name, "color": color, "kind": kind, "at": (float(x), float(y))}
            for name, color, kind, x, y in described
        ]
    )


class Reply:
    def __init__(self, events):
        self.text = said_in(events)
        self.results = [event for event in events if event.kind == "result"]
        self.status = self.results[-1].status if self.results else None
        self.code = self.results[-1].name if self.results else None
        self.actions = [
            (e.name, e.status) for e in events if e.kind == "action" and e.status != "started"
        ]
        self.waits_for = events[-1].name if events else None


class Table(Rig):
    def __init__(self, *args, **named):
        super().__init__(*args, **named)
        self.start = self.simulator.truth().centres

    def user_says(self, line):
        if is_edit(line):
            return apply_edit(parse_edit(line), self.simulator)
        return Reply(self.say(line))

    def when(self, condition, *lines):
        """Type these once, in the middle of a request."""

        def step():
            if condition():
                self.on_step = lambda: None
                for line in lines:
                    self.user_says(line)

        self.on_step = step

    def once_moving(self, *lines):
        self.when(lambda: abs(self.simulator.joint_states()[1][:6]).max() > 0.3, *lines)

    @property
    def held(self):
        return self.simulator.truth().held

    def is_(self, name, relation, other):
        centres = self.simulator.truth().centres
        return RELATIONS[relation](
            *(a - b for a, b in zip(centres[name], centres[other], strict=True))
        )

    @property
    def moved(self):
        now = self.simulator.truth().centres
        return {
            name
            for name in now.keys() & self.start
            if math.dist(now[name], self.start[name]) > 0.015
        }
