"""Cameras differ in their encodings, and their frames can be damaged."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.stories import PANDA, kinematics, scene
from tutee_core import geometry
from tutee_core.clock import PollingClock
from tutee_core.errors import RequestError
from tutee_core.messages import LookRequest
from tutee_core.perception.frames import Frames
from tutee_core.perception.images import CameraFeed, RawImage, decode_colour, decode_depth
from tutee_core.perception.perception import Perception
from tutee_core.settings import PerceptionSettings
from tutee_core.worlds.camera import RgbdCamera
from tutee_core.worlds.optics import FRAME
from tutee_core.worlds.simulator import Simulator


def raw(pixels, encoding, stamp=1.0):
    pixels = np.ascontiguousarray(pixels)
    return RawImage(
        stamp, FRAME, *pixels.shape[1::-1], encoding, pixels.strides[0], pixels.tobytes()
    )


class StoppedAtZero(PollingClock):
    def __init__(self):
        super().__init__(lambda: 0.0)

    def wait(self, until, timeout):
        return until()


@pytest.fixture(scope="module")
def shot():
    simulator = Simulator(PANDA, scene({"a": "red block 0.5 0.15", "b": "blue block 0.5 -0.15"}))
    camera = RgbdCamera(simulator)
    yield simulator, camera, *camera.render()
    camera.close()


@pytest.fixture
def look(shot, labeller):
    simulator, camera, *_ = shot

    def look(colour, depth, askew=0):
        perception = Perception(kinematics(), labeller, StoppedAtZero(), PerceptionSettings())
        perception.joints.add(1.0, simulator.joint_names, simulator.joint_states()[0])
        perception.frames.add(
            PANDA.base_frame,
            FRAME,
            camera.optics.mount.xyz,
            (
                Rotation.from_euler("y", askew, degrees=True)
                * Rotation.from_quat(camera.optics.mount.xyzw)
            ).as_quat(),
            None,
        )
        perception.camera.set_intrinsics(camera.optics.intrinsics)
        perception.camera.add_colour(colour)
        perception.camera.add_depth(depth)
        things = perception.look(LookRequest()).things
        return {
            thing.name: np.r_[geometry.centre(thing.shape), thing.shape.top] for thing in things
        }

    return look


def test_millimetres_and_metres_give_the_same_point_despite_holes(shot, look):
    *_, colour, depth = shot
    holes = np.random.default_rng(0).integers(0, 100, depth.shape)
    metres = depth.astype(np.float32) / 1000
    for index, value in enumerate((0, np.nan, np.inf)):
        metres[holes == index] = value

    whole = look(raw(colour, "rgb8"), raw(np.where(holes < 3, 0, depth).astype(np.uint16), "16UC1"))
    floating = look(raw(colour, "rgb8"), raw(metres, "32FC1"))
    assert whole.keys() == floating.keys() == {"red block", "blue block"}
    assert floating["red block"] == pytest.approx(whole["red block"], abs=0.001)
    assert floating["red block"] == pytest.approx((0.5, 0.15, 0.04), abs=0.002)


def test_750_and_three_quarters_are_one_depth():
    millimetres = raw(np.array([[750, 0]], ">u2"), "16UC1")
    assert decode_depth(replace(millimetres, big_endian=True)) == pytest.approx(
        np.array([[0.75, 0]])
    )
    assert decode_depth(raw(np.array([[0.75, np.nan]], "f4"), "32FC1")).tolist() == [[0.75, 0]]


def test_an_object_with_no_valid_depth_gets_no_pose(shot, look):
    *_, colour, depth = shot
    red = colour[..., 0] > 3 * colour[..., 2].astype(int)
    assert look(
        raw(colour, "rgb8"), raw(np.where(red, np.nan, depth / 1000).astype("f4"), "32FC1")
    ).keys() == {"blue block"}


def test_a_frame_with_no_depth_at_all_is_not_an_empty_table(shot, look):
    *_, colour, depth = shot
    with pytest.raises(RequestError, match="does not show the table"):
        look(raw(colour, "rgb8"), raw(0 * depth, "16UC1"))


@pytest.mark.parametrize(
    ("encoding", "channels"), [("rgb8", [0, 1, 2]), ("bgr8", [2, 1, 0]), ("bgra8", [2, 1, 0, 1])]
)
def test_red_is_on_the_left_in_every_encoding(shot, look, encoding, channels):
    *_, colour, depth = shot
    seen = look(raw(colour[..., channels], encoding), raw(depth, "16UC1"))
    assert seen["red block"][1] > 0 > seen["blue block"][1]


def test_an_unknown_encoding_is_refused_by_name(shot, look):
    *_, colour, depth = shot
    with pytest.raises(RequestError, match=r"camera/color/image_raw.*'yuv422'"):
        look(raw(colour, "yuv422"), raw(depth, "16UC1"))


def test_padding_is_skipped_and_a_short_frame_is_dropped_with_a_message(caplog):
    rows = np.arange(32, dtype=np.uint8).reshape(2, 16)
    padded = RawImage(1.0, "camera", 5, 2, "rgb8", 16, rows.tobytes())
    assert decode_colour(padded).reshape(2, 15).tolist() == rows[:, :15].tolist()

    feed = CameraFeed(PANDA.camera)
    feed.set_intrinsics(np.eye(3))
    feed.add_depth(raw(np.ones((2, 5), np.uint16), "16UC1"))
    feed.add_colour(replace(padded, data=padded.data[:-1]))
    assert feed.picture_after(0) is None
    assert "31 bytes, where its step and height need 32" in caplog.text
    feed.add_colour(padded)
    assert feed.picture_after(0) is not None
    assert feed.picture_after(1.0) is None


def test_a_moving_camera_is_placed_at_the_pictures_stamp():
    frames, still = Frames(), (0, 0, 0, 1)
    frames.add("world", "base", (1, 0, 0), still, None)
    frames.add("wrist", "camera", (0, 0, 0.1), still, None)
    for stamp in (1.0, 2.0):
        frames.add("world", "wrist", (1, stamp, 0), still, stamp)

    assert frames.pose("base", "camera", 1.01)[:3, 3] == pytest.approx((0, 1, 0.1))
    assert frames.pose("base", "camera", 5.0) is None


def test_a_calibration_that_is_a_little_out_leaves_the_table_level(shot, look):
    *_, colour, depth = shot
    pictures = raw(colour, "rgb8"), raw(depth, "16UC1")

    assert look(*pictures, askew=1.5).keys() == {"red block", "blue block"}
    with pytest.raises(RequestError, match="tilted by 8 degrees"):
        look(*pictures, askew=8)


def test_depth_with_some_noise_gives_the_same_objects(shot, look):
    *_, colour, depth = shot
    noisy = (depth + np.random.default_rng(0).normal(0, 2, depth.shape)) / 1000

    seen = look(raw(colour, "rgb8"), raw(noisy.astype("f4"), "32FC1"))
    assert seen.keys() == {"red block", "blue block"}
    assert seen["red block"] == pytest.approx((0.5, 0.15, 0.04), abs=0.003)
