"""The console in a real browser, on one simulated robot. Each test leaves it idle."""

import os
import signal
import socket
import time
from contextlib import ExitStack, closing, contextmanager

import pytest
import soundfile
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from tests.rooms import Voices, mixed, needs_piper, whisper
from tests.ros.graphs import NAMESPACES, Graph, eventually
from tests.ros.pages import Page, needs_chromium
from tools.chromium import chromium
from tutee import msg
from tutee_core.routines import Method, Routine, do
from tutee_core.speech.sound import RATE, silence
from tutee_nodes.base import LATEST
from tutee_nodes.clients import MemoryClient
from tutee_nodes.graph import CONSOLE, HOME_GRAPH, SIM_GRAPH

pytestmark = needs_chromium
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
LONG_TASK = "put all the blocks in the bowl"


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    parameters = {
        "memory": {"home": str(tmp_path_factory.mktemp("home"))},
        "simulator": {"fast": True, "camera_rate": 5.0},
        "console": {"console_port": 0},
    }
    # The watchdog would end the nodes that are frozen here, and stop the arm by itself.
    nodes = [node for node in (*SIM_GRAPH, CONSOLE) if node.name != "watchdog"]
    with (
        closing(Graph(nodes, next(NAMESPACES), parameters)) as robot,
        chromium(1280, 800) as browser,
    ):
        yield Page(browser, robot)


@pytest.fixture
def page(opened):
    yield opened
    assert opened.faults() == []


@contextmanager
def frozen(robot, *names):
    pids = [robot.processes.children[name].pid for name in names]
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        for pid in pids:
            os.kill(pid, signal.SIGCONT)


def picture(page):
    return page.browser.execute_script("return document.querySelector('canvas').toDataURL()")


def test_a_click_on_the_picture_says_which_even_after_a_reload_and_undo_puts_it_back(page):
    page.robot.link.tell("hello")
    page.reply()
    page.type("pick up the block")
    assert page.reply().waits_for == "choice"

    page.browser.refresh()
    page.shows("#camera .tag.option", "green block")
    assert page.texts(".line p")[-2:] == ["hello", "pick up the block"]
    assert "Which block" in page.texts(".said p")[-1]
    before = eventually(lambda: len(shown := picture(page)) > 10_000 and shown)
    page.click_on("#camera", ".//*[local-name()='polygon'][normalize-space()='green block']")
    page.shows(".plan [aria-current]", "Picking up the green block")
    assert page.reply().status == "done" and page.robot.link.truth()["held"] == "green"
    page.shows("#caption", "Holding the green block")
    eventually(lambda: picture(page) != before)

    page.click("Undo")
    assert page.reply().status == "done" and page.robot.link.truth()["held"] is None


def test_a_task_is_taught_edited_and_undone_and_its_step_is_lit_until_the_stop(page):
    page.enter("A new task's name", "tidy up")
    assert page.reply().waits_for == "steps"
    page.type("put the red block in the bowl")
    page.reply()
    page.click("That's all")
    page.reply()
    page.shows(".task", "Put the red block in the bowl")

    page.click("Change step 1 of tidy up")
    page.enter("Step 1", LONG_TASK)
    page.reply()
    page.shows(".task .parts", "blocks in the bowl")
    page.click("Rename")
    page.enter("The new name", "clear away")
    page.reply()
    page.shows(".task summary", "Clear away")
    page.shows(".task summary:focus", "Clear away")
    page.click("Undo")
    page.reply()
    page.shows(".task summary", "Tidy up")

    page.type("tidy up")
    page.shows(".automaton [aria-current]", "blocks in the bowl")
    page.shows("#status", "Moving")
    page.click_on("#stop")
    assert page.robot.reply().status == "stopped"
    page.robot.reply()  # To the word itself.
    page.shows("#progress", "Nothing just now")


def test_by_keyboard_alone_a_rule_is_added_binds_and_is_removed(page):
    def tab_to(name):
        for _ in range(60):
            if page.browser.switch_to.active_element.accessible_name == name:
                return
            page.press(Keys.TAB)
        pytest.fail(f"the Tab key never reached {name}")

    tab_to("Tasks")
    page.press(Keys.RIGHT, Keys.TAB, "never touch the bowl", Keys.ENTER)
    assert page.reply().waits_for == "confirmation"
    tab_to("Yes")
    page.press(Keys.ENTER)
    page.reply()
    page.shows("#rule-list", "Never touch the bowl")
    page.press("pick up the bowl", Keys.ENTER)
    assert page.reply().code == "rule"

    tab_to("Remove the rule: never touch the bowl")
    page.press(Keys.SPACE)
    page.reply()
    page.press("/", "yes", Keys.ENTER)
    page.reply()
    page.shows("#rule-list", "No rules")


