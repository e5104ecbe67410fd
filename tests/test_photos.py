"""Finding named things in photos, with the real detector and image-text model."""

import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests import tiny_vision
from tutee_core.bench.photos import Answers
from tutee_core.cell.trials import KNOWN, known_picture
from tutee_core.errors import InputError
from tutee_core.perception import choice
from tutee_core.perception.models.boxes import overlaps
from tutee_core.perception.models.interface import Regions
from tutee_core.perception.photos.candidates import detect_closely, distinct
from tutee_core.perception.photos.files import read_photo
from tutee_core.perception.photos.finder import Finder
from tutee_core.perception.photos.looking import answer, look
from tutee_core.perception.photos.wording import read_phrase
from tutee_core.settings import PerceptionSettings
from tutee_core.vocabulary import load_vocabulary

PICTURE = known_picture()
MUG, BOWL = KNOWN["cup"], KNOWN["bowl"]


class Mistaken:
    """A detector with set opinions of the mug and the bowl, for the other model to correct."""

    name = choice.LIGHT_DETECTOR

    def __init__(self):
        self.opinions = {}

    def detect(self, picture, phrases):
        scores = np.array([self.opinions.get(phrase, (0, 0)) for phrase in phrases], np.float32).T
        shown = 2 * (picture.shape == PICTURE.shape)
        return Regions(np.array([MUG, BOWL], np.float32)[:shown], scores[:shown])


@pytest.fixture(scope="module")
def ask():
    finder = Finder(Mistaken(), PerceptionSettings())

    def ask(phrase, **opinions):
        finder.detector.opinions = opinions
        return answer(phrase, finder.find(PICTURE, [phrase])[0])

    return ask


def is_at(found, box):
    return overlaps(found.finds[0].box, box)[0, 0] > 0.5


def test_close_candidates_are_reranked(ask):
    assert is_at(ask("a mug", mug=(0.2, 0.24)), MUG)


def test_a_target_that_the_detector_has_no_class_for_is_relabelled(ask):
    assert is_at(ask("the mug", vase=(0.9, 0), bowl=(0, 0.9)), MUG)
    assert ask("a shoe", vase=(0.9, 0), bowl=(0, 0.9)).verdict == "not here"


def test_a_phantom_is_turned_down_where_a_real_thing_of_that_score_is_not(ask):
    assert ask("a laptop", laptop=(0.01, 0.15)).verdict == "not here"
    assert is_at(ask("a bowl", bowl=(0.01, 0.15)), BOWL)


def test_the_colour_is_checked(ask):
    assert is_at(ask("the blue bowl", bowl=(0.01, 0.4)), BOWL)
    assert ask("the yellow bowl", bowl=(0.01, 0.4)).verdict == "not here"


@pytest.mark.parametrize(
    ("phrase", "noun", "qualities"),
    [
        ("The open red box!", "box", ["open", "red"]),
        ("an orange", "orange", []),
        ("orange juice", "orange juice", []),
        ("a lamp that is on", "lamp", ["on"]),
    ],
)
def test_a_phrase_is_a_noun_and_what_can_be_checked_of_it(phrase, noun, qualities):
    wanted = read_phrase(phrase, load_vocabulary().colours)
    assert (wanted.noun, [words[0] for words in wanted.qualities]) == (noun, qualities)


def test_a_box_that_a_tile_cuts_off_is_dropped_and_the_others_are_moved_back():
    class Bright:
        def detect(self, picture, phrases):
            rows, columns = np.nonzero(picture[..., 0])
            boxes = [[columns.min(), rows.min(), columns.max(), rows.max()]] if len(rows) else []
            return Regions(np.array(boxes, np.float32).reshape(-1, 4), np.ones((len(boxes), 1)))

    picture = np.zeros((400, 600, 3), np.uint8)
    picture[300:341, 300:401] = 255  # Across the edge of the lower left tile.
    regions = detect_closely(Bright(), picture, ["patch"])
    assert regions.boxes.tolist() == [[300, 300, 400, 340]] * 2
    assert len(list(distinct(regions.boxes, regions.scores[:, 0]))) == 1


