"""The watch on real processes, what outlasts a restart, and trouble from outside the nodes."""

import resource
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import numpy as np
import psutil
import pytest

from tests.stories import PANDA, kinematics
from tutee_core.bench.faults import Sample, came_to_rest
from tutee_core.clock import PollingClock
from tutee_core.control.interlock import Interlock
from tutee_core.errors import RequestError
from tutee_core.messages import Utterance
from tutee_core.perception.perception import Perception
from tutee_core.recovery import watch as limits
from tutee_core.recovery.keepsakes import FOLDER, RESTARTED
from tutee_core.recovery.processes import STARTING, Heartbeat, local_process
from tutee_core.recovery.restarts import Restarts
from tutee_core.recovery.watch import TICK, Watch
from tutee_core.settings import ParserSettings, PerceptionSettings
from tutee_core.understanding.tiers import load_understanding

ASLEEP, BUSY = "input()", "while True: pass"


class Ward:
    """A watch whose seconds pass at once, over processes that pass for nodes."""

    def __init__(self, stack):
        self._stack, self.notices = stack, []
        self.watch = Watch("watchdog", self.notices.append, ["simulator"])

    def start(self, node, code=ASLEEP, package="tutee_nodes"):
        command = [sys.executable, "-S", "-c", f"print(flush=True)\n{code}", package, node]
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._stack.enter_context(child)
        self._stack.callback(child.kill)
        child.stdout.readline()
        born = round(psutil.Process(child.pid).create_time() * 1e9)
        child.beat = Heartbeat(node, "", born, socket.gethostname(), child.pid)
        return child

    def pass_(self, seconds, *beats):
        for _ in range(round(seconds / TICK)):
            for beat in beats:
                self.watch.hear(beat)
            self.watch.tick()

    def freeze(self, child):
        child.send_signal(signal.SIGSTOP)
        while psutil.Process(child.pid).status() != psutil.STATUS_STOPPED:
            time.sleep(0.01)

    @property
    def news(self):
        return [notice.code for notice in self.notices]


@pytest.fixture
def ward():
    with ExitStack() as stack:
        yield Ward(stack)


@pytest.fixture
def restart(tmp_path, monkeypatch):
    """Whatever is made after a call of it is a node's next life."""
    monkeypatch.setenv(FOLDER, str(tmp_path))
    return lambda: monkeypatch.setenv(RESTARTED, "1")


@contextmanager
def full_disk():
    limit = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limit[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)


def test_a_frozen_node_is_ended_and_is_back_only_once_it_is_ready(ward):
    first = ward.start("decision")
    ward.pass_(2, first.beat)
    ward.freeze(first)
    ward.pass_(1)
    assert (first.wait(), ward.watch.health()) == (-signal.SIGKILL, {"decision": "it has frozen"})

    second = ward.start("decision")
    ward.pass_(5, replace(second.beat, problem=STARTING), first.beat)
    assert (ward.news, ward.watch.health()) == (["froze"], {"decision": STARTING})
    ward.pass_(2, second.beat)
    assert (ward.news, ward.watch.health()) == (["froze", "back"], {"decision": ""})


def test_silence_ends_a_deadlocked_node_but_none_that_works_or_loads(ward, monkeypatch):
    stuck, solving, loading = ward.start("parser"), ward.start("decision", BUSY), ward.start("eye")
    ward.pass_(2, stuck.beat, solving.beat, replace(loading.beat, problem=STARTING))
    ward.pass_(4 * limits.ASLEEP)
    assert (stuck.wait(), solving.poll(), loading.poll()) == (-signal.SIGKILL, None, None)
    assert ward.watch.health()["decision"] == "its heartbeat has stopped"
    assert ward.watch.is_absent("decision", 1.0)

    monkeypatch.setattr(limits, "SPINNING", 0.02)
    while solving.poll() is None:
        ward.pass_(TICK)
    assert [notice.node for notice in ward.notices] == ["parser", "decision"]


def test_no_process_is_taken_for_a_node_that_it_is_not(ward):
    beat = ward.start("memory").beat
    assert local_process(beat)
    assert not local_process(replace(beat, host="elsewhere"))
    assert not local_process(replace(beat, started_ns=beat.started_ns - 5 * 10**9))
    assert not local_process(replace(beat, node="executor"))
    assert not local_process(ward.start("memory", package="other").beat)


def test_a_restart_is_told_even_if_no_silence_came_before_it(ward):
    far = Heartbeat("perception", "", 1, "workstation", 7)
    ward.pass_(2, far)
    ward.pass_(2, replace(far, started_ns=2))
    assert ward.news == ["died", "back"]


