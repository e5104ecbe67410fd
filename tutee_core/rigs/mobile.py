"""The nodes' logic wired together in one process around an arm on a base, in MuJoCo."""

from __future__ import annotations

from dataclasses import dataclass

from tutee_core.clock import Interrupt
from tutee_core.control.robot import Goal
from tutee_core.dialogue.dialogue import Dialogue
from tutee_core.language.parser import Parser
from tutee_core.memory.store import Store
from tutee_core.mobile.decision import MobileDecision
from tutee_core.mobile.defaults import MOBILE, for_the_robot
from tutee_core.mobile.executor import MobileExecutor
from tutee_core.mobile.perception import MobilePerception
from tutee_core.mobile.sensing import Pose
from tutee_core.motion.kinematics import Kinematics
from tutee_core.perception.labels import Labeller
from tutee_core.rigs.simulated import CAREFREE, SimControllers, SimulatedRig, SteppingClock
from tutee_core.robots.description import simulated_urdf
from tutee_core.robots.profile import load_profile
from tutee_core.settings import DecisionSettings, DialogueSettings, PerceptionSettings
from tutee_core.understanding.tiers import Understanding
from tutee_core.vocabulary import load_vocabulary
from tutee_core.worlds.rooms.carriage import SCAN_PERIOD, Carriage
from tutee_core.worlds.rooms.scene import Rooms
from tutee_core.worlds.rooms.simulator import RoomsSimulator


@dataclass
class _Wheels:
    carriage: Carriage

    def connect(self, interrupt: Interrupt) -> None:
        """It is always there."""

    def send(self, speed: float, turn: float) -> None:
        self.carriage.command(speed, turn)

    def navigate(self, goal: Pose, frame: str) -> Goal | None:
        return None


class MobileRig(SimulatedRig):
    """A test may put a topic in `muted`. The dialogue's waits pass in simulated time."""

    simulator: RoomsSimulator
    perception: MobilePerception
    executor: MobileExecutor
    decision: MobileDecision

    def __init__(self, scene: Rooms, labeller: Labeller, home: str, robot: str = MOBILE) -> None:
        profile = load_profile(robot)
        simulator, urdf = RoomsSimulator(profile, scene), simulated_urdf(profile)
        memory, base = Store(home), simulator.carriage.base
        super().__init__(
            simulator, memory, Understanding(Parser(load_vocabulary(MOBILE), {}), memory)
        )
        self.muted, self._scanned = set[str](), -SCAN_PERIOD
        self.perception = MobilePerception(
            Kinematics(profile, urdf),
            labeller,
            SteppingClock(simulator, self._shoot),
            PerceptionSettings(),
            memory,
            lambda floor: self.executor.map(floor),
            base,
        )
        self.wheels = _Wheels(simulator.carriage)
        self.executor = MobileExecutor(
            Kinematics(profile, urdf),
            base,
            for_the_robot(CAREFREE.model_copy(update={"robot": robot})),
            memory,
            SimControllers(simulator),
            self.wheels,
            lambda words, interrupt: self.decision.observe(words, interrupt),
            SteppingClock(simulator, self.step),
        )
        self.decision = MobileDecision(
            for_the_robot(DecisionSettings(robot=robot)),
            memory,
            lambda request, _: self._look(request),
            self.executor.execute,
            self.executor.believe,
        )
        self.dialogue = Dialogue(
            for_the_robot(DialogueSettings(robot=robot, confirm=False)),
            profile,
            self.decision,
            memory,
            self.executor.interlock.resume,
            self._emit,
            self._show,
            lambda: simulator.time,
            show_progress=self._follow,
        )
        for feed in (self.perception.wheels, self.executor.wheels):
            for link in simulator.carriage.mounts(profile.base_frame):
                feed.frames.add(*link, None)
        self._start()

    def step(self) -> None:
        super().step()
        carriage, feeds = self.simulator.carriage, (self.perception.wheels, self.executor.wheels)
        for feed in feeds if carriage.base.odom not in self.muted else ():
            feed.add_odometry(carriage.odometry)
        if self.simulator.time >= self._scanned + SCAN_PERIOD:
            scan, self._scanned = carriage.scan(), self.simulator.time
            for feed in feeds if carriage.base.scan not in self.muted else ():
                feed.add_scan(scan)
