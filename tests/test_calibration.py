"""Calibration from pictures that MuJoCo renders of the printed page."""

import re
import shlex
from contextlib import closing

import cv2
import numpy as np
import pytest
from PIL import Image

from tests.markers import MarkedCell, User
from tutee_core.cell import marker
from tutee_core.cell.calibration import calibrate
from tutee_core.cell.poses import apart, as_pose, rigid
from tutee_core.cell.storage import Files
from tutee_core.errors import InputError, RequestError
from tutee_core.motion.kinematics import Kinematics
from tutee_core.perception.lens import Lens
from tutee_core.robots.description import simulated_urdf
from tutee_core.robots.profile import Pose, load_profile
from tutee_core.worlds.optics import FRAME

UR5E = load_profile("ur5e")


@pytest.fixture(scope="module")
def cell(tmp_path_factory):
    with closing(MarkedCell(UR5E, tmp_path_factory.mktemp("cell"))) as made:
        yield made


@pytest.fixture(scope="module")
def shots(cell):
    return [(joints, cell.shoot(joints)) for joints in cell.poses(12)]


@pytest.fixture
def files(tmp_path):
    return Files("ur5e", tmp_path / "mine.yaml", resume=False)


def show(user, shots):
    for joints, pictures in shots:
        user.holds(joints, pictures)
    return user


def assert_recovered(cell, mount):
    millimetres, degrees = apart(mount.matrix, cell.true_mount(mount.frame))
    assert millimetres < 5 and degrees < 1
    return millimetres


@pytest.mark.parametrize(
    ("robot", "link"), [("panda", "panda_link0"), ("ur5e", "robotiq_85_base_link")]
)
def test_a_fixed_and_a_wrist_camera_are_found_within_5_mm_and_1_degree(
    robot, link, tmp_path, robot_file
):
    if robot == "panda":  # The marker is found in colour alone.
        robot = robot_file("extends: panda\ncamera: {usb: {fov: 60}}")
    files = Files(robot, tmp_path / "mine.yaml", resume=False)
    with closing(MarkedCell(load_profile(robot), tmp_path, seed=1)) as cell:
        user = User(cell, files, wanted=15)
        user.visits(cell.poses(15))
    assert not user.going
    user.session.finish(marker.WIDTH)

    written = load_profile(str(files.profile))
    assert (written.camera.mount.frame, written.camera.views) == (link, cell.profile.camera.views)
    error = assert_recovered(cell, written.camera.mount)
    claimed = float(re.search(r"standard error of ([\d.]+) mm", user.text)[1])
    assert claimed / 5 < error < 3 * claimed


@pytest.mark.parametrize(
    ("model", "coefficients"),
    [
        ("plumb_bob", (-0.3, 0.1, 0.002, -0.001, 0.0)),
        ("rational_polynomial", (0.5, -2.6, 0.001, 0.0, 1.5, 0.38, -2.4, 1.4)),
        ("equidistant", (0.05, -0.02, 0.01, 0.0)),
    ],
)
def test_distortion_is_undone(model, coefficients):
    matrix = np.array([[600, 0, 320], [0, 600, 240], [0, 0, 1.0]])
    points, zero = np.array([[[0.45, 0.3, 1.0]], [[-0.2, 0.35, 1.0]]]), np.zeros(3)
    project = (cv2.fisheye if model == "equidistant" else cv2).projectPoints
    bent = project(points, zero, zero, matrix, np.array(coefficients))[0].reshape(-1, 2)

    straight = Lens(640, 480, matrix, model, coefficients).straighten(bent)
    assert straight == pytest.approx((points[:, 0] @ matrix.T)[:, :2], abs=0.01)


def test_a_sample_holds_corners_as_a_straight_lens_would_see_them(cell, shots, files):
    def crookedness(ids, pixels):
        flat = marker.corners(1)[list(ids), None, :2]
        best = cv2.perspectiveTransform(flat, cv2.findHomography(flat, np.array(pixels))[0])
        return np.mean((best[:, 0] - pixels) ** 2)

    show(User(cell, files), shots)
    as_shot = sum(crookedness(*marker.find_corners(colour)) for _, (colour, _) in shots)
    assert sum(crookedness(sample.ids, sample.pixels) for sample in files.samples) < as_shot / 2


