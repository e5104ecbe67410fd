"""The nodes' logic wired together in one process around an arm at a table."""

from __future__ import annotations

from tutee_core.control.executor import Executor
from tutee_core.dialogue.dialogue import Dialogue
from tutee_core.language.parser import Parser
from tutee_core.llm.client import LanguageModel
from tutee_core.memory.store import Store
from tutee_core.motion.kinematics import Kinematics
from tutee_core.motion.routes import Router
from tutee_core.perception.labels import Labeller
from tutee_core.perception.perception import Perception
from tutee_core.perception.segmentation import segment
from tutee_core.perception.tracking import Split
from tutee_core.rigs.simulated import CAREFREE, SimControllers, SimulatedRig, SteppingClock
from tutee_core.robots.description import simulated_urdf
from tutee_core.robots.profile import load_profile
from tutee_core.settings import (
    DecisionSettings,
    DialogueSettings,
    ExecutorSettings,
    PerceptionSettings,
)
from tutee_core.table.decision import TableDecision
from tutee_core.understanding.reader import Reader
from tutee_core.understanding.tiers import Understanding
from tutee_core.vocabulary import load_vocabulary
from tutee_core.worlds.scene import Scene
from tutee_core.worlds.simulator import Simulator


class Rig(SimulatedRig):
    executor: Executor
    decision: TableDecision

    def __init__(
        self,
        scene: Scene,
        labeller: Labeller,
        home: str,
        settings: ExecutorSettings = CAREFREE,
        router: Router | None = None,
        model: LanguageModel | None = None,
        split: Split = segment,
    ) -> None:
        profile = load_profile(settings.robot)
        urdf = simulated_urdf(profile)
        simulator, memory, vocabulary = Simulator(profile, scene), Store(home), load_vocabulary()
        reader = Reader(model, vocabulary, profile) if model else None
        parser = Understanding(Parser(vocabulary, profile.actions), memory, reader)
        super().__init__(simulator, memory, parser)
        self.controllers = SimControllers(simulator)
        memory.erase_unnamed_views()
        self.perception = Perception(
            Kinematics(profile, urdf),
            labeller,
            SteppingClock(simulator, self._shoot),
            PerceptionSettings(),
            self.memory.read_views,
            split,
        )
        self.executor = Executor(
            Kinematics(profile, urdf),
            settings,
            self.memory,
            self.controllers,
            lambda words, interrupt: self.decision.observe(words, interrupt),
            SteppingClock(simulator, self.step),
            router,
        )
        self.decision = TableDecision(
            profile,
            DecisionSettings(hazards=settings.hazards, threshold=settings.threshold),
            self.memory,
            lambda request, _: self._look(request),
            self.executor.execute,
            self.executor.believe,
        )
        self.dialogue = Dialogue(
            DialogueSettings(
                confirm=settings.confirm, hazards=settings.hazards, threshold=settings.threshold
            ),
            profile,
            self.decision,
            self.memory,
            self.executor.interlock.resume,
            self._emit,
            self._show,
            portray=self.perception.portray,
            show_progress=self._follow,
        )
        self._start()