def test_look_finds_things_in_a_grey_photo_that_was_taken_sideways(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways = Image.fromarray(PICTURE).convert("L").rotate(90, expand=True)
    sideways.save(tmp_path / "desk.jpg", exif=exif, quality=95)
    command = [sys.executable, "-c", "from tutee_nodes.cli import main; raise SystemExit(main())"]
    output = subprocess.check_output(
        [*command, "look", "desk.jpg", "a mug", "a bicycle", "--json"], cwd=tmp_path
    )
    mug, bicycle = json.loads(output)["answers"]
    assert overlaps(mug["finds"][0]["box"], MUG)[0, 0] > 0.5
    assert (bicycle["verdict"], bicycle["finds"]) == ("not here", [])
    drawn = read_photo(tmp_path / "desk-look.png").astype(int)
    assert drawn.shape == PICTURE.shape and np.ptp(drawn, axis=2).max() > 200


def test_deep_and_transparent_photos_are_read_as_a_viewer_shows_them(tmp_path):
    ramp = np.tile(np.linspace(0, 65535, 64).astype(np.uint16), (32, 1))
    Image.fromarray(ramp).save(tmp_path / "deep.png")
    assert read_photo(tmp_path / "deep.png")[0, [0, 32, 63], 0].tolist() == [0, 129, 255]
    Image.new("RGBA", (32, 32)).save(tmp_path / "clear.png")
    assert read_photo(tmp_path / "clear.png").min() == 255


@pytest.mark.parametrize(
    ("photo", "phrase", "drawing", "cause"),
    [
        ("gone.png", "a mug", "out.png", "does not exist"),
        ("text.png", "a mug", "out.png", "not in a known format"),
        ("cut.png", "a mug", "out.png", "cannot be read"),
        ("good.png", "the", "out.png", "names nothing"),
        ("good.png", "a mug", "good.png", "would overwrite"),
        ("good.png", "a mug", "out.txt", "should end in"),
        ("good.png", "a mug", "no/out.png", "folder"),
    ],
)
def test_bad_input_is_told_before_a_model_loads(tmp_path, photo, phrase, drawing, cause):
    Image.fromarray(PICTURE).save(tmp_path / "good.png")
    (tmp_path / "text.png").write_text("hello")
    (tmp_path / "cut.png").write_bytes((tmp_path / "good.png").read_bytes()[:2000])
    with pytest.raises(InputError, match=cause):
        look(tmp_path / photo, [phrase], tmp_path / drawing, PerceptionSettings(detector="/none"))


def test_a_cpu_needs_no_detector_for_depth(monkeypatch):
    monkeypatch.setattr(choice, "has_gpu", lambda: False)
    assert choice.choose(PerceptionSettings()) == choice.Models(None, None)


def test_a_default_that_cannot_be_had_gives_way_but_a_named_model_does_not(
    tmp_path, monkeypatch, caplog
):
    gone, there = str(tmp_path / "gone"), tiny_vision.detr(tmp_path / "detr")
    monkeypatch.setattr(choice, "has_gpu", lambda: True)
    monkeypatch.setattr(choice, "DETECTORS", (gone, there))
    monkeypatch.setattr(choice, "MASKERS", (gone,))
    models = choice.choose(PerceptionSettings())
    assert (models.detector.name, models.masker) == (there, None)
    assert f"Trying {there}" in caplog.text and "Going on without one" in caplog.text
    with pytest.raises(InputError, match="does not exist"):
        choice.choose(PerceptionSettings(detector=gone))


def test_the_benchmark_counts_a_misplaced_box_as_a_false_find_and_a_miss():
    answers = Answers([(0.9, True), (0.2, True), (0.5, False), (0.1, False)], present=3)
    assert answers.f1[answers.down_to(0.5)] == pytest.approx(2 * 1 / (2 + 3))
    assert (answers.false_for(1), answers.false_for(2)) == (0, 1)
