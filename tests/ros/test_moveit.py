"""`motion: moveit`, against the stand-in in move_group.py."""

import sys
import threading
import time
from contextlib import closing

import numpy as np
import pytest
from moveit_msgs import msg
from sensor_msgs.msg import JointState

from tests.ros.graphs import PATIENCE, eventually
from tests.ros.move_group import Error, MoveGroup, with_a_twist
from tests.stories import PANDA, Table, kinematics, scene
from tutee_core.clock import Halts, never
from tutee_core.errors import InputError, RequestError
from tutee_core.messages import Shape, Thing
from tutee_core.motion.collision import Collisions, Surroundings
from tutee_core.motion.paths import Paths
from tutee_core.rigs.simulated import CAREFREE
from tutee_core.robots.description import simulated_urdf
from tutee_core.robots.profile import MoveIt, load_profile
from tutee_nodes import clients, moveit_scene
from tutee_nodes.executor import moveit_router
from tutee_nodes.graph import SIM_GRAPH

OURS = "tutee:panda_arm:"
SQUARE = (0.485, -0.015, 0.515, -0.015, 0.515, 0.015, 0.485, 0.015)
BLOCK = Thing("o1", "block", "red", Shape(SQUARE, SQUARE, 0, 0.04, 0.04))
LOAD = (np.array(list(np.ndindex(2, 2, 2))) - 0.5) * (0.03, 0.07, 0.04)


@pytest.fixture
def node(graph, monkeypatch):
    """Only a test that is about a deadline should meet one, however busy the machine is."""
    monkeypatch.setattr(clients, "DISCOVERY", PATIENCE)
    monkeypatch.setattr(moveit_scene, "PATIENCE", PATIENCE)
    return graph().node


class Arm:
    """The part of the executor that asks for paths and checks them."""

    def __init__(self, node, profile=PANDA):
        self.kinematics = kinematics(profile)
        self.router, self.collisions = (
            moveit_router(node, self.kinematics),
            Collisions(self.kinematics),
        )
        self.paths = Paths(self.kinematics, self.collisions, self.router, 1.0)
        self.home, self.over = self.kinematics.home, self.paths.reach(np.array([0.5, 0.2, 0.25]), 0)
        node.executor.wake()

    def sweep(self, things=(), load=None, interrupt=never):
        self.collisions.update(Surroundings(things, 0.0, load))
        return self.paths.sweep(self.home, self.over, 0.06, interrupt)


def distance(joints, path):
    return np.abs(np.array(path) - joints).max(axis=1).min()


@pytest.mark.slow_robot
def test_the_whole_robot_picks_and_places_along_moveits_paths(graph, robot_file):
    profile = robot_file("extends: panda\nmotion: moveit\nmoveit: {namespace: cell}")
    robot = graph(*SIM_GRAPH, executor={"robot": profile}, simulator={"fast": True})
    moveit, visited = MoveGroup(robot.node, PANDA, "cell/"), []
    moveit.add_box("wall", "panda_link0", (-0.8, 0, 0.5), (0.1, 2, 1))

    def note(state):
        visited.append([state.position[state.name.index(joint)] for joint in PANDA.joints])

    robot.reply()
    robot.node.create_subscription(JointState, "joint_states", note, 5000)
    robot.node.executor.wake()
    eventually(lambda: visited)
    before = robot.link.truth()["objects"]
    robot.link.tell("put the red block in the bowl")
    assert robot.reply().status == "done"
    after = robot.link.truth()["objects"]
    assert np.linalg.norm(np.subtract(after["red"], after["bowl"])[:2]) < 0.05

    world, attached = moveit.scenes[0]
    seen = [item.primitive_poses[0].position for name, item in world.items() if f"{OURS}o" in name]
    assert (len(seen), attached) == (4, {})
    for x, y, _ in before.values():
        assert min(np.hypot(at.x - x, at.y - y) for at in seen) < 0.01
    assert [bool(attached) for _, attached in moveit.scenes] == [False, True, True, False]
    assert len(moveit.scenes[1][0]) == len(world) - 1
    for path in moveit.paths:
        corner = with_a_twist(path[0], path[-1])[1]
        assert distance(corner, visited) < 0.1 < distance(corner, np.linspace(path[0], path[-1]))

    (executor := robot.processes.children.pop("executor")).terminate()
    assert executor.wait(PATIENCE) == 0
    assert (set(moveit.world), moveit.attached) == ({"wall"}, {})


