"""The nodes' logic wired together in one process around a world without physics."""

from __future__ import annotations

import time
from collections.abc import Callable

from tutee_core.clock import PollingClock
from tutee_core.dialogue.dialogue import Dialogue
from tutee_core.house.decision import HouseDecision
from tutee_core.house.world import World, WorldExecutor
from tutee_core.language.parser import Parser
from tutee_core.memory.store import Store
from tutee_core.rigs.talking import Talking
from tutee_core.robots.profile import load_profile
from tutee_core.rules.hazards import NONE
from tutee_core.settings import DecisionSettings, DialogueSettings, ExecutorSettings
from tutee_core.understanding.tiers import Understanding
from tutee_core.vocabulary import load_vocabulary

LONG_PLAN = 60
"""As the graph has it, since going somewhere takes steps too."""


class HouseRig(Talking):
    """`name` is the shipped description's and vocabulary's. `changes` are dialogue's parameters."""

    def __init__(
        self,
        world: World,
        home: str,
        name: str = "home",
        now: Callable[[], float] = time.monotonic,
        wall: Callable[[], int] = time.time_ns,
        domain: str = "",
        hazards: str = "",
        **changes: object,
    ) -> None:
        self.world, self.memory, names = world, Store(home), {"domain": name, "vocabulary": name}
        names |= {"domain": domain or name, "hazards": hazards or ("" if name == "home" else NONE)}
        super().__init__(Understanding(Parser(load_vocabulary(name), {}), self.memory))
        self.executor = WorldExecutor(
            ExecutorSettings.model_validate({**names, "confirm": False}),
            self.memory,
            world.act,
            PollingClock(time.time),
        )
        self.decision = HouseDecision(
            DecisionSettings.model_validate(names),
            self.memory,
            lambda *_: world.sense(),
            self.executor.execute,
            self.executor.believe,
        )
        self.dialogue = Dialogue(
            DialogueSettings.model_validate(
                {**names, "long_plan": LONG_PLAN, "confirm": False, **changes}
            ),
            load_profile("panda"),
            self.decision,
            self.memory,
            self.executor.interlock.resume,
            self._emit,
            self._show,
            now,
            wall,
            show_progress=self._follow,
        )
        self.dialogue.greet()

    def close(self) -> None:
        self.memory.close()
