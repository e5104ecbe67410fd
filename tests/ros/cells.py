"""The real executor node, with stand-ins for everything around it: drivers, a block, and its peers.

The cell keeps the clock, so a busy machine slows the robot's time and trips no deadline.
"""

import math
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from tempfile import TemporaryDirectory

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.qos import qos_profile_system_default
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Float64, String
from std_srvs.srv import Trigger

from tests.ros.graphs import NAMESPACES, PATIENCE, Graph, eventually
from tests.ros.makers import MAKERS
from tests.ros.servers import GRIPPERS, Arm
from tutee import action, msg, srv
from tutee_core.messages import Outcome, Shape, Sighting, Thing, fact
from tutee_core.robots.profile import load_profile
from tutee_core.table.belief import believe
from tutee_nodes.base import HEARTBEAT, LATEST
from tutee_nodes.clients import Action, Service
from tutee_nodes.convert import time_to_ros, to_ros
from tutee_nodes.graph import NodeSpec

TICK = 0.025
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (0.05, 0.015)
"""Of a block 4 cm tall, which is too long to take from any side but one."""


class Drivers:
    """Joint states come in reverse order with NaN velocities, and the gripper's on their own."""

    def __init__(self, node, maker):
        self.node, self.maker, self.time = node, maker, 5.0
        self.arm = Arm(node, maker)
        self.gripper = GRIPPERS[maker.server](node, maker, self._between_fingers)
        self.servers = [self.arm, self.gripper]
        topics = {"joint_states", maker.arm_topic, maker.hand_topic}
        self._states = {topic: node.create_publisher(JointState, topic, 10) for topic in topics}
        self._clock = node.create_publisher(Clock, "clock", 1)
        self._beats = node.create_publisher(msg.Heartbeat, "heartbeat", HEARTBEAT)
        node.create_publisher(String, "robot_description", LATEST).publish(
            String(data=maker.urdf())
        )
        if maker.pendant:
            self._scaling = node.create_publisher(
                Float64, "speed_scaling_state_broadcaster/speed_scaling", qos_profile_system_default
            )
            self.running = node.create_publisher(
                Bool, "io_and_status_controller/robot_program_running", LATEST
            )
            self.running.publish(Bool(data=True))
        Drivers.reset(self)
        self._timer = node.create_timer(TICK, self._tick)
        node.executor.wake()

    def reset(self):
        for server in self.servers:
            server.reset()
        self.block, self._grasp, self.slippery = np.array([0.5, 0.1, 0.02]), None, False
        self.pace, self.hurry = 0.5, True
        """Robot seconds in a wall second, unless it hurries through a motion."""
        self.silent, self.stamps_ahead, self.beating, self.problem = False, 0.0, True, ""

    def _between_fingers(self):
        if self._grasp is not None:
            return self.gripper.gap
        at, along, across = self.maker.pads(self.arm.positions)
        if self.slippery or np.linalg.norm(at - self.block) > 0.012 or along[2] > -0.99:
            return 0.0
        return np.ptp(CORNERS @ across[:2])

    def _tick(self):
        step = TICK * self.pace
        if self.arm.handle and self.hurry and self.arm.scale:
            step = min(self.arm.times[-1] / self.arm.scale / 8, 2.0)
        if not step:
            return
        self.time += step
        self._clock.publish(Clock(clock=time_to_ros(self.time)))
        self.arm.step(step)
        at = self.maker.pads(self.arm.positions)[0]
        if self._grasp is not None:
            self.block = at + self._grasp
        for server in self.servers[1:]:
            server.step(step)
        self._grasp = self.block - at if self.gripper.pressing else None
        if not self.silent:
            self._publish_joints()
        if self.beating:
            self._beats.publish(msg.Heartbeat(node="perception", problem=self.problem))
        if self.maker.pendant:
            self._scaling.publish(Float64(data=100.0 * self.arm.scale))

    def _publish_joints(self):
        maker = self.maker
        arm = dict(zip(self.arm.names[::-1], self.arm.measured[::-1].tolist(), strict=True))
        hand = {maker.hand.joint: float(self.gripper.position)}
        messages = [(maker.arm_topic, arm)]
        if maker.server != "xarm" or self.gripper.handle:
            messages.append((maker.hand_topic, hand))
        if maker.server == "xarm":
            messages.append(("joint_states", arm | hand))
        if maker.server == "franka":  # Its MoveIt launch relays a gripper topic that nobody has.
            messages.append(("joint_states", arm | dict.fromkeys(hand, 0.0)))
        for topic, joints in messages:
            state = JointState(name=list(joints), position=list(joints.values()))
            state.velocity = [math.nan] * len(joints)
            state.header.stamp = time_to_ros(self.time + self.stamps_ahead)
            self._states[topic].publish(state)


