"""A crowded table of groceries, seen through a stereo camera's noise."""

import math
from contextlib import ExitStack, closing

import numpy as np
import pytest

from tests.stories import PANDA, Table
from tutee_core import geometry
from tutee_core.bench.clutter import footprint, hard_trial
from tutee_core.bench.tabletop import play
from tutee_core.bench.trials import Trial
from tutee_core.messages import LookRequest, Shape, Sighting, Thing
from tutee_core.motion.grasps import grasps
from tutee_core.perception import solids
from tutee_core.perception.cloud import Cloud
from tutee_core.perception.images import Picture
from tutee_core.perception.shapes import measure_in
from tutee_core.table.belief import believe
from tutee_core.worlds.camera import RgbdCamera
from tutee_core.worlds.groceries import KINDS
from tutee_core.worlds.scene import Room, Scene, SceneObject
from tutee_core.worlds.simulator import Simulator
from tutee_core.worlds.stereo import StereoNoise


def pantry(*lines, **room):
    """Each line is a colour, a kind, x, y and a yaw. Its name is its colour and kind."""
    objects = []
    for line in lines:
        color, *kind, x, y, yaw = line.split()
        name, at = " ".join([color, *kind]), (float(x), float(y))
        objects.append(SceneObject(name=name, kind=" ".join(kind), color=color, at=at, yaw=yaw))
    return Scene(objects=objects, room=Room(**room))


@pytest.fixture
def robot_at(labeller, tmp_path):
    with ExitStack() as stack:
        yield lambda scene: stack.enter_context(closing(Table(scene, labeller, str(tmp_path))))


def seen(robot):
    """What it sees, by the name of the object that is really nearest to each thing."""
    things, centres = robot.perception.look(LookRequest()).things, robot.simulator.truth().centres
    found = {}
    for thing in things:
        middle = *geometry.centre(thing.shape), (thing.shape.top + thing.shape.bottom) / 2
        found[min(centres, key=lambda name: math.dist(centres[name], middle))] = thing
    assert len(found) == len(things), "an object was seen as two"
    return found


def wall(millimetres, grey=128):
    return np.full((240, 320, 3), grey, np.uint8), np.full((240, 320), millimetres, np.uint16)


@pytest.mark.parametrize(("millimetres", "error"), [(700, 1.85), (1400, 7.4)])
def test_the_error_grows_with_the_square_of_the_range(millimetres, error):
    noise = StereoNoise(617, (320, 240), seed=1)
    first, second = (noise(*wall(millimetres))[1].astype(float) for _ in range(2))
    read = (first > 0) & (second > 0)
    pairs = read[:, 1:] & read[:, :-1]

    assert first[read].std() == pytest.approx(error, rel=0.15)
    assert 0.2 < np.corrcoef(first[read], second[read])[0, 1] < 0.6
    assert np.corrcoef(first[:, 1:][pairs], first[:, :-1][pairs])[0, 1] > 0.85


def test_depth_is_lost_on_black_and_on_one_side_of_a_near_thing():
    noise, (colour, depth) = StereoNoise(617, (320, 240), seed=1), wall(900)
    depth[:, 150:200] = 750
    lost = noise(colour, depth)[1] == 0

    assert lost[:, 145:148].mean() > 0.9
    assert lost[:, 203:206].mean() < 0.05
    assert (noise(*wall(900, grey=15))[1] == 0).mean() > 0.8


def test_a_hard_scene_is_seeded_and_has_twelve_things_of_which_some_touch():
    trial = hard_trial(7)
    standing = {item.at: footprint(item) for item in reversed(trial.scene.objects)}.values()
    gaps = [geometry.gap(a, b) for a in standing for b in standing if a is not b]

    assert trial == hard_trial(7) != hard_trial(8)
    assert len(trial.scene.objects) == 12
    assert min(gaps) > 0
    assert sum(gap < 0.002 for gap in gaps) >= 6


def test_a_still_table_is_split_and_labelled_once(robot_at, labeller, monkeypatch):
    calls = []
    for owner, name in ((solids, "split"), (labeller, "embed")):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, f=real, n=name: calls.append(n) or f(*a))
    robot = robot_at(hard_trial(4).scene)
    first = seen(robot)
    assert len(first) == 12
    assert calls == ["split", "embed"]

    for _ in range(4):
        assert seen(robot) == first
    assert calls == ["split", "embed"]


def test_things_that_touch_are_stacked_or_lie_in_a_bowl_are_told_apart(robot_at):
    scene = pantry(
        "red soup can 0.4 0.2 0",
        "blue juice box 0.4 0.252 0",
        "green tea box 0.58 0.2 90",
        "blue tuna can 0.58 0.2 0",
        "white bowl 0.55 -0.15 0",
        "red apple 0.55 -0.15 0",
        "yellow block 0.38 -0.02 20",
        "blue block 0.38 -0.02 20",
    )
    robot = robot_at(scene)
    things, belief = seen(robot), robot.decision.belief

    assert things.keys() == {item.name for item in scene.objects}
    for item in (item for item in scene.objects if item.name != "yellow block"):  # It is covered.
        assert geometry.centre(things[item.name].shape) == pytest.approx(item.at, abs=0.008)
    names = {thing.id: name for name, thing in things.items()}
    assert {names[i]: names[belief.support(i)] for i in names if belief.support(i) in names} == {
        "blue tuna can": "green tea box",
        "red apple": "white bowl",
        "blue block": "yellow block",
    }


