"""Speech through the real wiring: a recording to `tutee run`, and sound on a topic."""

import json
from contextlib import ExitStack
from queue import SimpleQueue

import numpy as np
import pytest
import soundfile
import soxr
from hri_msgs.msg import IdsList, LiveSpeech
from rclpy.qos import QoSProfile, ReliabilityPolicy
from std_msgs.msg import Int16MultiArray

from tests.rooms import Voices, mixed, needs_piper, whisper
from tests.ros.graphs import PATIENCE, eventually
from tests.ros.test_run import piped
from tutee import msg
from tutee_core.language.tokens import is_stop
from tutee_core.speech.sound import RATE, silence
from tutee_nodes.base import HEARTBEAT, LATEST, QUEUED, RETAINED
from tutee_nodes.graph import NodeSpec


@pytest.fixture(scope="module")
def voices():
    whisper()  # So that no node waits for the download.
    with ExitStack() as stack:
        yield Voices(stack)


@needs_piper
@pytest.mark.slow_robot
def test_each_utterance_in_a_recording_is_a_turn_and_then_the_run_ends(tmp_path, voices):
    sound = mixed((0.5, voices("Pick up the block.")), (4, voices("The red one.")))
    stereo = np.repeat(soxr.resample(sound, RATE, 44100)[:, None], 2, axis=1)
    soundfile.write(tmp_path / "talk.flac", stereo, 44100)

    done = piped(tmp_path, b"", "--json", "--fast", "--audio", str(tmp_path / "talk.flac"))

    events = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 0, done.stderr
    turns = [e.get("for", "heard") for e in events if e["event"] in ("waiting", "heard")]
    assert turns == ["command", "heard", "choice", "heard", "command"]
    assert "red" in events[-2]["held"]


def test_a_file_that_is_not_sound_ends_the_run_before_it_starts(tmp_path):
    (tmp_path / "talk.wav").write_text("pick up the block")
    done = piped(tmp_path, b"", "--audio", str(tmp_path / "talk.wav"))
    assert done.returncode == 2 and b"cannot read sound from" in done.stderr


@needs_piper
def test_a_stop_on_an_audio_topic_halts_and_a_silent_topic_is_a_fault(graph, voices):
    parameters = {"audio": "mic/audio", "audio_format": "S16LE 48000 1"}
    node = graph(NodeSpec("intake"), intake=parameters).node
    halts, heard, problems = SimpleQueue(), SimpleQueue(), []
    node.create_subscription(msg.Halt, "halt", halts.put, RETAINED)
    lines = node.create_subscription(msg.Utterance, "heard", heard.put, QUEUED)
    node.create_subscription(
        msg.Heartbeat, "heartbeat", lambda beat: problems.append(beat.problem), HEARTBEAT
    )
    eventually(lambda: problems and "mic/audio" in problems[-1])

    qos = QoSProfile(depth=100, reliability=ReliabilityPolicy.RELIABLE)
    microphone = node.create_publisher(Int16MultiArray, "mic/audio", qos)
    eventually(lambda: microphone.get_subscription_count() and lines.get_publisher_count())
    sound = soxr.resample(mixed((0.5, voices("Stop.")), (1, silence(1.5))), RATE, 48000)
    for piece in np.array_split((sound * 32767).astype(np.int16), 25):
        microphone.publish(Int16MultiArray(data=piece.tolist()))

    line = heard.get(timeout=PATIENCE)
    assert is_stop(line.text) and line.source == "speech"
    assert halts.get(timeout=PATIENCE).utterance <= line.id
    eventually(lambda: "" in problems[[bool(p) for p in problems].index(True) :])


def test_a_ros4hri_voice_gives_commands_and_stops_in_mid_sentence(graph):
    node = graph(NodeSpec("intake"), intake={"hri_voices": "humans/voices"}).node
    halts, heard = SimpleQueue(), SimpleQueue()
    node.create_subscription(msg.Halt, "halt", halts.put, RETAINED)
    node.create_subscription(msg.Utterance, "awaited", heard.put, RETAINED)
    tracked = node.create_publisher(IdsList, "humans/voices/tracked", LATEST)
    tracked.publish(IdsList(ids=["4f/../x", "", "anonymous_speaker"]))
    voice = node.create_publisher(LiveSpeech, "humans/voices/anonymous_speaker/speech", 10)
    eventually(voice.get_subscription_count)

    voice.publish(LiveSpeech(incremental="pick up"))
    voice.publish(LiveSpeech(final="pick up the mug"))
    voice.publish(LiveSpeech(incremental="no no stop"))

    line = heard.get(timeout=PATIENCE)
    assert (line.text, line.source) == ("pick up the mug", "speech")
    assert halts.get(timeout=PATIENCE).utterance > line.id
