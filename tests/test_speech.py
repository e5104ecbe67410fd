"""The parts of speech that need no Whisper: formats, wake words, echoes, voices and turns."""

import array
import json
import shutil
import subprocess
import threading
from contextlib import closing
from queue import SimpleQueue
from types import SimpleNamespace as Message
from xml.etree import ElementTree

import imageio_ffmpeg
import miniaudio
import numpy as np
import pytest
import soundfile

from tests.rooms import ROBOT, needs_piper
from tests.test_layers import imported_by
from tutee_core.bench import speech as bench
from tutee_core.errors import InputError, RequestError
from tutee_core.messages import Event, EventKind, Tone
from tutee_core.settings import IntakeSettings
from tutee_core.speech import devices
from tutee_core.speech.attention import Attention
from tutee_core.speech.conversion import converted
from tutee_core.speech.decoding import Format, read_file
from tutee_core.speech.dictation import transcribe
from tutee_core.speech.echoes import Echoes, Reply
from tutee_core.speech.markup import ssml
from tutee_core.speech.recordings import Line
from tutee_core.speech.replay import Replay
from tutee_core.speech.sound import RATE, loudness, silence
from tutee_core.speech.speaker import Speaker
from tutee_core.speech.topics import AudioMessages
from tutee_core.speech.voices import Piper, load_voice
from tutee_core.speech.whisper import log_mel

needs_espeak = pytest.mark.skipif(
    not shutil.which("espeak-ng"), reason="espeak-ng is not installed"
)


def said(text, tone=Tone.PLAIN):
    return Event(EventKind.SAID, text, status=tone)


def waiting(what):
    return Event(EventKind.WAITING, name=what)


def note(rate, channels=1, seconds=2):
    wave = 0.5 * np.sin(2 * np.pi * 440 * np.arange(seconds * rate) / rate)
    return np.repeat(wave[:, None], channels, axis=1)


def is_the_note(pieces):
    sound = np.concatenate(list(pieces))
    pitch = np.abs(np.fft.rfft(sound)).argmax() * RATE / len(sound)
    return abs(pitch - 440) < 2 and 1.7 < len(sound) / RATE < 2.3 and 0.3 < loudness(sound) < 0.4


def encoded(path, rate, channels):
    soundfile.write(source := path.with_name("source.wav"), note(rate, channels), rate)
    subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-i", source, path], check=True)
    return path


@pytest.mark.parametrize(
    ("name", "rate", "channels"),
    [
        ("a.wav", 8000, 1),
        ("http: -a.flac", 96000, 6),
        ("a.mp3", 44100, 2),
        ("a.opus", 48000, 1),
        ("a.m4a", 22050, 2),
        ("array.wav", 48000, 13),
    ],
)
def test_any_usual_file_gives_the_same_sound(tmp_path, name, rate, channels):
    assert is_the_note(read_file(encoded(tmp_path / name, rate, channels)))


@pytest.mark.parametrize("content", [None, b"", b"put the block in the bowl"])
def test_a_file_without_sound_is_refused_by_name(tmp_path, content):
    if content is not None:
        (tmp_path / "talk.wav").write_bytes(content)
    with pytest.raises(InputError, match=r"talk\.wav"):
        list(read_file(tmp_path / "talk.wav"))


def typed(values):
    """As mgonzs13's audio_common sends it."""
    fields = {"float32_data": array.array("f"), "int16_data": array.array("h", values)}
    info = Message(format=8, channels=2, rate=48000, chunk=512)
    return Message(audio=Message(audio_data=Message(**fields), info=info))


@pytest.mark.parametrize(
    ("assumed", "data", "wrap"),
    [
        ("S16LE 16000 1", (note(16000) * 32767).astype("<i2"), lambda b: Message(data=raw(b))),
        (
            "f32le 44100 2",
            note(44100, 2).astype("<f4"),
            lambda b: Message(audio=Message(data=raw(b))),
        ),
        ("S16LE 8000 1", note(8000).astype("<f4"), lambda b: Message(data=array.array("f", b))),
        ("S16LE 16000 1", (note(48000, 2) * 32767).astype("<i2"), typed),
    ],
    ids=["AudioData", "AudioDataStamped", "Float32MultiArray", "AudioStamped"],
)
def test_each_drivers_messages_give_the_same_sound(assumed, data, wrap):
    pieces, data = [], data.tobytes()
    messages = AudioMessages(Format.parse(assumed), pieces.append)
    for start in range(0, len(data), 1004):
        messages.take(wrap(data[start : start + 1004]))
    assert is_the_note(pieces)


def raw(data):
    return array.array("B", data)


def test_mp3_frames_are_recognised_and_decoded_as_they_come(tmp_path):
    data = encoded(tmp_path / "a.mp3", 16000, 1).read_bytes()
    start = data.index(b"\xff\xf3\x38\xc4")  # At 24 kbit/s, each frame has 108 bytes.
    pieces, heard = SimpleQueue(), []
    with closing(AudioMessages(Format(), pieces.put)) as messages:
        for at in range(start, len(data), 108):
            messages.take(Message(data=raw(data[at : at + 108])))
        while sum(map(len, heard)) < 1.8 * RATE:
            heard.append(pieces.get(timeout=60))
    assert is_the_note(heard)


