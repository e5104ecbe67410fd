"""A vocabulary for stories of an arm on a base."""

import math

from tests.stories import Reply, Table
from tutee_core.rigs.mobile import MobileRig
from tutee_core.worlds.edits import is_edit, parse_edit
from tutee_core.worlds.rooms.edits import edit_rooms
from tutee_core.worlds.rooms.scene import load_rooms

SHIPPED = load_rooms("", 0.33)
WALL = 4.2
"""The x of the wall between its two rooms. The robot starts in the one at lower x."""


class Rover(MobileRig):
    when = Table.when

    def user_says(self, line):
        if is_edit(line):
            return edit_rooms(parse_edit(line), self.simulator, self.simulator.carriage)
        return Reply(self.say(line))

    def obeys(self, *lines):
        for line in lines:
            reply = self.user_says(line)
            assert reply is None or reply.status in ("done", None), reply.text
        return reply

    def user_waits(self, seconds):
        start, until = len(self.events), self.simulator.time + seconds
        while self.simulator.time < until:
            self.step()
        self.dialogue.tick()
        return Reply(self.events[start:])

    @property
    def pose(self):
        return self.simulator.carriage.pose

    @property
    def speed(self):
        return self.simulator.carriage.odometry.speed

    @property
    def collisions(self):
        return self.simulator.truth().collisions

    def is_on_the_tray(self, name):
        truth = self.simulator.truth()
        return not truth.held and math.dist(truth.centres[name], truth.centres["you"]) < 0.2
