"""The nodes across processes, with cameras and services that misbehave."""

import threading
import time
from array import array

import pytest
from geometry_msgs.msg import TransformStamped
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.task import Future
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from tests.ros.graphs import PATIENCE, eventually
from tests.stories import PANDA, scene
from tutee import action, msg, srv
from tutee_core import tasks
from tutee_core.errors import RequestError
from tutee_core.messages import Outcome, fact
from tutee_core.worlds.camera import RgbdCamera
from tutee_core.worlds.simulator import Simulator
from tutee_nodes.base import LATEST
from tutee_nodes.clients import Action, Service
from tutee_nodes.convert import task_to_ros, time_to_ros, to_ros
from tutee_nodes.graph import SIM_GRAPH, NodeSpec


@pytest.mark.slow_robot
def test_two_robots_in_two_namespaces_do_not_mix(graph):
    left, right = (
        graph(*SIM_GRAPH, namespace=name, simulator={"fast": True}) for name in ("/left", "/right")
    )
    left.reply()
    right.reply()
    before, positions = right.link.truth(), []
    right.node.create_subscription(
        JointState, "joint_states", lambda state: positions.append(state.position[1]), 10
    )

    left.link.tell("pick up the green block")
    assert left.reply().status == "done"
    assert left.link.truth()["held"] == "green"
    assert right.link.truth() == before
    assert right.events.empty()
    assert max(positions) - min(positions) < 0.001
    names = [
        name
        for name, _ in left.node.get_topic_names_and_types()
        + left.node.get_service_names_and_types()
    ]
    assert {name for name in names if not name.startswith(("/left/", "/right/"))} <= {
        "/rosout",
        "/parameter_events",
    }
    assert {"/left/clock", "/left/tf", "/right/joint_states"} <= set(names)


def test_another_program_can_send_a_task_and_cancel_it(graph):
    robot = graph(*SIM_GRAPH)
    robot.reply()
    belief = Service(robot.node, srv.Observe, "observe", PATIENCE)(srv.Observe.Request()).belief
    red = next(thing.id for thing in belief.things if thing.colour == "red")
    perform, events = Action(robot.node, action.Perform, "perform"), []

    loop = msg.Task(nodes=[msg.TaskNode(kind="sequence", children=[0])])
    assert (
        "not a tree"
        in perform.run(action.Perform.Goal(task=loop), events.append, bool, PATIENCE).outcome.reason
    )
    goal = action.Perform.Goal(task=task_to_ros(tasks.goal(fact("holding", red))))
    assert (
        perform.run(goal, events.append, lambda: bool(events), PATIENCE).outcome.status == "stopped"
    )
    assert [event.status for event in events] == ["started", "stopped"]
    assert robot.link.truth()["held"] is None


class Camera:
    """Publishes one rendered frame again and again, as a driver would."""

    def __init__(self, node):
        self.node, self.publishers, profile = node, [], PANDA
        simulator = Simulator(profile, scene({"a": "red block 0.5 0"}))
        camera = RgbdCamera(simulator)
        self.messages = {
            profile.camera.info: CameraInfo(k=camera.optics.intrinsics.ravel().tolist())
        }
        for topic, pixels, encoding in zip(
            (profile.camera.color, profile.camera.depth),
            camera.render(),
            ("rgb8", "16UC1"),
            strict=True,
        ):
            image = Image(
                height=pixels.shape[0],
                width=pixels.shape[1],
                encoding=encoding,
                step=pixels.strides[0],
            )
            image.data = array("B", pixels.tobytes())
            self.messages[topic] = image
        camera.close()
        mount = TransformStamped(
            header=Header(frame_id=profile.base_frame), child_frame_id="camera"
        )
        at, turn = mount.transform.translation, mount.transform.rotation
        at.x, at.y, at.z = map(float, camera.optics.mount.xyz)
        turn.x, turn.y, turn.z, turn.w = camera.optics.mount.xyzw
        node.create_publisher(TFMessage, "tf_static", LATEST).publish(TFMessage(transforms=[mount]))
        state = JointState(
            name=simulator.joint_names, position=simulator.joint_states()[0].tolist()
        )
        self.joints, self.lock = (
            (node.create_publisher(JointState, "joint_states", 5), state),
            threading.Lock(),
        )
        node.create_timer(0.1, self.publish)
        node.executor.wake()

    def offer(self, reliability):
        with self.lock:
            for publisher, _ in self.publishers:
                self.node.destroy_publisher(publisher)
            qos = reliability and QoSProfile(depth=2, reliability=reliability)
            self.publishers = [
                (self.node.create_publisher(type(m), topic, qos), m)
                for topic, m in self.messages.items()
                if qos
            ]

    def publish(self):
        with self.lock:
            header = Header(stamp=time_to_ros(time.time()), frame_id="camera")
            for publisher, message in (*self.publishers, self.joints):
                message.header = header
                publisher.publish(message)


def test_frames_arrive_best_effort_or_reliable_and_silence_names_the_topic(graph):
    robot = graph(NodeSpec("perception"))
    camera, look = Camera(robot.node), Service(robot.node, srv.Look, "look", PATIENCE)
    eventually(look.ready)

    for reliability in (ReliabilityPolicy.BEST_EFFORT, ReliabilityPolicy.RELIABLE):
        camera.offer(reliability)
        assert [thing.colour for thing in look(srv.Look.Request()).sighting.things] == ["red"]
    camera.offer(None)
    with pytest.raises(
        RequestError, match="no new pictures are arriving on camera/camera/color/image_raw"
    ):
        look(srv.Look.Request())


def test_a_stop_acts_while_a_slow_service_call_is_open(graph):
    robot, calls = graph(*(node for node in SIM_GRAPH if node.name != "perception")), []

    async def look(_, response):
        calls.append(answered := Future(executor=robot.node.executor))
        await answered
        response.outcome = to_ros(Outcome())
        return response

    def answer(number, delay):
        eventually(lambda: len(calls) > number)
        time.sleep(delay)
        calls[number].set_result(None)
        robot.node.executor.wake()

    robot.node.create_service(srv.Look, "look", look, callback_group=ReentrantCallbackGroup())
    robot.node.executor.wake()
    answer(0, 0)
    robot.reply()

    robot.link.tell("what do you see?")
    robot.link.tell("pick up the red block")
    answer(1, 2)
    assert robot.reply().status == "done"
    eventually(lambda: len(calls) == 3)
    robot.link.tell("stop")
    assert robot.reply().status == "stopped"
    assert not calls[2].done()

    answer(2, 2)
    assert robot.reply().actions == []
    robot.link.tell("what do you see?")
    answer(3, 0)
    assert robot.reply().status == "done"
