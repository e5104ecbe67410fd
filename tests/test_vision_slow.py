"""The large models and the original packages. `make test-vision` runs these."""

import re
import subprocess
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
import torch
from PIL import Image
from pytest import approx

from tests.references import clipped, mask_iou, sam_masks
from tutee_core.cell.survey import Level
from tutee_core.cell.trials import KNOWN, known_picture, try_detector, try_masker
from tutee_core.errors import InputError
from tutee_core.perception.models.boxes import corners, mask_confidence
from tutee_core.perception.models.loading import load_detector, load_masker
from tutee_core.perception.models.originals import install
from tutee_core.perception.models.pretrained import load_part, load_tokenizer

pytestmark = pytest.mark.slow_vision

SAM, BOXES = "facebook/sam-vit-base", list(KNOWN.values())
PICTURE = known_picture()[:, :300]
"""It scales to a whole number of pixels, where the libraries round differently."""
ORIGINAL_NAMES = {
    r"^vision_encoder.layers": "image_encoder.blocks",
    r"^vision_encoder": "image_encoder",
    r"patch_embed.projection": "patch_embed.proj",
    r"neck.conv1": "neck.0",
    r"neck.layer_norm1": "neck.1",
    r"neck.conv2": "neck.2",
    r"neck.layer_norm2": "neck.3",
    r"mask_embed.conv1": "mask_downscaling.0",
    r"mask_embed.layer_norm1": "mask_downscaling.1",
    r"mask_embed.conv2": "mask_downscaling.3",
    r"mask_embed.layer_norm2": "mask_downscaling.4",
    r"mask_embed.conv3": "mask_downscaling.6",
    r"upscale_conv1": "output_upscaling.0",
    r"upscale_layer_norm": "output_upscaling.1",
    r"upscale_conv2": "output_upscaling.3",
    r"layer_norm": "norm",
    r"\.point_embed\.": ".point_embeddings.",
    r"shared_embedding.positional_embedding": "pe_layer.positional_encoding_gaussian_matrix",
    r"(mlps\.\d|iou_prediction_head)\.layers\.0": r"\1.layers.1",
    r"proj_in": "layers.0",
    r"proj_out": "layers.2",
}


def expected(function, folder):
    Image.fromarray(PICTURE).save(folder / "picture.png")
    script = Path(__file__).with_name("in_originals.py")
    command = [install.python(), "-I", script, function, folder]
    subprocess.run(command, env=install.environment(), check=True, timeout=900)
    return list(np.load(folder / "expected.npz").values())


def in_pixels(centred):
    return clipped(corners(centred, *PICTURE.shape[:2]), PICTURE)


def workers():
    return [one for one in psutil.Process().children() if "worker.py" in " ".join(one.cmdline())]


@pytest.fixture(scope="module")
def library_masks():
    return sam_masks(SAM, known_picture(), BOXES)


def test_detr_without_timm_is_detr_with_it(tmp_path):
    boxes, by_class = expected("detr", tmp_path)
    detector = load_detector("facebook/detr-resnet-50")
    regions = detector.detect(PICTURE, ["mug", "bowls"])

    assert regions.boxes == approx(in_pixels(boxes), abs=0.05)
    assert regions.scores == approx(by_class[:, [47, 51]], abs=1e-3)
    assert try_detector(detector).level is Level.OK


def test_sam_agrees_with_transformers(library_masks):
    masker = load_masker(SAM)
    assert try_masker(masker).level is Level.OK
    assert mask_iou(masker.masks(known_picture(), BOXES), library_masks).min() > 0.995


def test_segment_anything_gives_the_same_masks_from_the_same_weights(library_masks, tmp_path):
    weights = {}
    for key, value in load_part("SamModel", SAM).state_dict().items():
        for old, new in ORIGINAL_NAMES.items():
            key = re.sub(old, new, key)
        weights[key] = value
    torch.save(weights, tmp_path / "sam.pth")
    masker = load_masker(str(tmp_path / "sam.pth"))
    for worker in workers():  # It is started again.
        worker.kill()
        while worker.status() != psutil.STATUS_ZOMBIE or worker.num_threads() > 1:
            time.sleep(0.01)

    assert try_masker(masker).level is Level.OK
    assert mask_iou(masker.masks(known_picture(), BOXES), library_masks).min() > 0.995


@pytest.mark.parametrize(
    ("function", "name"), [("grounding_dino", "random.pth"), ("hub_grounding_dino", "model")]
)
def test_a_full_sized_grounding_dino_scores_as_where_it_was_saved(function, name, tmp_path):
    boxes, by_token = expected(function, tmp_path)  # [CLS] red mug . bowl . [SEP]
    detector = load_detector(str(tmp_path / name))
    regions = detector.detect(PICTURE, ["red mug", "bowl"])

    assert by_token[:, 1:5].std() > 0.02
    same = np.abs(regions.boxes - in_pixels(boxes)).max(axis=1) < 0.05
    assert same.mean() > 0.98  # Proposals that nearly tie may change places.
    assert regions.scores[same, 0] == approx(by_token[same, 1:3].max(axis=1), abs=1e-3)
    assert regions.scores[same, 1] == approx(by_token[same, 4], abs=1e-3)
    assert try_detector(detector).level is Level.FAULT


def test_a_full_sized_mask2former_scores_as_where_it_was_saved(tmp_path):
    masks, by_class = expected("hub_mask2former", tmp_path)
    regions = load_detector(str(tmp_path / "model")).detect(PICTURE, ["cup", "bowl"])

    errors = np.abs(regions.scores - by_class[:, :2] * mask_confidence(masks)[:, None])
    assert np.quantile(errors, 0.95) < 1e-4  # A pixel on the edge of a small mask may flip.


class Intruder:
    def __init__(self, file):
        self.file = file

    def __reduce__(self):
        return Path.touch, (self.file,)


def test_a_bad_checkpoint_is_refused_with_its_cause(tmp_path):
    def refused(cause, saved=None, load=load_masker):
        if saved:
            torch.save(saved, file)
        with pytest.raises(InputError, match=cause):
            load(str(file))

    file, key, before = tmp_path / "bad.pth", "image_encoder.pos_embed", workers()
    refused("Python objects besides weights", {"model": Intruder(tmp_path / "ran")})
    assert not (tmp_path / "ran").exists()
    refused("its size, 5, is not that of vit_b", {key: torch.zeros(5)})
    refused("weights are missing", {key: torch.zeros(768)})
    refused("not a checkpoint of Grounding DINO", load=load_detector)
    file.write_bytes(file.read_bytes()[:-200])
    refused("cut short")
    assert set(workers()) <= set(before)


def test_a_tokenizer_is_fetched_when_only_its_models_configuration_is_cached(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    load_part("AutoConfig", name := "google/owlvit-base-patch32")
    assert not list(tmp_path.rglob("vocab.json"))

    assert load_tokenizer(name).tokenize("a mug") == ["a</w>", "mug</w>"]
    assert list(tmp_path.rglob("vocab.json"))