class Cell(Drivers):
    def __init__(self, node, maker, profile):
        self._profile, self._pool, self.status = profile, ThreadPoolExecutor(2), None
        self._beliefs = node.create_publisher(msg.Belief, "belief", LATEST)
        self._execute = Action(node, action.Execute, "execute")
        self._stop, self._resume = (Service(node, Trigger, n, PATIENCE) for n in ("stop", "resume"))
        node.create_service(srv.Observe, "observe", self._observe)
        node.create_subscription(DiagnosticArray, "diagnostics", self._on_diagnostics, 10)
        super().__init__(node, maker)

    def start(self, *step):
        """Send an action, and return the future of its result."""
        eventually(lambda: self._execute.ready() and self._beliefs.get_subscription_count())
        self._beliefs.publish(belief := self._belief())
        goal, self.events = action.Execute.Goal(step=to_ros(fact(*step)), belief=belief.version), []
        return self._pool.submit(self._execute.run, goal, self.events.append, bool, PATIENCE)

    def do(self, *step):
        return self.start(*step).result()

    def set_off(self, *step):
        """Like `start`, but return with the arm under way. It goes on at `pace`."""
        self.hurry = False
        result = self.start(*step)
        eventually(lambda: (self.arm.handle and self.arm.elapsed > 0.1) or result.done())
        assert not result.done(), result.result()
        return result

    def stop(self):
        return self._stop(Trigger.Request())

    def resume(self):
        return self._resume(Trigger.Request())

    def reports(self, words):
        """Wait until `diagnostics` says so from now on, and return that status."""
        self.status = None
        return eventually(lambda: (now := self.status) and words in now.message and now)

    def let_pass(self, seconds):
        until = self.time + seconds
        eventually(lambda: self.time > until)

    def reset(self):
        """Leave it as it was found, for the next test."""
        super().reset()
        self.gripper.gap = 0.0  # The executor forgets what it held on seeing the fingers closed.
        self.gripper.target = 0.0
        self.let_pass(0.1)
        eventually(lambda: self.resume().success and self._is_at_ease())

    def _is_at_ease(self):
        probe = self.do("look", "nowhere")  # It passes the guard, and moves nothing.
        return (probe.outcome.code, probe.held) == ("invalid", "")

    def _belief(self):
        if not self.gripper.pressing:  # What is held is believed to be where it stood.
            self._stood = self.block.tolist()
        x, y, z = self._stood
        outline = tuple((CORNERS + np.array([x, y])).ravel().tolist())
        block = Thing("o1", "block", "red", Shape(outline, outline, z - 0.02, z + 0.02, z + 0.02))
        sighting = Sighting(self.time, (block,), 0.0, self.gripper.gap)
        held = "o1" if self.gripper.pressing else ""
        return to_ros(believe(sighting, held, time.time_ns(), self._profile))

    def _observe(self, _, response):
        response.outcome, response.belief = to_ros(Outcome()), self._belief()
        return response

    def _on_diagnostics(self, report):
        if report.status[0].name == "tutee: motion":
            (self.status,) = report.status


@contextmanager
def running_cell(maker, prepare=bool, watched=False, **parameters):
    """The executor runs with that maker's shipped profile, unless `robot` names another.

    A parameter given as None keeps the node's default.
    `prepare` gets the node before the executor can have started, as that needs the description.
    """
    usual = {"robot": maker, "use_sim_time": True, "speed": 1.0, "confirm": False, "silence": 2.0}
    parameters = {name: value for name, value in (usual | parameters).items() if value is not None}
    nodes = [NodeSpec("executor"), NodeSpec("memory")]
    nodes += [NodeSpec("watchdog", defaults={"robot": maker, "silence": 60.0})] * watched
    with (
        TemporaryDirectory() as home,
        closing(
            Graph(nodes, next(NAMESPACES), {"executor": parameters, "memory": {"home": home}})
        ) as graph,
    ):
        prepare(graph.node)
        cell = Cell(graph.node, MAKERS[maker], load_profile(parameters["robot"]))
        cell.processes = graph.processes
        eventually(lambda: graph.processes.ended() or _has_heard(cell.status))
        yield cell


def _has_heard(status):
    return status and status.values[0].value not in ("stale", "clock")
