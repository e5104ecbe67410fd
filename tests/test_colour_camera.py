"""A camera without depth: in MuJoCo with the depth withheld, and through OpenCV from a file."""

import math
from contextlib import closing

import cv2
import numpy as np
import pytest
import yaml

from tests.markers import raw
from tests.stories import Table, kinematics, scene
from tests.surveys import COLOUR, DEPTH, Robot
from tutee_core import geometry
from tutee_core.cell.doctor import all_present
from tutee_core.cell.poses import as_pose, rigid
from tutee_core.cell.survey import Offer
from tutee_core.errors import InputError
from tutee_core.messages import LookRequest
from tutee_core.perception.images import CameraFeed
from tutee_core.perception.monocular.tracker import ColourTracker
from tutee_core.perception.webcam import Webcam
from tutee_core.rigs.simulated import CAREFREE
from tutee_core.robots.profile import load_profile
from tutee_core.worlds.camera import RgbdCamera
from tutee_core.worlds.optics import FRAME
from tutee_core.worlds.props import PROPS
from tutee_core.worlds.scene import Room
from tutee_core.worlds.simulator import Simulator

NO_DEPTH = 'extends: panda\ncamera: {depth: ""}'
LENS = np.array([[300.0, 0, 160], [0, 300, 120], [0, 0, 1]])


def test_it_places_and_sizes_things_through_shadows_wood_grain_noise_and_jpeg(robot_file, labeller):
    objects = {
        "block": "red block 0.4 0.25",
        "can": "green can 0.55 0.15",
        "bottle": "yellow bottle 0.4 0",
        "bowl": "blue bowl 0.55 -0.2",
        "ball": "white ball 0.38 -0.28",
    }
    profile, laid = load_profile(robot_file(NO_DEPTH)), scene(objects)
    simulator = Simulator(profile, laid.model_copy(update={"room": Room(noise=False)}))
    with closing(RgbdCamera(simulator)) as camera:
        grainy = camera.render()[0] + np.random.default_rng(0).normal(0, 3, (480, 848, 3))
    colour = cv2.imdecode(cv2.imencode(".jpg", grainy.clip(0, 255).astype(np.uint8))[1], 1)
    feed, tracker = CameraFeed(profile.camera), ColourTracker(kinematics(profile), labeller)
    feed.set_intrinsics(camera.optics.intrinsics)
    feed.add_colour(raw(colour, 1.0))

    pose, home = camera.optics.mount.matrix, np.array(profile.home)
    tracker.see(feed.picture_after(0), pose, home, 0.08, LookRequest())

    shapes = {track.appearance.noun: track.shape for track in tracker.tracks("")}
    assert len(tracker.tracks("")) == len(objects)
    for item in laid.objects:
        assert math.dist(geometry.centre(shapes[item.kind]), item.at) < 0.005
        assert shapes[item.kind].top == pytest.approx(PROPS[item.kind].height, abs=0.01)
    assert [noun for noun, shape in shapes.items() if geometry.hollow(shape)] == ["bowl"]


def test_a_can_is_known_again_when_it_is_moved_or_lands_beside_its_spot(robot_file, labeller):
    profile = load_profile(robot_file(NO_DEPTH.replace("panda", "so101")))
    feed, tracker = CameraFeed(profile.camera), ColourTracker(kinematics(profile), labeller)

    def look(stamp, can_at, hints):
        laid = scene({"plate": "pink plate 0.21 0.08", "can": f"brown can {can_at}"})
        with closing(RgbdCamera(Simulator(profile, laid))) as camera:
            feed.set_intrinsics(camera.optics.intrinsics)
            feed.add_colour(raw(camera.render()[0], stamp))
        pose, home = camera.optics.mount.matrix, np.array(profile.home)
        tracker.see(feed.picture_after(stamp - 1), pose, home, 0.08, hints)
        return {track.id: track for track in tracker.tracks("")}

    before = look(1.0, "0.24 -0.1", LookRequest())
    can = next(track.id for track in before.values() if track.appearance.noun == "can")
    assert look(2.0, "0.22 0.09", LookRequest()).keys() == before.keys()  # A person moved it.
    look(3.0, "0.24 -0.7", LookRequest(held=can))
    after = look(4.0, "0.22 0.09", LookRequest(placed=can, placed_at=(0.232, 0.078)))

    assert after.keys() == before.keys()
    assert math.dist(geometry.centre(after[can].shape), (0.22, 0.09)) < 0.003


@pytest.fixture
def colour_table(table, robot_file):
    return lambda **objects: table({"robot": robot_file(NO_DEPTH)}, **objects)


def test_it_stacks_and_takes_the_stack_apart_into_a_bowl_of_the_same_paint(colour_table):
    robot = colour_table(a="red block 0.45 0.2", b="green block 0.5 0", c="red bowl 0.5 -0.22")

    assert robot.user_says("stack the red block on the green block").status == "done"
    assert robot.is_("a", "stacked", "b")
    assert robot.user_says("put the red block in the bowl").status == "done"
    assert robot.is_("a", "inside", "c")
    assert robot.moved == {"a"}


def test_it_follows_what_is_moved_or_taken_away_behind_its_back(colour_table):
    robot = colour_table(a="blue block 0.45 0.2", b="yellow ball 0.5 -0.1")
    robot.once_moving("/sim move a 0.55 0.05", "/sim remove b")

    assert robot.user_says("pick up the blue block").status == "done"
    assert robot.held == "a"
    assert "ball" not in robot.user_says("what do you see?").text