def test_only_a_new_pose_at_rest_makes_a_sample(cell, shots, files):
    user, (joints, pictures) = User(cell, files), shots[0]
    for step in range(12):
        user.holds(joints + 0.01 * (12 - step), pictures, 0.4)
    assert files.samples == []
    assert "waiting for the arm to come to rest" in user.text

    user.holds(joints, pictures, 6)
    assert len(files.samples) == 1
    assert "this is the pose of sample 1" in user.text


def test_a_picture_is_not_used_if_the_arm_moved_as_it_was_taken(cell, shots, files):
    user, (joints, pictures) = User(cell, files), shots[0]
    user.holds(joints, pictures, 0.8)
    user.holds(joints, shots[1][1], 0.4)
    user.holds(joints + 0.1, pictures, 0.4)
    assert files.samples == []


def test_a_marker_that_is_never_seen_is_said_to_be(cell, shots, files):
    user, (joints, (colour, depth)) = User(cell, files, patience=5), shots[0]
    user.holds(joints, (np.full_like(colour, 128), depth), 6)

    assert not user.going
    with pytest.raises(RequestError, match="never seen: no marker shows"):
        user.session.finish(marker.WIDTH)


@pytest.mark.parametrize("pictures_at_first", [False, True])
def test_a_silent_camera_is_not_blamed_on_the_marker(cell, shots, files, pictures_at_first):
    user = show(User(cell, files), shots[:pictures_at_first])
    user.holds(shots[1][0], None, 8)
    assert "no new pictures are arriving on camera/camera/color/image_raw" in user.text


def test_too_few_samples_are_kept_and_resumed(cell, shots, files):
    with pytest.raises(RequestError, match=r"too few samples: 5.*--resume"):
        show(User(cell, files), shots[:5]).session.finish(marker.WIDTH)
    assert not files.profile.exists()
    with pytest.raises(InputError, match="holds earlier samples"):
        Files("ur5e", files.profile, resume=False)

    user = show(User(cell, Files("ur5e", files.profile, resume=True)), shots[5:])
    user.session.finish(marker.WIDTH)
    assert "Calibrated from 12 samples" in user.text


@pytest.mark.parametrize(
    ("tilt", "advice"), [((0.02, 0.02, 0.02), "turn and tilt"), ((0, 0, 1.2), "one axis only")]
)
def test_poses_that_are_too_alike_are_not_enough(cell, files, tilt, advice):
    user = User(cell, files, wanted=8)
    user.visits(cell.poses(16, tilt))

    assert user.going
    assert "More are needed" in user.text
    with pytest.raises(RequestError, match=f"too alike.*{advice}"):
        user.session.finish(marker.WIDTH)


def test_a_page_printed_to_fit_is_noticed_and_its_measured_width_puts_it_right(files, tmp_path):
    with closing(MarkedCell(UR5E, tmp_path, scale=0.96)) as cell:
        user = User(cell, files)
        user.visits(cell.poses(12))
    with pytest.raises(RequestError, match=r"seems to be 20[12]\.\d mm wide, not 210.*--width"):
        user.session.finish(marker.WIDTH)

    user.session.finish(0.96 * marker.WIDTH)
    assert_recovered(cell, load_profile(str(files.profile)).camera.mount)


def test_samples_that_disagree_with_the_rest_are_named_and_left_out(cell, shots, files):
    wrong = {2: 0.02, 7: 0.5}
    show(User(cell, files), [(j + wrong.get(i, 0), p) for i, (j, p) in enumerate(shots)])
    result = calibrate(cell.kinematics, files.samples, marker.WIDTH)

    assert set(result.outliers) == {3, 8}
    assert "Sample 8 was left out" in result.describe()
    assert_recovered(cell, result.mount)


def test_samples_that_all_disagree_give_no_profile(cell, shots, files):
    random = np.random.default_rng(0)
    user = show(User(cell, files), [(random.normal(j, 0.02), p) for j, p in shots])

    with pytest.raises(RequestError, match="the samples disagree by"):
        user.session.finish(marker.WIDTH)
    assert not files.profile.exists()


