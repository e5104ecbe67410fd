"""A vocabulary for stories in Overcooked-AI."""

from tests.stories import Reply
from tutee_core.rigs.house import HouseRig
from tutee_core.worlds.overcooked.kitchen import Kitchen


class Cook(HouseRig):
    """While it stands still, game time passes only as the story moves `seconds`.

    `look_takes` moves them whenever the kitchen reads its clock, so that a wait can end.
    """

    def __init__(self, folder, scene=""):
        self.seconds, self.look_takes = 0.0, 0.0
        kitchen = Kitchen(str(scene), fast=False, now=self._now)
        super().__init__(kitchen, str(folder), "overcooked")
        self.game = kitchen.game

    def _now(self):
        self.seconds += self.look_takes
        return self.seconds

    def user_says(self, *lines):
        """The reply to the last."""
        return [Reply(self.say(line)) for line in lines][-1]

    @property
    def faces(self):
        """The game's letter for the tile."""
        return self.game.station(self.game.ahead)

    @property
    def holds(self):
        return getattr(self.game.cook.held_object, "name", None)

    @property
    def served(self):
        return [soup.ingredients for soup in self.game.served]
