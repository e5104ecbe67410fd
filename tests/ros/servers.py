"""Stand-ins for a trajectory controller and for the makers' gripper servers.

They run on the node's spinning thread, and move when `step` is called. Tests set their attributes.
"""

import math

import numpy as np
from control_msgs.action import FollowJointTrajectory, GripperCommand, ParallelGripperCommand
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from tutee_nodes.convert import seconds


class Server:
    """One goal at a time. It stays open until `end` is called, or a cancel is heeded."""

    def __init__(self, node, kind, name):
        self.node, self.kind = node, kind
        self.reset()
        self._server = ActionServer(
            node,
            kind,
            name,
            self._execute,
            callback_group=ReentrantCallbackGroup(),
            goal_callback=self._vet,
            cancel_callback=self._cancel,
        )

    def reset(self):
        self.goals, self.refusals, self.cancels = [], [], 0
        self.handle, self.deaf = None, False

    def fault(self, goal):
        """Why it is rejected, if it is."""

    def begin(self, goal):
        """It has been accepted."""

    def step(self, _):
        if self.handle and self.handle.is_cancel_requested and not self.deaf:
            self.end("canceled")

    def end(self, how, **result):
        if how != "never" and self.handle:
            self.handle = None
            self._ended.set_result((how, self.kind.Result(**result)))
            self.node.executor.wake()

    def _vet(self, goal):
        if fault := self.fault(goal):
            self.refusals.append(fault)
        return GoalResponse.REJECT if fault else GoalResponse.ACCEPT

    def _cancel(self, _):
        self.cancels += 1
        return CancelResponse.ACCEPT

    async def _execute(self, handle):
        self.end("abort")
        self._ended = ended = Future(executor=self.node.executor)
        self.handle = handle
        self.begin(handle.request)
        self.goals.append(handle.request)
        how, result = await ended
        getattr(handle, how)()
        return result


class Arm(Server):
    """ros2_control's joint trajectory controller. It also rejects what would fault the arm."""

    TRAILS = 0.15
    """Seconds by which the joints follow their commands, as far as the path tolerance goes."""

    def __init__(self, node, maker):
        self.joints, self.names = maker.joints, [joint.name for joint in maker.joints]
        self._endless = np.array([joint.high == math.inf for joint in self.joints])
        super().__init__(node, FollowJointTrajectory, maker.controller)

    def reset(self):
        super().reset()
        self.positions = np.array([joint.start for joint in self.joints], dtype=float)
        self.ends, self.short, self.scale, self.elapsed = "succeed", 0.0, 1.0, 0.0

    @property
    def measured(self):
        return self.positions - math.tau * np.round(self.positions / math.tau) * self._endless

    def fault(self, goal):
        path = goal.trajectory
        if len(path.joint_names) != len(self.names):
            return "partial joints"
        if set(path.joint_names) != set(self.names):
            return "unknown joint"
        if not path.points or any(len(p.positions) != len(self.names) for p in path.points):
            return "missing positions"
        if any(abs(speed) > 1.2e-7 for speed in path.points[-1].velocities):
            return "final velocity"
        if seconds(path.header.stamp):
            return "start time"
        times, rows = self._course(path)
        if (np.diff(times) <= 0).any():
            return "times"
        low, high, speed = np.array([(j.low, j.high, j.speed) for j in self.joints]).T
        if (rows < low).any() or (rows > high).any():
            return "range"
        return "speed" if (_speeds(times, rows) > speed).any() else None

    def begin(self, goal):
        (self.times, self._rows), self.elapsed = self._course(goal.trajectory), 0.0
        allowed = {limit.name: limit.position for limit in goal.path_tolerance}
        for name, speed in zip(self.names, _speeds(self.times, self._rows), strict=True):
            if 0 < allowed.get(name, 0) < speed * self.TRAILS:
                self.end("abort", error_string=f"{name} left its path")

    def step(self, seconds):
        super().step(seconds)
        if self.handle:
            self.elapsed += seconds * self.scale
            at = np.array([np.interp(self.elapsed, self.times, row) for row in self._rows.T])
            if done := self.elapsed >= self.times[-1]:
                at[3] += self.short
            self.positions = at
            if done:
                self.end(self.ends, error_string="overheated" * (self.ends == "abort"))

    def _course(self, path):
        """From where it is. A continuous joint takes the short way to the first point."""
        order = [path.joint_names.index(name) for name in self.names]
        rows = np.array([point.positions for point in path.points])[:, order]
        turns = np.round((rows[0] - self.positions) / math.tau) * self._endless
        times = [0, *(seconds(point.time_from_start) for point in path.points)]
        return np.array(times), np.vstack([self.positions + math.tau * turns, rows])