def test_a_wrist_camera_that_the_profile_calls_fixed_is_recognised(cell, shots, files):
    show(User(cell, files), shots)
    fixed = UR5E.model_copy(update={"camera": UR5E.camera.model_copy(update={"views": ()})})

    with pytest.raises(RequestError, match="those of a camera on the wrist"):
        calibrate(Kinematics(fixed, simulated_urdf(fixed)), files.samples, marker.WIDTH)


def link(user, parent, child, matrix):
    pose = as_pose(parent, matrix)
    user.session.frames.add(parent, child, pose.xyz, pose.xyzw, None)


def test_existing_tf_needs_no_calibration_and_is_compared_with_a_new_one(cell, shots, files):
    user, off = User(cell, files), rigid((0, 0, 0), (0.02, 0, 0))
    hand = cell.kinematics.link_pose(shots[0][0], "tool0")
    link(user, "base_link", FRAME, hand @ cell.true_mount("tool0") @ off)
    show(user, shots[:1])
    assert "no calibration is needed" in user.text
    assert user.session.needless

    show(user, shots[1:]).session.finish(marker.WIDTH)
    assert float(re.search(r"differs from tf's by ([\d.]+) mm", user.text)[1]) == pytest.approx(
        20, abs=2
    )


def test_the_printed_command_places_the_root_of_the_cameras_own_frames(cell, shots, files):
    user, inner = User(cell, files), rigid((-1.2, 1.2, -1.2), (0, 0.015, 0))
    link(user, "d435_link", FRAME, inner)
    show(user, shots).session.finish(marker.WIDTH)

    words = shlex.split(user.heard[-1])
    assert words[:4] == ["ros2", "run", "tf2_ros", "static_transform_publisher"]
    flags = dict(zip(words[4::2], words[5::2], strict=True))
    assert flags["--child-frame-id"] == "d435_link"
    numbers = [flags[f"--{name}"] for name in ("x", "y", "z", "roll", "pitch", "yaw")]
    root = Pose(frame=flags["--frame-id"], xyz=numbers[:3], rpy=numbers[3:])
    millimetres, degrees = apart(root.matrix @ inner, cell.true_mount(root.frame))
    assert millimetres < 5 and degrees < 1


def test_a_users_files_are_extended_and_never_replaced(cell, shots, tmp_path):
    (mine := tmp_path / "my cell.yaml").write_text(text := "extends: ur5e  # Mine.\nspeed: 0.1\n")
    with pytest.raises(InputError, match="exists already"):
        Files(str(mine), mine, resume=False)

    (tmp_path / "out").mkdir()
    files = Files(str(mine), tmp_path / "out/new.yaml", resume=False)
    user = show(User(cell, files), shots)
    files.profile.write_text("written meanwhile")
    with pytest.raises(RequestError, match=r"exists already.*samples are kept"):
        user.session.finish(marker.WIDTH)
    assert (mine.read_text(), files.profile.read_text()) == (text, "written meanwhile")

    files.profile.unlink()
    user.session.finish(marker.WIDTH)
    assert load_profile(str(files.profile)).speed == 0.1


def test_the_marker_is_written_at_true_scale(tmp_path):
    marker.write_marker(tmp_path / "marker.png")
    marker.write_marker(pdf := tmp_path / "marker.pdf")

    image = Image.open(tmp_path / "marker.png")
    ids, pixels = marker.find_corners(np.array(image.convert("RGB")))
    assert len(ids) == 24
    assert np.ptp(pixels, axis=0) / image.info["dpi"] * 25.4 == pytest.approx((150, 90), abs=0.1)
    page = re.search(rb"/MediaBox \[ 0 0 ([\d.]+) ([\d.]+)", pdf.read_bytes()).groups()
    assert [float(points) / 72 * 25.4 for points in page] == pytest.approx([297, 210], abs=0.1)
    with pytest.raises(InputError, match="exists already"):
        marker.write_marker(pdf)