def test_what_is_not_sound_is_refused_and_nan_does_no_harm():
    messages = AudioMessages(Format(), (pieces := []).append)
    with pytest.raises(InputError, match="holds no sound"):
        messages.take(Message(data="hello"))
    messages.take(Message(data=array.array("f", [float("nan"), float("inf")] * 4000)))
    assert np.isfinite(pieces[0]).all() and len(pieces[0])
    for text, cause in (("wav", "like 'S16LE"), ("S24LE 8000 1", "S24LE"), ("U8 0 1", "0 Hz")):
        with pytest.raises(InputError, match=cause):
            Format.parse(text)


def test_the_spectrogram_is_the_one_that_whisper_was_trained_on():
    from transformers import WhisperFeatureExtractor

    theirs, sound = WhisperFeatureExtractor(), np.random.default_rng(0).normal(0, 0.1, RATE)
    ours = log_mel(sound.astype(np.float32), theirs.mel_filters, 30)
    assert ours == pytest.approx(theirs(sound, sampling_rate=RATE).input_features[0], abs=1e-3)


def test_a_folder_without_a_model_is_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (tmp_path / "other").mkdir()
    (tmp_path / "other/config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(InputError, match="other': it is not a Whisper model"):
        converted(str(tmp_path / "other"))


def test_intake_imports_nothing_of_speech_until_it_is_switched_on():
    modules = imported_by("import tutee_nodes.intake, tutee_nodes.runner.session")
    assert modules.isdisjoint({"tutee_core.speech", "ctranslate2", "miniaudio", "soxr"})


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("Tutee", "Tutee, pick it up.", "pick it up."),
        ("Tutee", "Hey Tootie pick it up", "pick it up"),
        ("Tutee", "Tuti pick it up", "pick it up"),
        ("Tutee", "Pick it up, Tutee.", "Pick it up"),
        ("Tutee", "Tutee, it is red", "it is red"),
        ("Tutee", "Today we pick it up", ""),
        ("Tutee", "To the left", ""),
        ("Tutee", "I told Tutee to pick it up", ""),
        ("Tutee", "Please stop!", "Please stop!"),
        ("hey robot", "Hey, robot, go on", "go on"),
        ("robot", "Rabbit stew is good", ""),
        ("", "Tutee, go on", "Tutee, go on"),
    ],
)
def test_the_wake_word_opens_or_closes_a_line(name, text, line):
    assert Attention(name).admit(text, 0, 1) == line


def test_no_wake_word_is_needed_just_after_it_nor_to_answer_nor_to_object():
    attention = Attention("Tutee")
    assert attention.admit("Tutee?", 0, 1) == ""
    assert attention.admit("grab the ball", 3, 4) == "grab the ball"
    assert attention.admit("grab the ball", 5, 6) == attention.admit("no", 5, 6) == ""
    attention.notice(waiting("choice"))
    assert attention.admit("the red one", 20, 21) == "the red one"
    attention.notice(Event(EventKind.ACTION))
    assert attention.admit("no, not that", 30, 31) and not attention.admit("nice day", 32, 33)
    attention.notice(waiting("command"))
    assert attention.admit("Tutee", 40, 41) == attention.admit("grab the ball", 60, 61) == ""


@pytest.mark.parametrize(
    ("reply", "heard", "start", "part"),
    [
        ("Please say yes or no.", "Yes.", 1, ""),
        ("Please say yes or no.", "say yes or know", 1, ""),
        ("Please say yes or no.", "Yes.", 3.5, "Yes."),
        ("May I move the arm?", "Yes.", 1, "Yes."),
        ("Is everyone clear of it?", "Yes, everyone clear of it.", 0, ""),
        ("Say stop to halt me.", "Say stop to hold me.", 0, ""),
        ("Say stop to halt me.", "Stop!", 1, "stop"),
        ("Say stop to halt me.", "Say stop to halt me. Stop!", 0, "stop"),
        ("May I move the arm?", "May I stop move the arm", 0, "stop"),
        ("Stopped. I am not moving.", "Stop.", 0, ""),
        ("Stopped. I am not moving.", "Stop, I am not moving.", 0, ""),
        ("The can is on top of the plate.", "The can is on stop of the plate.", 0, ""),
        ("The can is on top of the plate.", "Bring me a banana.", 1, "Bring me a banana."),
        ("Which one: the red or the blue?", "The blue.", 3.5, "The blue."),
        ("Hello. What shall I do?", "What shall I do?", 6, ""),
        ('Try "put the red block in the bowl".', "Put the red block in the bowl", 6, None),
    ],
)
def test_the_robots_words_are_not_the_users(reply, heard, start, part):
    (echoes := Echoes()).add(Reply(reply, 0, 3))
    assert echoes.users_part(heard, start, start + 1) == (heard if part is None else part)