@pytest.mark.slow_robot
def test_the_so101_picks_and_places_without_depth(robot_file, labeller, tmp_path):
    settings = CAREFREE.model_copy(update={"robot": robot_file(NO_DEPTH.replace("panda", "so101"))})
    objects = scene({"a": "red block 0.22 0.12", "b": "blue bowl 0.24 -0.1"})
    with closing(Table(objects, labeller, str(tmp_path), settings)) as robot:
        assert robot.user_says("put the red block in the bowl").status == "done"
        assert robot.is_("a", "inside", "b")


@pytest.fixture
def plain(tmp_path):
    robot = Robot("panda", tmp_path)
    robot.profile, robot.depth = {"camera": {"usb": {"fov": 60}}}, None
    del robot.topics[DEPTH]
    return robot


def test_the_doctor_misses_no_depth(plain):
    assert plain.complaints() == ""
    assert all_present(plain.survey())
    plain.topics[f"{COLOUR}/compressed"] = [Offer("sensor_msgs/msg/CompressedImage")]
    plain.profile["camera"]["color"] = f"{COLOUR}/compressed"
    assert plain.complaints() == ""


def test_the_doctor_knows_what_a_camera_without_depth_needs(plain):
    def looking(turn):
        plain.links[FRAME] = as_pose(plain.mount.frame, rigid(turn, (0.5, 0, 1)))
        return plain.complaints()

    stripes = np.indices((480, 848, 3))
    plain.colour = raw((200 * (stripes[1] // 40 % 5 == stripes[2])).astype(np.uint8), 0)
    assert "plain mat" in plain.complaints()
    assert "heights do not show" in looking((math.pi, 0, 0))
    assert "does not look down at the table" in looking((0, 0, 0))


def write_video(path, picture):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 60, picture.shape[1::-1])
    for _ in range(3):
        writer.write(picture)
    writer.release()


@pytest.fixture
def webcam(robot_file, tmp_path):
    """Its video shows a spot that a bent lens has drawn towards the middle."""
    bent = [-0.3, 0.05, 0, 0, 0]
    ray = np.linalg.inv(LENS) @ (300, 220, 1)
    spot = cv2.projectPoints(ray[None], np.zeros(3), np.zeros(3), LENS, np.array(bent))[0].ravel()
    picture = cv2.circle(
        np.zeros((240, 320, 3), np.uint8), np.rint(spot).astype(int), 4, (255,) * 3, -1
    )
    write_video(tmp_path / "table.avi", picture)

    def start(usb, **changes):
        calibration = {
            "image_width": 320,
            "image_height": 240,
            "camera_name": "narrow_stereo",
            "camera_matrix": {"rows": 3, "cols": 3, "data": LENS.ravel().tolist()},
            "distortion_model": "plumb_bob",
            "distortion_coefficients": {"rows": 1, "cols": 5, "data": bent},
        }
        (tmp_path / "ost.yaml").write_text(yaml.dump(calibration | changes))
        camera = Webcam(
            load_profile(robot_file(f"extends: panda\ncamera: {{usb: {usb}}}")).camera.usb
        )
        camera.open()
        return camera

    return start


CALIBRATED = "{device: table.avi, calibration: ost.yaml}"


def test_a_video_plays_over_and_over_with_its_distortion_taken_out(webcam):
    camera = webcam(CALIBRATED)
    for _ in range(8):
        camera.advance()
        spot = np.argwhere(camera.picture()[..., 0] > 128).mean(axis=0)
        assert spot == pytest.approx((220, 300), abs=1)
    assert (camera.lens.matrix == LENS).all()
    assert not camera.lens.distortion


def test_a_field_of_view_is_diagonal(webcam):
    assert webcam("{device: table.avi, fov: 90}").lens.matrix[0] == pytest.approx((200, 0, 159.5))


@pytest.mark.parametrize(
    ("usb", "changes", "message"),
    [
        ("{device: gone, fov: 60}", {}, "no camera at .*gone. Is it plugged in?"),
        ("{device: ost.yaml, fov: 60}", {}, "gives no pictures"),
        ("{device: table.avi}", {}, "give the lens as calibration"),
        (CALIBRATED, {"image_width": 640}, "gives 320x240 pixels, and .* is for 640x240"),
        (CALIBRATED, {"camera_matrix": {"data": [0] * 9}}, "camera_matrix: has no focal length"),
        (CALIBRATED, {"camera_matrix": {"data": [1]}}, "camera_matrix.data"),
        (CALIBRATED, {"distortion_model": "wobbly"}, "'wobbly' with 5 coefficients"),
    ],
)
def test_a_camera_that_cannot_be_used_says_why(webcam, usb, changes, message):
    with pytest.raises(InputError, match=message):
        webcam(usb, **changes)


def test_a_wrist_camera_needs_depth(robot_file):
    with pytest.raises(InputError, match="has to be fixed"):
        load_profile(robot_file(NO_DEPTH.replace("panda", "ur5e")))


def test_a_mobile_base_needs_depth(robot_file):
    with pytest.raises(InputError, match="to map the floor"):
        load_profile(robot_file('extends: mobile\ncamera: {depth: "", views: []}'))