def _speeds(times, rows):
    return (np.abs(np.diff(rows, axis=0)).T / np.diff(times)).max(axis=1)


class Gripper(Server):
    """The stock `GripperCommand` controller, which aborts at a stall and keeps pressing."""

    KIND, STALL, SPEED = GripperCommand, "abort", 0.4

    def __init__(self, node, maker, between):
        """`between()` is the width of what stands between the fingers."""
        self.hand, self._between = maker.hand, between
        super().__init__(node, self.KIND, maker.gripper)

    def reset(self):
        super().reset()
        self.gap = self.target = self.hand.stroke
        self.pressing, self.closing_ends = False, None

    @property
    def position(self):
        hand = self.hand
        return hand.closed + (hand.open - hand.closed) * self.gap / hand.stroke

    def wanted(self, goal):
        hand, position = self.hand, np.ravel(goal.command.position)[0]
        return float(hand.stroke * (position - hand.closed) / (hand.open - hand.closed))

    def begin(self, goal):
        self.target = min(max(self.wanted(goal), 0.0), self.hand.stroke)

    def step(self, seconds):
        super().step(seconds)
        if self.target == self.gap and not self.handle:
            return
        stop = max(self.target, min(self._between(), self.gap))
        reach = self.SPEED * seconds
        self.gap = min(max(stop, self.gap - reach), self.gap + reach)
        self.pressing = self.gap == stop > self.target
        if self.gap == stop and self.handle:
            self.stopped()

    def stopped(self):
        usual = self.STALL if self.pressing else "succeed"
        self.end((self.target == 0 and self.closing_ends) or usual)


class Parallel(Gripper):
    """The stock `ParallelGripperCommand` controller, with stalling allowed."""

    KIND, STALL = ParallelGripperCommand, "succeed"

    def fault(self, goal):
        return "one position" if len(goal.command.position) != 1 else None


class Robotiq(Parallel):
    """Its stall timeout is so short that it answers before the serial link has done its work."""

    _delay = 0.0

    def begin(self, goal):
        super().begin(goal)
        self._delay = 0.3
        self.end("succeed")

    def step(self, seconds):
        self._delay -= seconds
        if self._delay <= 0:
            super().step(seconds)


class XArm(Gripper):
    STALL = "succeed"


class Franka(Gripper):
    """Any narrowing is a grasp. It closes until it meets something, and lets go again unless that
    was within 5 mm of the goal."""

    WIDEST = 0.0798

    def reset(self):
        super().reset()
        self.gap = self.target = self.WIDEST

    def begin(self, goal):
        self._width = self.wanted(goal)
        if not 0 <= self._width <= self.WIDEST:
            self.refusals.append("width")
            self.end("abort")
        else:
            self.target = self._width if self._width >= self.gap else 0.0

    def stopped(self):
        if failed := abs(self.gap - self._width) > 0.005:
            self.target, self.pressing = self.gap, False
        self.end("abort" if failed else "succeed")


GRIPPERS = {kind.__name__.lower(): kind for kind in (Parallel, Robotiq, XArm, Franka)}
GRIPPERS["stock"] = Gripper
