from tutee_core.dialogue.turns import Turns
from tutee_core.errors import refusal
from tutee_core.messages import ASIDE, GOES_ON, Code, Event, EventKind, Utterance
from tutee_core.recovery.outages import Notice


class Chat:
    def __init__(self):
        self.log, self.told = [], 0
        self.turns = Turns(self, self)

    def tell(self, text):
        self.log.append(text)
        self.told += 1
        return self.told

    def edit(self, edit):
        if not edit.operation:
            raise refusal(Code.INVALID, "as any world does")
        self.log.append(edit.operation)

    def taken(self, line):
        pass

    def notified(self, notice):
        self.log.append(notice.code.upper())

    def show(self, event):
        self.log.append(event.kind.upper())

    def play(self, *script):
        """A string is typed, a pair is a notice, and a number is the robot finishing that line."""
        for step in script:
            if isinstance(step, str):
                self.turns.typed(step)
            elif isinstance(step, tuple):
                self.turns.notified(Notice(*step, "", self.told + 0.5))
            else:
                self.turns.heard(Event(EventKind.WAITING, utterance=step))
        return " ".join(self.log)


def test_piped_lines_each_get_a_turn():
    assert Chat().play("a", "b", 0, 1, 2) == "WAITING a WAITING b WAITING"


def test_a_line_typed_while_busy_earns_no_turn_of_its_own():
    assert Chat().play(0, "a", "b", 1, 2) == "WAITING a b WAITING"


def test_a_stop_and_an_edit_jump_the_queue():
    assert (
        Chat().play(0, "a", "b", "/sim remove x", "stop", "c", 1, 2, 3, 4)
        == "WAITING a remove b stop c WAITING"
    )


def test_an_edit_while_waiting_is_a_turn_even_when_it_is_wrong():
    assert (
        Chat().play(0, "/sim remove x", "/sim move x")
        == "WAITING remove WAITING SAID RESULT WAITING"
    )


def test_an_objection_jumps_the_queue_only_once_the_arm_moves():
    assert Chat().play(0, "a", "no") == "WAITING a"
    chat = Chat()
    chat.play(0, "a")
    chat.turns.heard(Event(EventKind.ACTION))
    assert chat.play("no") == "WAITING a ACTION no"


def test_input_that_ends_on_a_question_gets_a_result():
    chat = Chat()
    chat.play(0, "a")
    chat.turns.heard(Event(EventKind.WAITING, name="choice", utterance=1))
    chat.turns.ended()
    assert chat.log[-3:] == ["never mind", "SAID", "RESULT"]


def test_a_spoken_stop_drops_the_typed_lines_that_were_waiting():
    chat = Chat()
    chat.play(0, "grab a ball", "put it down")
    chat.turns.halted(2)
    chat.play(1)
    assert chat.log == ["WAITING", "grab a ball", "SAID", "WAITING"]


def test_a_typed_stop_spares_the_lines_typed_after_it():
    chat = Chat()
    chat.play(0, "grab a ball", "stop", "put it down")
    chat.turns.halted(2)
    chat.play(1, 2)
    assert chat.log[-1] == "put it down"


def test_a_spoken_line_is_the_robots_turn_unless_it_has_answered_already():
    chat = Chat()
    chat.overheard = chat.log.append
    chat.play(0)
    chat.turns.overheard(Utterance(7, "grab a ball"))
    assert not chat.turns.idle
    chat.play(7, 8)
    chat.turns.overheard(Utterance(8, "thanks"))
    assert chat.turns.idle and "thanks" in chat.log


def test_a_question_about_progress_jumps_the_queue_once_the_robot_moves():
    chat = Chat()
    chat.play(0, "a")
    chat.turns.heard(Event(EventKind.ACTION, utterance=1))
    assert chat.play("what are you doing?", 1, 2) == "WAITING a ACTION what are you doing? WAITING"


def test_a_robot_that_goes_on_unanswered_is_busy_again():
    chat = Chat()
    chat.play(0, "a")
    chat.turns.heard(Event(EventKind.WAITING, status=GOES_ON, utterance=1))
    assert chat.turns.idle
    chat.turns.heard(Event(EventKind.ACTION, utterance=1))
    assert not chat.turns.idle
    chat.play(1)
    assert (chat.turns.idle, chat.turns.goes_on) == (True, False)


def test_only_lines_from_elsewhere_are_shown_as_overheard_and_an_aside_holds_nothing_up():
    chat = Chat()
    chat.overheard = lambda line: chat.log.append(f"({line})")
    chat.play(0, "a")
    chat.turns.overheard(Utterance(1, "a"))
    chat.turns.overheard(Utterance(9, "what are you doing?"))
    chat.turns.heard(Event(EventKind.SAID, name=ASIDE, utterance=9))
    assert chat.play("b", 1) == "WAITING a (what are you doing?) SAID b"


def test_a_lost_node_drops_the_queue_and_what_is_typed_next_waits_for_it():
    lost, back = ("parser", "died"), ("parser", "back")
    assert Chat().play(0, "a", "b", lost, 1, back) == "WAITING a DIED SAID BACK WAITING"
    assert Chat().play(0, lost, "a", back, 1) == "WAITING DIED BACK a WAITING"
    assert Chat().play(0, ("console", "died"), "a") == "WAITING DIED a"


def test_a_line_that_no_node_remembers_still_gets_its_turn():
    notices = [(node, news) for news in ("died", "back") for node in ("intake", "dialogue")]
    assert Chat().play(0, "a", *notices).endswith("BACK RESULT WAITING")