def test_markup_shows_as_text_and_every_control_has_a_name(page):
    task = Routine(f"wave {MARKUP}", (Method((do(f"put {MARKUP} down"),)),))
    MemoryClient(page.robot.node).write_tasks([task])
    page.type(MARKUP)
    page.robot.reply()
    page.click("Tasks")
    page.shows(".line p", MARKUP)
    page.shows(".task summary", MARKUP)
    page.shows(".task .parts", MARKUP)
    assert page.texts("main img, #log b, #tasks b") == []
    controls = page.browser.find_elements(By.CSS_SELECTOR, "button, input")
    assert all(one.accessible_name for one in controls if one.is_displayed())


def test_the_chat_stays_at_its_newest_line_when_the_window_changes(page):
    for _ in range(4):
        page.type("what can you do?")
        page.reply()
    hidden = "return log.scrollHeight - log.scrollTop - log.clientHeight"
    before = page.browser.get_window_size()
    for size in ((820, 1180), (1440, 900), (820, 1180), (before["width"], before["height"])):
        page.browser.set_window_size(*size)
        eventually(lambda: page.browser.execute_script(hidden) < 40)


def test_the_stop_key_halts_the_arm_with_intake_and_dialogue_frozen(page):
    plans = []
    page.robot.node.create_subscription(msg.Progress, "plan", plans.append, LATEST)
    page.type(LONG_TASK)
    page.shows("#status", "Moving")
    eventually(lambda: plans and plans[-1].stages)
    with frozen(page.robot, "intake", "dialogue"):
        page.press(Keys.ESCAPE)
        eventually(lambda: not plans[-1].stages)
    assert page.robot.reply().code == "stopped"  # Their silence would have made it "stale".
    page.robot.reply()  # To the word itself.


def test_a_lost_connection_is_said_plainly_and_then_picked_up(page):
    with frozen(page.robot, "console"):
        page.shows("#alarm", "This Stop button may not reach the robot")
        page.press(Keys.ESCAPE)
        page.shows("#alarm", "The stop did not reach the robot")
        page.robot.link.tell("thank you")
    page.shows(".line p", "thank you")
    page.shows("#status", "Ready")
    page.click("Health")
    page.shows("#health", "Fine")


@pytest.mark.slow_robot
def test_a_lost_node_shows_and_a_restarted_console_has_the_conversation(graph):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    robot = graph(*HOME_GRAPH, CONSOLE, console={"console_port": port})
    with chromium(1280, 800) as browser:
        page = Page(browser, robot)
        page.type("never touch the knife")
        page.reply()
        page.click("Health")
        for name in ("parser", "console"):
            eventually(lambda: set(page.texts("#health .level")) == {"Fine"})
            robot.processes.children[name].kill()
            page.shows("#status", "see Health" if name == "parser" else "Not connected")
            robot.processes.keep_alive()
            page.shows(".notice", f"The {name} node is back")
        assert page.texts(".line p") == ["never touch the knife"]
        page.click("Yes")
        assert robot.reply().status == "done"


@pytest.mark.slow_robot
@needs_piper
def test_push_to_talk_gives_a_command_and_a_stop(graph, tmp_path):
    whisper()  # So that no node waits for the download.
    recording = tmp_path / "microphone.wav"
    flags = (
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={recording}%noloop",
    )
    with ExitStack() as stack:
        robot, voices = graph(*HOME_GRAPH, CONSOLE, console={"console_port": 0}), Voices(stack)
        page = Page(stack.enter_context(chromium(820, 1180, *flags)), robot)
        button = page.browser.find_element(By.ID, "talk")

        def say(sound, hold):
            soundfile.write(recording, sound := mixed((1, 4 * sound)), RATE)
            if hold:
                ActionChains(page.browser).click_and_hold(button).perform()
            else:
                button.send_keys(Keys.SPACE)
            page.shows("#hint", "Listening")
            time.sleep(len(sound) / RATE + 2)
            if hold:
                ActionChains(page.browser).release().perform()
            else:
                button.send_keys(Keys.SPACE)

        say(silence(0.5), hold=True)
        page.shows("#hint", "I heard no words")
        say(voices("Go to the kitchen."), hold=True)
        assert page.reply().status == "done"
        page.shows(".room.here h3", "Kitchen")

        page.type("wait 100 seconds")
        page.shows(".said p", "waiting")
        say(voices("Stop."), hold=False)
        assert robot.reply().status == "stopped"
        assert page.faults() == []