def test_nothing_is_measured_with_a_piece_of_the_neighbour_that_it_touches(robot_at):
    scene = hard_trial(11).scene
    things = seen(robot_at(scene))

    for item in scene.objects:
        length = geometry.box(footprint(item))[1][1]
        assert geometry.length(things[item.name].shape) < length + 0.015, item.name


@pytest.mark.parametrize(
    ("seed", "kind"),
    [(310041, "orange"), (310072, "tuna can"), (310088, "banana")],
    ids=["against a taller carton", "in a banana's crook", "with its middle behind a bottle"],
)
def test_a_crowded_thing_is_seen_whole_and_alone(robot_at, seed, kind):
    robot = robot_at(hard_trial(seed).scene)
    item, things = robot.simulator.find(kind), robot.perception.look(LookRequest()).things
    thing = min(things, key=lambda one: math.dist(geometry.centre(one.shape), item.at))

    assert geometry.length(thing.shape) == pytest.approx(
        geometry.box(footprint(item))[1][1], rel=0.2
    )
    assert thing.shape.top == pytest.approx(KINDS[kind].height, abs=0.008)


@pytest.mark.parametrize(("y", "support"), [(0.01, "can"), (0.05, "table")])
def test_a_carton_whose_foot_is_hidden_by_a_can_is_not_on_the_can(y, support):
    def standing(name, y, bottom, top):
        square = geometry.flatten(np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 0.03 + (0.5, y))
        return Thing(name, name, "", Shape(square, square, bottom, top, top))

    things = standing("can", 0, 0, 0.035), standing("carton", y, 0.035, 0.15)

    assert believe(Sighting(0, things, 0), "", 1, PANDA).support("carton") == support


def test_a_thing_stays_itself_behind_a_box_and_in_the_hand(robot_at):
    robot = robot_at(
        pantry("yellow lemon 0.42 0 90", "red cereal box 0.5 0.3 90", "blue plate 0.5 -0.25 0")
    )
    before = {name: thing.id for name, thing in seen(robot).items()}
    box = robot.simulator.find("red cereal box")

    robot.simulator.move(box.model_copy(update={"at": (0.48, 0)}))
    assert not seen(robot)["yellow lemon"].visible
    robot.simulator.move(box)
    assert robot.user_says("put the lemon on the plate").status == "done"
    assert robot.is_("yellow lemon", "inside", "blue plate")
    assert {name: thing.id for name, thing in seen(robot).items()} == before


def test_a_half_hidden_box_is_measured_again_when_it_is_uncovered(robot_at):
    robot = robot_at(pantry("green tea box 0.42 0.05 90", "red cereal box 0.48 0 90"))
    half = seen(robot)["green tea box"]
    robot.simulator.remove("red cereal box")
    whole = seen(robot)["green tea box"]

    assert geometry.length(half.shape) < 0.08
    assert whole.id == half.id
    assert geometry.length(whole.shape) == pytest.approx(0.105, abs=0.01)


@pytest.mark.parametrize(
    ("theme", "relation", "words", "tilt"),
    [("yellow banana", "near", "next to", 0), ("red jam jar", "stacked", "on", 2)],
)
def test_it_moves_groceries_on_a_level_or_tilted_table(labeller, theme, relation, words, tilt):
    scene = pantry(f"{theme} 0.45 -0.22 30", "blue tea box 0.5 0.2 70", tilt=(tilt, 0))
    item, box = scene.objects
    command = f"put the {item.kind} {words} the tea box"

    assert play(Trial(scene, command, relation, (item,), box), labeller).faults == ()


@pytest.mark.parametrize(
    ("seed", "command"),
    [
        (200165, "put the orange in the orange bowl"),  # It and a banana block each other.
        (310098, "put the tuna can to the left of the jam jar"),  # The jar hems in what lies there.
        (330023, "put the juice box to the left of the pear"),  # The emptiest spot is out of reach.
    ],
)
def test_it_makes_room_on_a_crowded_table(labeller, seed, command):
    verdict = play(trial := hard_trial(seed), labeller)

    assert trial.command == command
    assert (verdict.faults, verdict.cleared) == ((), True)


def test_an_l_is_taken_across_one_of_its_arms():
    with closing(RgbdCamera(Simulator(PANDA, Scene(objects=())))) as camera:
        (colour, depth), lens = camera.render(), camera.optics
    picture = Picture(0, "", colour, (depth / 1000).astype("f4"), lens.intrinsics)
    cloud = Cloud(picture, lens.mount.matrix, PANDA.workspace)
    x, y, z = np.mgrid[0:0.16:0.002, 0:0.12:0.002, 0:0.031:0.01].reshape(3, -1)
    points = np.column_stack([x + 0.4, y, z])[(x < 0.03) | (y < 0.03)]

    spots = grasps(measure_in(cloud, points, np.ones(len(points), bool)), PANDA.gripper)
    assert spots
    for spot in spots:
        offsets = points[:, :2] - spot.position[:2]
        between = np.abs(offsets @ geometry.heading(spot.yaw + math.pi / 2)) < 0.01
        across = offsets[between] @ geometry.heading(spot.yaw)
        assert across.min() == pytest.approx(-0.015, abs=0.004)
        assert across.max() == pytest.approx(0.015, abs=0.004)
        assert spot.gap > 0.032