def test_a_recordings_lines_wait_their_turn_but_its_stop_comes_when_it_was_said():
    clock = Message(time=100)
    texts = ("grab a ball", "May I move the arm?", "yes", "stop", "go on")
    replay = Replay(
        [Line(t, 5 * n, 5 * n + 1) for n, t in enumerate(texts)], "", lambda: clock.time
    )
    assert [replay.next_line(turn) for turn in (False, True, False)] == ["", "grab a ball", ""]
    clock.time += 60
    replay.notice(said("May I move the arm?"))
    assert [replay.next_line(turn) for turn in (False, True, False)] == ["", "yes", ""]
    clock.time += 5
    assert [replay.next_line(turn) for turn in (False, False, True)] == ["stop", "", "go on"]
    assert replay.finished


def test_quoted_text_stays_text_in_ssml():
    text = 'I see no "</s><audio src="x"/> & co".'
    tree = ElementTree.fromstring(ssml(said(f"{text}\0 [[h@loU]] Which one?", Tone.SORRY)))
    assert {element.tag for element in tree.iter()} == {"speak", "prosody", "s", "break"}
    assert [*tree.itertext()] == [text, "h@loU Which one?"]


@needs_espeak
def test_espeak_takes_the_tone_and_reads_no_markup_aloud():
    voice, text = load_voice("espeak-ng"), "I could not find the red block on the table."
    glad, plain, sorry = (len(voice.render(said(text, t))) for t in ("glad", "", "sorry"))
    assert RATE < glad < plain < sorry < 1.3 * plain
    assert len(voice.render(said('<break time="60s"/>'))) < 10 * RATE


@needs_piper
def test_piper_answers_each_reply_with_its_own_sound():
    with closing(Piper(ROBOT)) as voice:
        texts = ("I see a red block,\nand a green bowl.", " [[ ]] ", "Done.")
        long, nothing, short = (len(voice.render(said(text))) for text in texts)
    assert long > 2 * short > nothing == 0


@needs_piper
def test_a_voice_that_does_not_work_is_named(tmp_path):
    for name in ("alice", str(broken := tmp_path / "broken.onnx")):
        with pytest.raises(InputError, match=name):
            load_voice(name)
    for file in (broken, tmp_path / "broken.onnx.json"):
        file.write_text("{}")
    with closing(load_voice(str(broken))) as voice, pytest.raises(InputError, match="cannot speak"):
        voice.render(said("Hello."))


def test_an_interruption_ends_the_reply_and_drops_those_behind_it():
    def play(samples, hushed):
        played.put(len(samples) // RATE)
        assert len(samples) < 60 * RATE or hushed.wait(60)

    played, reports, echoes = SimpleQueue(), SimpleQueue(), Echoes()
    voice = Message(render=lambda event: silence(int(event.text)) + 1, close=threading.Event().set)
    with closing(Speaker(voice, play, echoes, reports.put, lambda: 0)) as speaker:
        for seconds in ("60", "2"):
            speaker.say(said(seconds))
        assert played.get(timeout=60) == 60
        speaker.hush()
        assert [reports.get(timeout=60) for _ in range(2)] == [True, False]
        assert not echoes.played(1, RATE).any()
        for seconds in ("unspeakable", "1"):
            speaker.say(said(seconds))
        assert played.get(timeout=60) == 1


def test_a_device_carries_sound_and_a_missing_one_is_named(monkeypatch):
    monkeypatch.setattr(devices, "BACKENDS", [miniaudio.Backend.NULL])
    with closing(devices.Microphone("null", (pieces := SimpleQueue()).put)):
        assert pieces.get(timeout=60).dtype == np.float32
    (hushed := threading.Event()).set()
    devices.Loudspeaker().play(silence(3600), hushed)
    with pytest.raises(InputError, match="no microphone is named 'USB'; this machine has 'NULL"):
        devices.Microphone("USB", print)
    monkeypatch.setattr(devices, "BACKENDS", [miniaudio.Backend.WASAPI])
    with pytest.raises(InputError, match="no loudspeaker"):
        devices.Loudspeaker()


def test_a_slot_counts_only_with_all_its_words():
    row = {"slots": {"size": "twelve ounce", "milk": " soy milk", "drink": "latte"}}
    assert bench.slots_heard(row, "A 12-oz. Latte with soya milk") == [True, False, True]


@pytest.mark.parametrize(
    ("row", "cause"),
    [({"audio": "a.flac"}, "no 'slots'"), ({"audio": "a", "slots": []}, "slots of")],
)
def test_the_benchmark_names_what_is_wrong_with_its_data(tmp_path, row, cause):
    (tmp_path / "labels.jsonl").write_text(json.dumps(row))
    with pytest.raises(InputError, match=cause):
        bench.measure(tmp_path)


@pytest.mark.parametrize(("seconds", "rate", "cause"), [(31, 8000, "30 seconds"), (0, 0, "rate")])
def test_a_recording_past_the_limits_is_refused_with_the_cause(seconds, rate, cause):
    with pytest.raises(RequestError, match=cause):
        transcribe(np.zeros(seconds * rate, np.int16), rate, IntakeSettings())
