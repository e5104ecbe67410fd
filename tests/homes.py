"""A vocabulary for stories in the simulated apartment."""

from tests.stories import Reply
from tutee_core.rigs.house import HouseRig
from tutee_core.worlds.edits import is_edit, parse_edit
from tutee_core.worlds.home.layout import load_layout
from tutee_core.worlds.home.simulator import Home

MINUTE = 60 * 10**9
MORNING = 1_767_250_000 * 10**9


class Flat(HouseRig):
    """Calm, unless the story disturbs it. Its clocks move only when told to."""

    def __init__(self, folder, scene="", slips=0.0, day=0, **parameters):
        layout = load_layout(str(scene))
        layout.slips, layout.meddling = slips, 0.0
        self.seconds, self.time_ns = 0.0, MORNING + day * 1440 * MINUTE
        clocks = {"now": lambda: self.seconds, "wall": lambda: self.time_ns}
        super().__init__(Home(layout), str(folder), **clocks, **parameters)

    def user_says(self, line):
        if is_edit(line):
            return self.world.edit(parse_edit(line))
        self.time_ns += 2 * MINUTE
        return Reply(self.say(line))

    def user_waits(self, seconds):
        start, self.seconds = len(self.events), self.seconds + seconds
        self.dialogue.tick()
        return Reply(self.events[start:])

    def place_of(self, name):
        return self.world.entities[name].place

    def is_(self, name, trait):
        return trait in self.world.entities[name].traits