def test_nothing_is_sent_when_moveit_or_the_guard_objects(node, labeller, tmp_path):
    moveit, arm = MoveGroup(node, PANDA), Arm(node)
    objects = scene({"a": "red block 0.5 0.2", "b": "green bottle 0.5 -0.1"})
    with closing(Table(objects, labeller, str(tmp_path), CAREFREE, arm.router)) as robot:
        robot.controllers.follow = robot.controllers.grip = lambda *_: pytest.fail("it sent a goal")

        def excuse():
            reply = robot.user_says("pick up the block")
            assert (reply.status, reply.code, reply.actions) == ("failed", "blocked", [])
            return reply.text

        # Only the descent, which MoveIt does not plan, comes near this.
        moveit.add_box("cover", "panda_link0", (0.5, 0.2, 0.05), (0.2, 0.2, 0.005))
        assert "in MoveIt's scene, 'cover' touches 'panda_" in excuse()
        del moveit.world["cover"]

        bottle = arm.paths.reach(np.array([0.5, -0.1, 0.05]), 0)
        moveit.stops = lambda start, goal: [start, bottle, goal]
        assert "MoveIt found no path for the group panda_arm" in excuse()
        moveit.validates = False
        assert "path, which would hit the green bottle" in excuse()
        moveit.stops = lambda start, goal: [start, np.r_[goal[:-1], 3.1], goal]
        assert "would take panda_joint7 past its range" in excuse()
        moveit.stops = lambda start, goal: [start, (start + goal) / 2]
        assert "does not lead from here to there" in excuse()


def test_the_controller_is_sent_the_whole_of_moveits_path(node):
    moveit, arm = MoveGroup(node, PANDA), Arm(node)

    sent = np.vstack([arm.paths.timed(leg).positions for leg in arm.sweep()])
    [planned] = moveit.paths
    assert max(distance(joints, planned) for joints in sent) < 0.02
    assert max(distance(joints, sent) for joints in planned) < 0.04


def test_it_replaces_its_own_objects_and_keeps_the_users(node, monkeypatch):
    monkeypatch.setattr("tutee_nodes.moveit.TIDYING_TIME", PATIENCE)
    moveit = MoveGroup(node, PANDA)
    for name in ("wall", f"{OURS}o9"):
        moveit.add_box(name, "panda_link0", (-0.8, 0, 0.5), (0.1, 2, 1))
    lamp = moveit.add_box("lamp", "panda_hand", (0.1, 0, 0), (0.01, 0.01, 0.01))
    moveit.change_attached(msg.AttachedCollisionObject(link_name="panda_hand", object=lamp))

    Arm(node).sweep(load=LOAD)
    assert (set(moveit.world), set(moveit.attached)) == (
        {"wall", f"{OURS}table"},
        {"lamp", f"{OURS}held"},
    )
    (later := Arm(node)).sweep((BLOCK,))
    assert (set(moveit.world), set(moveit.attached)) == (
        {"wall", f"{OURS}table", f"{OURS}o1"},
        {"lamp"},
    )
    later.sweep(load=LOAD)
    later.router.close()
    assert (set(moveit.world), set(moveit.attached)) == ({"wall"}, {"lamp"})


@pytest.mark.parametrize("name", ["panda", "ur5e"])
def test_the_load_is_between_the_fingers_of_moveits_robot(node, name):
    profile = load_profile(name)
    moveit, arm = MoveGroup(node, profile), Arm(node, profile)

    arm.sweep(load=LOAD)
    state = moveit.positions(moveit.requests[0].start_state)
    assert profile.gripper.gap(state[profile.gripper.joint]) == pytest.approx(0.06)
    moveit.pose_robot(state)
    [body], tool = moveit.attached.values(), arm.kinematics.tool_pose(arm.home)
    [(box, pose)] = moveit.boxes(body.object)
    in_tool = np.linalg.inv(tool) @ pose.homogeneous
    assert in_tool[:3, 3] == pytest.approx(0, abs=1e-4)
    assert np.abs(in_tool[:3, :3]) @ box.halfSide == pytest.approx(LOAD.max(axis=0), abs=1e-4)


def test_a_load_may_touch_the_users_table_only_where_it_rests(node):
    moveit, arm = MoveGroup(node, PANDA), Arm(node)
    moveit.add_box("bench", "panda_link0", (0.5, 0, -0.048), (0.6, 1, 0.1))
    descent = arm.paths.vertical(arm.paths.reach(np.array([0.5, 0.2, 0.02]), 0), 0.15)[::-1]
    arm.collisions.update(Surroundings(load=LOAD))

    arm.paths.vet(descent, 0.07, never)
    moveit.add_box("wire", "panda_link0", (0.5, 0.2, 0.045), (0.002, 0.002, 0.002))
    with pytest.raises(RequestError, match="what I hold touches 'wire' on the way up or down"):
        arm.paths.vet(descent, 0.07, never)


