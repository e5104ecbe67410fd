"""The link to a workstation: what crosses it, and what happens when it is lost."""

import struct

import cv2
import numpy as np
import pytest

from tutee_core.errors import RequestError
from tutee_core.language.intents import Intent, IntentKind
from tutee_core.messages import Utterance
from tutee_core.perception.compression import pack_colour, pack_depth, unpack
from tutee_core.perception.images import ImageError, decode_colour, decode_depth
from tutee_core.recovery.outages import Notice, Outages
from tutee_core.uplink import LOST, AwaitedLines, FollowedTime, Uplink

HEADER = struct.pack("<iff", 0, 0, 0)
RED_AND_BLUE = np.repeat(np.array([[(255, 0, 0), (0, 0, 255)]] * 16, np.uint8), 16, axis=1)


def encoded(suffix, pixels):
    return cv2.imencode(suffix, pixels)[1].tobytes()


def test_depth_crosses_without_loss():
    millimetres = np.arange(65_000, dtype=np.uint16).reshape(250, -1)
    kind, data = pack_depth(millimetres.astype(np.float32) * np.float32(0.001))

    assert (kind, data[:12]) == ("16UC1; compressedDepth png", HEADER)
    assert (unpack(0, "", kind, data).data == millimetres).all()


def test_float_depth_is_read_as_image_transport_quantises_it():
    scale, offset = 100.0 * 101, 1 - 100.0 * 101 / 10
    inverse = np.array([[scale / 0.75 + offset, 0]]).astype(np.uint16)
    data = struct.pack("<iff", 0, scale, offset) + encoded(".png", inverse)

    depth = decode_depth(unpack(0, "", "32FC1; compressedDepth png", data))
    assert depth[0] == pytest.approx([0.75, 0], abs=1e-4)


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        pack_colour(RED_AND_BLUE),
        ("jpeg", encoded(".jpg", RED_AND_BLUE[..., ::-1])),
        ("rgb8; png compressed bgr8", encoded(".png", RED_AND_BLUE[..., ::-1])),
        ("rgb8; jpeg compressed rgb8", encoded(".jpg", RED_AND_BLUE)),
    ],
    ids=range(4),
)
def test_red_stays_red(kind, data):
    colour = decode_colour(unpack(0, "", kind, data))
    assert colour[8, [4, 28]] == pytest.approx(RED_AND_BLUE[8, [4, 28]].astype(int), abs=5)


@pytest.mark.parametrize(
    ("kind", "data", "message"),
    [
        ("jpeg", b"", "not a whole JPEG or PNG"),
        ("16UC1; compressedDepth png", b"short", "not a whole JPEG or PNG"),
        ("16UC1; compressedDepth png", HEADER + encoded(".png", RED_AND_BLUE), "16 bits"),
        ("16UC1; compressedDepth rvl", HEADER, "set the driver's format to png"),
    ],
    ids=range(4),
)
def test_a_frame_that_cannot_be_read_says_why(kind, data, message):
    with pytest.raises(ImageError, match=message):
        unpack(0, "", kind, data)


def cut(uplink):
    for _ in range(6):
        uplink.tick()


def beat(uplink, *nodes):
    for _ in range(5):
        uplink.tick()
        for node in nodes:
            uplink.beat(node)


@pytest.fixture
def uplink():
    uplink = Uplink(1.0, 0.2)
    cut(uplink)
    assert not uplink.is_lost  # There is no workstation yet.
    beat(uplink, "perception", "parser")
    return uplink


def test_one_busy_node_is_no_lost_link_but_all_must_come_back(uplink):
    for _ in range(3):
        beat(uplink, "parser")
    assert not uplink.is_lost
    cut(uplink)
    beat(uplink, "parser")
    assert uplink.is_lost
    beat(uplink, "parser", "perception")
    assert not uplink.is_lost


def test_the_arm_halts_on_its_way_and_goes_on_only_when_told(table, uplink):
    robot = table(a="red block 0.55 0.25")
    robot.executor.interlock.require(uplink.check)

    def cut_once_moving():
        if abs(robot.simulator.joint_states()[1][:6]).max() > 0.3:
            cut(uplink)

    robot.on_step, home = cut_once_moving, robot.executor.joints.arm
    assert LOST in robot.user_says("pick up the red block").text
    assert abs(home() - robot.simulator.profile.home).max() < 0.1

    robot.on_step = lambda: None
    beat(uplink, "perception", "parser")
    assert robot.user_says("continue").status == "done"
    assert robot.held == "a"


def test_every_line_gets_one_answer_and_none_is_carried_out_late(uplink):
    answers, now = [], [0.0]
    lines = AwaitedLines(
        uplink,
        Outages(),
        lambda intent: answers.append(intent.kind),
        lambda _, why: answers.append(why.code),
        lambda: now[0],
    )
    early, unread, late, stop = map(Utterance, range(4), ("wave", "wave", "wave", "stop"))

    lines.parsed(Intent(early, IntentKind.COMMAND))  # It overtook word of the line.
    lines.sent(early)
    lines.sent(unread)
    lines.tick()
    assert answers == ["command"]
    now[0] += 1000
    lines.sent(late)
    lines.tick()
    assert answers == ["command", "timeout"]
    cut(uplink)
    lines.sent(stop)
    lines.tick()
    for line in (unread, late, stop):
        lines.parsed(Intent(line, IntentKind.COMMAND))
    assert answers == ["command", "timeout", "stale", "stop"]


def test_the_workstation_keeps_the_robots_time():
    wall = iter([50.0, 51.0, 51.25])
    time = FollowedTime(lambda: next(wall))
    with pytest.raises(RequestError, match="nothing about the arm on joint_states"):
        time.require("joint_states", 0.0)
    time.heard(7.0)
    time.require("joint_states", 0.0)
    assert time.now() == 7.25


def test_no_line_from_before_a_restart_is_carried_out_and_none_twice():
    answers, outages, now = [], Outages(), [0.0]
    take, turn_away = (
        (lambda intent: answers.append("taken")),
        lambda _, why: answers.append(why.code),
    )
    lines = AwaitedLines(Uplink(1.0, 0.2), outages, take, turn_away, lambda: now[0])
    before, during, after, astray = (Utterance(at, "wave") for at in (1, 3, 5, 6))

    lines.sent(before)
    outages.note(Notice("parser", "died", "", 2))
    lines.tick()
    outages.note(Notice("parser", "back", "", 4))
    for line in (before, during, after, after):
        lines.parsed(Intent(line, IntentKind.COMMAND))
    lines.sent(astray)
    now[0] += 1000
    lines.tick()
    assert answers == ["stale", "stale", "taken", "timeout"]
