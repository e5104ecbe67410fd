"""The executor node's logic for an arm: the guard, and behind it the motions."""

from __future__ import annotations

from collections.abc import Callable

from tutee_core.clock import Clock, Interrupt
from tutee_core.control.guard import Guard
from tutee_core.control.manipulation import Job, Manipulation, find
from tutee_core.control.robot import Controllers, Robot
from tutee_core.memory.protocol import Memory
from tutee_core.messages import Belief, ExecuteGoal, ExecuteResult, Outcome, Report, Words
from tutee_core.motion.joints import JointFeed
from tutee_core.motion.kinematics import Kinematics
from tutee_core.motion.routes import BuiltinRouter, Router
from tutee_core.settings import ExecutorSettings

Observe = Callable[[Words, Interrupt], Belief]


class ArmGuard(Guard):
    """Feed `joints` from any thread."""

    joints: JointFeed
    _hands: Manipulation

    def held(self) -> str:
        """The id of what is in the hand, if anything is."""
        hold = self._hands.in_hand()
        return hold.id if hold else ""

    def _run(self, goal: ExecuteGoal, report: Report, interrupt: Interrupt) -> Outcome:
        self._hands.begin(goal.utterance)
        return super()._run(goal, report, interrupt)

    def _require_ready(self) -> None:
        self.joints.require_fresh(self._settings.silence)
        super()._require_ready()

    def _result(self, outcome: Outcome) -> ExecuteResult:
        hold = self._hands.hold
        return ExecuteResult(outcome, hold.id if hold else "", self._hands.placed_at)


class Executor(ArmGuard):
    def __init__(
        self,
        kinematics: Kinematics,
        settings: ExecutorSettings,
        memory: Memory,
        controllers: Controllers,
        observe: Observe,
        clock: Clock,
        router: Router | None = None,
    ) -> None:
        self._profile, self._observe = kinematics.profile, observe
        super().__init__(
            self._profile.domain, settings, memory, clock, Belief(table=self._profile.assumed_table)
        )
        self.joints = JointFeed(self._profile, clock, kinematics.endless)
        self._robot = Robot(kinematics, controllers, self.joints, self.interlock, clock)
        self._hands = Manipulation(
            kinematics, self._robot, router or BuiltinRouter(kinematics), settings.speed
        )

    def _do(
        self, goal: ExecuteGoal, belief: Belief, interrupt: Interrupt, starting: Callable[[], None]
    ) -> None:
        def look() -> Belief:  # A camera on the wrist is blind so near.
            return belief if self._profile.camera.views else self._observe(Words(), interrupt)

        step = goal.step
        if primitive := self._profile.actions.get(step.name):
            fields = primitive.fields([find(belief, thing) for thing in step.args])
            starting()
            self._robot.call(step.name, fields, primitive.timeout, interrupt)
        else:
            self._hands.run(step, Job(belief, look, interrupt, starting, goal.near))