def test_what_the_user_attached_may_not_come_down_on_a_seen_object(node):
    moveit, arm = MoveGroup(node, PANDA), Arm(node)
    descent = arm.paths.vertical(arm.paths.reach(np.array([0.5, 0, 0.02]), 0), 0.15)[::-1]
    arm.collisions.update(Surroundings((BLOCK,)))

    arm.paths.vet(descent, 0.04, never)
    probe = moveit.add_box("probe", "panda_hand", (0, 0, 0.08), (0.01, 0.01, 0.02))
    moveit.change_attached(msg.AttachedCollisionObject(link_name="panda_hand", object=probe))
    with pytest.raises(RequestError, match="'probe' touches the red block"):
        arm.paths.vet(descent, 0.04, never)


def test_an_endless_joint_is_not_turned_through_half_a_turn(node, robot_file, tmp_path):
    urdf = simulated_urdf(PANDA).replace(
        '"panda_joint7" type="revolute"', '"panda_joint7" type="continuous"'
    )
    (tmp_path / "endless.urdf").write_text(urdf)
    moveit = MoveGroup(node, PANDA)
    moveit.endless, moveit.stops = {"panda_joint7"}, lambda *ends: ends
    arm = Arm(node, load_profile(robot_file("extends: panda\nurdf: endless.urdf")))
    arm.home, arm.over = np.r_[arm.home[:-1], 3.6], np.r_[arm.over[:-1], -2.0]

    wrist = np.vstack(arm.sweep())[:, -1]
    assert (wrist[0], wrist[-1]) == pytest.approx((3.6, -2.0))
    assert (np.diff(wrist) < 1e-9).all()


def test_failures_get_plain_reasons(node):
    moveit, arm = MoveGroup(node, PANDA), Arm(node)

    def reason():
        with pytest.raises(RequestError) as caught:
            arm.sweep()
        return caught.value.outcome.reason

    for joints, where in ((arm.over, "must go"), (arm.home, "starts")):
        hand = arm.kinematics.link_pose(joints, "panda_hand")[:3, 3]
        moveit.add_box("lamp", "panda_link0", hand, (0.15, 0.15, 0.01))
        assert reason() == f"in MoveIt's scene, 'lamp' touches 'panda_hand' where the arm {where}"
    del moveit.world["lamp"]
    moveit.groups["panda_arm"].append("panda_finger_joint1")
    moveit.stops = lambda *ends: ends
    assert "differ in the joint panda_finger_joint1" in reason()
    moveit.groups = {}
    assert "or no such group" in reason()
    for moveit.error, words in (
        (Error.TIMED_OUT, "ran out of its 5 seconds"),
        (Error.SENSOR_INFO_STALE, "sensor info stale"),
        (-77, "error -77"),
    ):
        assert reason().endswith(words)


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("panda_finger_joint1", "MoveIt's robot has no joint panda_finger_joint1"),
        ("panda_link0", "would not take what I see; does it know the link panda_link0"),
        ("panda_hand", "would not take what I hold; does it know the link panda_hand"),
    ],
)
def test_a_move_group_with_another_robot_is_named(node, name, complaint):
    moveit = MoveGroup(node, PANDA, edit=lambda urdf: urdf.replace(f'"{name}"', '"other"'))

    with pytest.raises(RequestError, match=complaint):
        Arm(node).sweep(load=LOAD)
    assert moveit.requests == []


def test_an_absent_move_group_is_named_and_does_not_hold_up_a_stop(node, monkeypatch):
    arm, halts, began = Arm(node), Halts(), time.monotonic()

    threading.Timer(0.2, halts.halt, [2]).start()
    with pytest.raises(RequestError, match="told to stop"):
        arm.sweep(interrupt=halts.interrupt(1))
    arm.router.close()
    assert time.monotonic() - began < PATIENCE / 2
    monkeypatch.setattr(clients, "DISCOVERY", 0.2)
    with pytest.raises(RequestError, match=r"move_group: nothing is serving /\w+/get_planning_sc"):
        arm.sweep()


def test_a_bad_namespace_and_a_missing_package_get_plain_messages(node, monkeypatch):
    with pytest.raises(InputError, match="'my cell' is not a ROS name"):
        Arm(node, PANDA.model_copy(update={"moveit": MoveIt(group="arm", namespace="my cell")}))
    monkeypatch.delitem(sys.modules, "tutee_nodes.moveit")
    monkeypatch.setitem(sys.modules, "moveit_msgs", None)
    with pytest.raises(InputError, match="the package moveit_msgs is missing"):
        Arm(node)
