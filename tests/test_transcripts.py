"""Results from another program's speech recogniser."""

from types import SimpleNamespace

import pytest

from tutee_core.language.intake import Intake
from tutee_core.messages import Event, EventKind
from tutee_core.settings import IntakeSettings
from tutee_core.speech.station import Station


@pytest.fixture
def ears():
    def start(**changes):
        settings = IntakeSettings(hri_voices="humans/voices", **changes)
        room = SimpleNamespace(halts=[], lines=[], time=100.0)
        intake = Intake(settings, room.halts.append, room.lines.append)
        room.station = Station(settings, intake, id, now=lambda: room.time)
        room.take = room.station.transcripts.take
        return room

    return start


def test_a_stop_in_mid_sentence_halts_at_once_and_overrides_what_another_voice_had_begun(ears):
    room = ears(wake_word="Tutee")
    room.take("ann", "tutee pick up", "")
    room.take("bob", "oh stop", "")
    assert (len(room.halts), room.lines) == (1, [])

    room.take("ann", "", "Tutee, pick up the mug")
    room.take("bob", "", "oh top")

    command, stop = room.lines
    assert (command.text, command.source, stop.text) == ("pick up the mug", "speech", "stop")
    assert command.id < room.halts[0] <= stop.id


def test_talk_without_the_wake_word_and_the_robots_own_voice_are_passed_over(ears):
    room = ears(wake_word="Tutee")
    room.take("ann", "", "pick up the mug")
    room.station.notice(Event(EventKind.SAID, "Shall I stop, or go on with the mug?"), True)
    room.station.notice(Event(EventKind.WAITING, name="confirmation"))
    room.time += 1
    room.take("echo", "shall I stop", "")
    room.time += 2
    room.take("echo", "", "shall I stop or go on with the mug")
    assert (room.halts, room.lines) == ([], [])

    room.time += 2
    room.take("ann", "", "go on")
    assert [line.text for line in room.lines] == ["go on"]
