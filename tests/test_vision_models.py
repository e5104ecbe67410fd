"""Each back end, with real weights where they are small, and otherwise tiny and random."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers as hf
from pytest import approx
from safetensors.torch import load_file, save_file

from tests import tiny_vision
from tests.references import clipped, mask_iou, owl_regions, sam_masks
from tutee_core.cell.survey import Level
from tutee_core.cell.trials import (
    KNOWN,
    bowl_mask,
    known_picture,
    try_detector,
    try_encoder,
    try_masker,
)
from tutee_core.errors import InputError
from tutee_core.perception.encoder import Encoder
from tutee_core.perception.models.boxes import overlaps
from tutee_core.perception.models.classes import Classes
from tutee_core.perception.models.loading import load_detector, load_masker
from tutee_core.perception.models.pixels import resized

OWL, SAM2 = "google/owlvit-base-patch32", "facebook/sam2.1-hiera-tiny"
PICTURE = known_picture()
BOXES = list(KNOWN.values())
TINY_DETECTORS = ["owlv2", "grounding_dino", "detr", "mask2former"]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    root = tmp_path_factory.mktemp("models")
    return lambda kind: (
        str(folder) if (folder := root / kind).exists() else getattr(tiny_vision, kind)(folder)
    )


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


def count_calls(monkeypatch, kind, method):
    calls, real = [], getattr(kind, method)
    monkeypatch.setattr(kind, method, lambda *a, **k: calls.append(1) or real(*a, **k))
    return calls


def test_owl_vit_finds_the_mug_as_transformers_does():
    detector = load_detector(OWL)
    regions = detector.detect(PICTURE, ["mug", "blue bowl"])
    boxes, scores, labels = owl_regions(
        "OwlViTForObjectDetection", OWL, hf.OwlViTImageProcessorPil(), PICTURE, ["mug", "blue bowl"]
    )

    assert regions.boxes == approx(boxes, abs=0.1)
    assert regions.scores[np.arange(len(labels)), labels] == approx(scores, abs=1e-3)
    for best, box in zip(regions.scores.argmax(axis=0), BOXES, strict=True):
        assert overlaps(regions.boxes[best], box).item() > 0.8
    assert try_detector(detector).level is Level.OK


@pytest.mark.parametrize("picture", [PICTURE[:100, 80:240], PICTURE[40:200, 40:120]])
def test_owlv2_allows_for_its_padding(tiny, picture):
    processor = hf.Owlv2ImageProcessorPil(size={"height": 160, "width": 160})
    regions = load_detector(tiny("owlv2")).detect(picture, ["mug", "bowl"])
    boxes, scores, labels = owl_regions(
        "Owlv2ForObjectDetection", tiny("owlv2"), processor, picture, ["mug", "bowl"]
    )

    seen = (boxes[:, 2:] > boxes[:, :2]).all(axis=1)
    assert 0 < seen.sum() < len(seen)
    assert regions.boxes == approx(boxes[seen], abs=0.01)
    assert regions.scores.max(axis=1) == approx(scores[seen], abs=1e-4)
    assert (regions.scores.argmax(axis=1) == labels[seen]).all()


def test_owl_embeds_a_phrase_once(tiny, monkeypatch):
    detector = load_detector(tiny("owlv2"))
    calls = count_calls(monkeypatch, hf.models.owlv2.modeling_owlv2.Owlv2TextTransformer, "forward")
    first = detector.detect(PICTURE, ["mug", "bowl"])
    second = detector.detect(PICTURE, ["bowl", "can", "mug"])

    assert len(calls) == 3
    assert second.scores[:, [2, 0]] == approx(first.scores, abs=1e-6)


def test_grounding_dino_scores_each_phrase_by_its_own_tokens(tiny):
    name = tiny("grounding_dino")
    processor = hf.GroundingDinoProcessor(
        hf.GroundingDinoImageProcessorPil(), hf.AutoTokenizer.from_pretrained(name)
    )
    picture = PICTURE[:, :300]
    inputs = processor(picture, "red mug. bowl.", return_tensors="pt")
    output = hf.GroundingDinoForObjectDetection.from_pretrained(name)(**inputs)
    (found,) = processor.post_process_grounded_object_detection(
        output, threshold=-1, target_sizes=[picture.shape[:2]]
    )
    regions = load_detector(name).detect(picture, ["Red mug?", "bowl."])

    by_token = output.logits[0].sigmoid().numpy()  # [CLS] red mug . bowl . [SEP]
    assert regions.boxes == approx(clipped(found["boxes"], picture), abs=0.01)
    assert regions.scores[:, 0] == approx(by_token[:, 1:3].max(axis=1), abs=1e-4)
    assert regions.scores[:, 1] == approx(by_token[:, 4], abs=1e-4)
    assert regions.scores[:, 0] != approx(regions.scores[:, 1], abs=1e-2)


def test_grounding_dino_takes_more_phrases_than_a_caption_holds(tiny):
    detector = load_detector(tiny("grounding_dino"))
    full, rest = ["red mug", "blue mug", "red cup", "blue cup", "can"], ["bowl", "horse"]
    together, first, second = (detector.detect(PICTURE, some) for some in (full + rest, full, rest))

    split = len(first.boxes)
    assert together.boxes == approx(np.vstack([first.boxes, second.boxes]))
    assert together.scores[:split, :5] == approx(first.scores)
    assert together.scores[split:, 5:] == approx(second.scores)
    assert not together.scores[:split, 5:].any() and together.scores.any(axis=0).all()


def test_detr_agrees_with_transformers_and_keeps_regions_for_unknown_words(tiny):
    name = tiny("detr")
    processor = hf.DetrImageProcessorPil.from_pretrained(name)
    model = hf.DetrForObjectDetection.from_pretrained(name)
    output = model(**processor(PICTURE, return_tensors="pt"))
    (found,) = processor.post_process_object_detection(output, -1, [PICTURE.shape[:2]])
    regions = load_detector(name).detect(PICTURE, ["red mugs", "bowl", "couch", "horse", "lemon"])

    assert regions.boxes == approx(clipped(found["boxes"], PICTURE), abs=0.01)
    assert regions.scores.max(axis=1) == approx(found["scores"].numpy(), abs=1e-5)
    assert regions.scores.argmax(axis=1).tolist() == found["labels"].tolist()
    assert not regions.scores[:, 4].any()


def test_mask2former_agrees_with_transformers(tiny, monkeypatch):
    def forward(*arguments, real=hf.Mask2FormerForUniversalSegmentation.forward, **named):
        """Random masks reach every edge, so each is made a rectangle of its own."""
        output = real(*arguments, **named)
        output.masks_queries_logits.fill_(-1)
        for at, mask in enumerate(output.masks_queries_logits[0]):
            mask[at : 12 + at, 2 : 10 + at] = 1 + at / 12
        return output

    monkeypatch.setattr(hf.Mask2FormerForUniversalSegmentation, "forward", forward)
    name = tiny("mask2former")
    processor = hf.Mask2FormerImageProcessorPil.from_pretrained(name)
    model = hf.Mask2FormerForUniversalSegmentation.from_pretrained(name)
    (found,) = processor.post_process_instance_segmentation(
        model(**processor(PICTURE, return_tensors="pt")),
        threshold=0,
        target_sizes=[PICTURE.shape[:2]],
        return_binary_maps=True,
    )
    regions = load_detector(name).detect(PICTURE, list(tiny_vision.LABELS.values()))

    assert found["segments_info"]
    for segment, mask in zip(found["segments_info"], found["segmentation"], strict=True):
        rows, columns = np.nonzero(mask.numpy())
        box = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
        (same,) = np.flatnonzero(np.abs(regions.boxes - box).max(axis=1) <= 2)
        assert regions.scores[same, segment["label_id"]] == approx(segment["score"], rel=0.06)


@pytest.mark.parametrize("size", [None, (256, 256), (128, 512)])
def test_an_onnx_models_boxes_allow_for_its_padding(tmp_path, size):
    detector = load_detector(tiny_vision.onnx_model(tmp_path / "model.onnx", size))
    regions = detector.detect(PICTURE, ["blue bowls", "mug", "lemon"])

    assert regions.boxes[0] == approx(KNOWN["bowl"], abs=3)
    sigmoid = torch.tensor([2.0, -2.0, 1.0]).sigmoid().tolist()  # Two classes, and the mask.
    assert regions.scores[0] == approx([sigmoid[0] * sigmoid[2], sigmoid[1] * sigmoid[2], 0])


def test_an_onnx_model_is_checked_against_its_label_file(tmp_path):
    name, labels = tiny_vision.onnx_model(tmp_path / "m.onnx", (64, 64)), tmp_path / "labels.txt"
    (tmp_path / "m.txt").unlink()
    with pytest.raises(InputError, match="has no label file"):
        load_detector(name)
    labels.write_text("cup\nbowl\n")
    with pytest.raises(InputError, match=r"has 3 classes, but .*labels.txt names 2"):
        load_detector(name)
    labels.write_text("\ufeff# Ours\r\nCup \r\n\r\nBasin, Bowl\r\nhorse")
    assert load_detector(name).detect(PICTURE, ["cup", "bowl"]).scores.argmax() == 1
    with pytest.raises(InputError, match="needs an output pred_logits"):
        load_detector(tiny_vision.onnx_model(tmp_path / "m.onnx", outputs=("a", "b", "c")))


COCO = "cup|bowl|couch|tv|cell phone|hot dog|dog|teddy bear|orange|knife|toilet|refrigerator|N/A"
COCO += "|bottle|pottedplant|table-merged"


@pytest.mark.parametrize(
    ("phrase", "expected"),
    {
        "Knives": "knife",
        "big red bowls": "bowl",
        "orange cup": "cup",
        "cup of coffee": "cup",
        "mug": "cup",
        "sofa": "couch",
        "television": "tv",
        "fridge": "refrigerator",
        "phone": "cell phone",
        "cellphone": "cell phone",
        "potted plant": "pottedplant",
        "table": "table-merged",
        "dog": "dog",
        "hot dogs": "hot dog",
        "bear": None,
        "orange block": None,
        "bottle cap": None,
        "pot": None,
        "can": None,
        "n/a": None,
        "": None,
    }.items(),
)
def test_a_phrase_maps_to_the_class_that_it_names(phrase, expected):
    labels = COCO.split("|")
    found = Classes("coco", dict(enumerate(labels))).named_by(phrase)
    assert [labels[index] for index in found] == ([expected] if expected else [])


@pytest.mark.parametrize("kind", TINY_DETECTORS)
def test_a_detector_takes_odd_phrases_and_pictures(tiny, kind):
    detector = load_detector(tiny(kind))
    for picture, phrases in ((PICTURE[::-1, :60], []), (PICTURE[:3, :3], ["", "?", "mug " * 99])):
        regions = detector.detect(picture, phrases)
        assert len(regions.boxes) and regions.scores.shape == (len(regions.boxes), len(phrases))
        assert (clipped(regions.boxes, picture) == regions.boxes).all()
        assert ((regions.scores >= 0) & (regions.scores <= 1)).all()


def test_sam_2_outlines_the_bowl_and_encodes_the_picture_once(monkeypatch):
    masker, calls = load_masker(SAM2), count_calls(monkeypatch, hf.Sam2Model, "get_image_features")
    assert try_masker(masker).level is Level.OK
    mug, bowl = masker.masks(PICTURE, BOXES)

    assert mask_iou(bowl, bowl_mask()) > 0.93
    assert mug[160, 82] and not mug[180, 112] and not (mug & bowl).any()
    assert len(calls) == 1


@pytest.mark.parametrize("picture", [PICTURE, PICTURE[:, :200]])
def test_sam_agrees_with_transformers(tiny, picture):
    boxes = [(5 * at, 3 * at, 90 + at, 200 - at) for at in range(18)]
    masks = load_masker(tiny("sam")).masks(picture, boxes)

    assert 0.05 < masks.mean() < 0.95
    assert mask_iou(masks, sam_masks(tiny("sam"), picture, boxes, 256)).min() > 0.99


def test_sam_notices_that_a_buffer_holds_a_new_picture(tiny, monkeypatch):
    masker, buffer = load_masker(tiny("sam")), PICTURE.copy()
    calls = count_calls(monkeypatch, hf.SamModel, "get_image_embeddings")
    assert masker.masks(buffer, []).shape == (0, 240, 320) and not calls
    before = masker.masks(buffer, BOXES)
    buffer[:] = 255 - buffer

    assert (masker.masks(buffer, BOXES) != before).any() and len(calls) == 2


def test_clip_embeds_as_transformers_does(tiny, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    name, texts, crop = tiny("clip"), ["a mug", "a large blue bowl"], resized(PICTURE, 64, 64)
    pixels = hf.CLIPImageProcessorPil(size=64, crop_size=64)(crop, return_tensors="pt")
    tokens = hf.AutoTokenizer.from_pretrained(name)(texts, padding=True, return_tensors="pt")
    output, encoder = hf.CLIPModel.from_pretrained(name)(**tokens, **pixels), Encoder(name)

    odds = encoder.images([crop]) @ encoder.phrases(texts).T * encoder.sharpness
    assert odds == approx(output.logits_per_image.numpy(), abs=1e-3)
    assert try_encoder(name, encoder, 96).level is Level.FAULT


@pytest.mark.parametrize("kind", TINY_DETECTORS)
def test_the_doctor_reports_a_detectors_random_weights(tiny, kind):
    assert try_detector(load_detector(tiny(kind))).level is Level.FAULT


def test_the_doctor_reports_a_maskers_random_weights(tiny):
    assert try_masker(load_masker(tiny("sam"))).level is Level.FAULT


def test_the_doctor_does_not_judge_a_detector_of_other_things(tmp_path):
    detector = load_detector(tiny_vision.detr(tmp_path, {0: "bolt", 1: "washer"}))
    assert "has no class for a cup or a bowl" in try_detector(detector).text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("absent", None, "does not exist"),
        ("absent.pth", None, "does not exist"),
        ("", None, "has no config.json"),
        ("model.pt", "", "is a file, but not .onnx or .pth"),
        ("model.onnx", "<html>", "cannot load the detector .*[Pp]rotobuf"),
        ("model.pth", "", "tutee prepare --originals"),
    ],
)
def test_a_bad_name_is_an_error_with_its_cause(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    if content is not None:
        (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        load_detector(str(tmp_path / name))


def test_a_damaged_folder_is_an_error_with_its_cause(tiny, tmp_path):
    def refused(cause):
        with pytest.raises(InputError, match=cause):
            load_detector(str(folder))

    with pytest.raises(InputError, match="kind owlv2, which is no mask model"):
        load_masker(tiny("owlv2"))
    folder = Path(shutil.copytree(tiny("owlv2"), tmp_path / "model"))
    for file in folder.glob("tokenizer*"):
        file.unlink()
    refused("has no tokenizer files")
    weights = load_file(file := folder / "model.safetensors")
    save_file({key: weights[key].clone() for key in weights if "box_head" not in key}, file)
    refused("are missing or of another size, such as box_head")
    file.write_bytes(file.read_bytes()[:-100])
    refused("cannot load the vision model .*header")
    (folder / "config.json").write_text(json.dumps({"model_type": "bert"}))
    refused("kind bert, which is no detector")