def test_a_node_that_dies_as_it_starts_is_told_of_only_if_it_comes_again(ward):
    first = ward.start("memory")
    ward.pass_(1, replace(first.beat, problem=STARTING))
    first.kill()
    first.wait()
    ward.pass_(5)
    assert ward.news == []
    ward.pass_(2, ward.start("memory").beat)
    assert ward.news == ["died", "back"]


def test_a_frozen_simulator_gets_time_to_wake(ward):
    world = ward.start("simulator")
    ward.pass_(2, world.beat)
    ward.freeze(world)
    ward.pass_(10)
    world.send_signal(signal.SIGCONT)
    ward.pass_(2, world.beat)
    assert (ward.news, world.poll()) == (["froze", "back"], None)
    ward.freeze(world)
    ward.pass_(40)
    assert world.wait() == -signal.SIGKILL


def test_a_new_watchdog_tells_what_died_in_its_absence(ward, restart):
    node = ward.start("memory")
    ward.pass_(2, node.beat)
    node.kill()
    node.wait()
    restart()
    Watch("watchdog", ward.notices.append)
    assert ward.news == ["died"]


def test_a_crash_loop_bad_input_and_a_lost_world_end_the_run():
    now = [0.0]
    restarts = Restarts(["simulator"], lambda: now[0])
    for _ in range(20):
        now[0] += 100
        assert restarts.objection("parser", -9) == ""
    verdicts = [restarts.objection("parser", 1) for _ in range(5)]
    assert verdicts[:4] == [""] * 4
    assert "exited with status 1. It has ended 5 times in a row" in verdicts[4]
    assert "could not start" in restarts.objection("memory", 2)
    assert "killed by SIGSEGV. Its world is gone" in restarts.objection("simulator", -11)


def test_an_executor_that_could_not_keep_its_latch_starts_latched(restart):
    def interlock():
        return Interlock(PollingClock(time.time), 1.0, latched=False)

    interlock()
    restart()
    interlock().check()
    with full_disk():
        interlock().latch("the stop service was called")
    with pytest.raises(RequestError, match="cannot tell whether I had been halted"):
        interlock().check()


def test_after_a_restart_no_object_is_taken_for_another(table, restart):
    def ids(robot):
        robot.user_says("what do you see?")
        return {thing.name: thing.id for thing in robot.decision.belief.things}

    before = ids(table(a="red block 0.4 0.2", b="green ball 0.5 -0.2"))
    restart()
    after = ids(table(c="yellow block 0.4 0.2", b="green ball 0.5 -0.2"))
    assert after["green ball"] == before["green ball"]
    assert after["yellow block"] not in before.values()


def test_a_full_disk_is_told_and_nothing_learned_is_lost(flat):
    robot = flat()
    robot.user_says("to freshen up, open the drawer")
    lines = "to wind down, switch on the lamp", "by gizmo I mean the apple"
    robot.user_says("never go to the kitchen")
    with full_disk():
        replies = [robot.user_says(line) for line in ("yes", *lines)]
    assert all(one.code == "storage" and "the disk is full" in one.text for one in replies)

    assert robot.user_says(lines[0]).status == "done"
    tasks = flat().user_says("what tasks do you know?").text
    assert "freshen up" in tasks and "wind down" in tasks


def test_a_model_server_that_accepts_and_never_answers_is_named_as_the_cause():
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/v1"
        parser = load_understanding(ParserSettings(llm_model="m", llm_url=url, llm_timeout=0.3))
        odd, plain = "the red one wants a new home", "pick up the red block"
        assert "the language model did not answer" in parser.parse(Utterance(1, odd)).reason
        assert parser.parse(Utterance(2, plain)).frames[0].verb == "pick"


def test_the_benchmark_sees_an_arm_that_sets_off_again():
    path = [0.0, 0.1, 0.2, 0.2, 0.2, 0.3, 0.301]
    samples = [Sample(at, at, np.add(PANDA.home, turn)) for at, turn in enumerate(path)]
    assert (came_to_rest(samples[:5]).stamp, came_to_rest(samples).stamp) == (2, 5)


@pytest.mark.parametrize("taken_away", [False, True])
def test_what_the_arm_hides_outlasts_a_restart_of_perception(restart, table, labeller, taken_away):
    robot = table(a="red block 0.45 0", b="green ball 0.55 0.25")
    arm = kinematics()
    robot.when(lambda: arm.tool_pose(robot.executor.joints.arm())[2, 3] < 0.06, "stop")
    assert robot.user_says("pick up the red block").status == "stopped"
    if taken_away:
        robot.user_says("/sim remove b")

    restart()
    old = robot.perception
    robot.perception = Perception(arm, labeller, old._clock, PerceptionSettings())
    robot.perception.camera, robot.perception.frames = old.camera, old.frames

    assert ("green ball" in robot.user_says("what do you see?").text) != taken_away
    assert robot.user_says("pick up the red block").status == "done"
    assert robot.held == "a"
