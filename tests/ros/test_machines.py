"""The graph split between a robot and a workstation."""

import math
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import pytest

from tests.ros.graphs import PATIENCE, eventually
from tests.ros.machines import two_machines
from tests.ros.test_launch import launched
from tests.ros.test_run import TUTEE, Run
from tutee_core.bench.tabletop import RELATIONS
from tutee_core.uplink import LOST

# The robot's clock starts at zero, and so differs from the workstation's by decades.
PARAMETERS = """
/**/perception: {ros__parameters: {use_sim_time: false}}
/**/executor: {ros__parameters: {speed: 0.3}}
"""
LEASE = 20.0
"""Seconds after which DDS forgets a silent peer."""


class Pair:
    def __init__(self, stack, folder):
        self._stack, self._file = stack, folder / "parameters.yaml"
        self._file.write_text(PARAMETERS)
        self.robot, self.workstation = stack.enter_context(two_machines())
        self.start_workstation()
        self.run = self._start("robot", self.robot, self.workstation, "--home", str(folder))
        self.run.until("waiting")

    def start_workstation(self):
        self.helper = self._start("workstation", self.workstation, self.robot)

    def _start(self, name, machine, peer, *more):
        # Not --fast: the link's timeout is in real seconds, and the move has to outlast it.
        flags = "--machine", name, "--peer", peer.address, "--params", str(self._file)
        run = Run(self._stack, *flags, *more, shell=machine.shell)
        (deadline := threading.Timer(3 * PATIENCE, run.process.kill)).start()
        self._stack.callback(deadline.cancel)
        return run

    def ending(self):
        """The request's result, and where things then are."""
        events = self.run.until("waiting")
        assert events[-1]["for"] == "command", events
        return [event for event in events if event["event"] == "result"][-1], events[-2]

    def say(self, line):
        self.run.type(line)
        return self.ending()

    def say_once_linked(self, line):
        def answer():
            result, truth = self.say(line)
            return result["reason"] != LOST and (result, truth)

        return eventually(answer)


@pytest.fixture
def pair(tmp_path):
    with ExitStack() as stack:
        yield Pair(stack, tmp_path)


def is_in_the_bowl(objects):
    return RELATIONS["inside"](
        *(a - b for a, b in zip(objects["red"], objects["bowl"], strict=True))
    )


def cut_in_mid_move(pair):
    result, at_home = pair.say("pick up the red block")
    assert (result["status"], at_home["held"]) == ("done", "red")
    pair.run.type("put it in the bowl")
    pair.run.until("action")
    pair.workstation.ip("link set wire down")
    result, halted = pair.ending()
    assert (result["status"], result["reason"], halted["held"]) == ("failed", LOST, "red")
    return at_home["objects"], halted["objects"]


def test_a_cut_link_halts_the_arm_and_continue_finishes_the_task(pair):
    before, halted = cut_in_mid_move(pair)
    assert math.dist(halted["red"], before["red"]) > 0.001
    assert math.dist(halted["red"][:2], halted["bowl"][:2]) > 0.09

    result, _ = pair.say("continue")  # It is answered now, and not carried out later.
    assert result["reason"] == LOST
    assert pair.say("stop")[0]["status"] == "stopped"

    pair.workstation.ip("link set wire up")
    _, later = pair.say_once_linked("what do you see?")
    assert later["objects"]["red"] == pytest.approx(halted["red"], abs=0.002)
    result, truth = pair.say("continue")
    assert result["status"] == "done"
    assert is_in_the_bowl(truth["objects"])


@pytest.mark.slow_robot
def test_it_goes_on_after_the_machines_have_forgotten_each_other(pair):
    cut_in_mid_move(pair)
    time.sleep(1.5 * LEASE)
    assert pair.say("put it on the table")[0]["reason"] == LOST

    pair.workstation.ip("link set wire up")
    result, truth = pair.say_once_linked("continue")
    assert result["status"] == "done"
    assert is_in_the_bowl(truth["objects"])


@pytest.mark.slow_robot
def test_a_workstation_that_starts_again_takes_no_object_for_one_from_before(pair):
    pair.run.type("pick up the red block")
    pair.run.until("action")
    pair.workstation.ip("link set wire down")
    assert pair.ending()[0]["reason"] == LOST
    pair.helper.process.send_signal(signal.SIGINT)
    assert pair.helper.process.wait(PATIENCE) == 130

    pair.workstation.ip("link set wire up")
    pair.start_workstation()
    assert pair.say_once_linked("continue")[0]["reason"] == "I no longer see the red block"
    assert pair.say("pick up the red block")[1]["held"] == "red"


@pytest.mark.slow_robot
@pytest.mark.skipif(not shutil.which("ros2"), reason="needs ros2 on PATH")
def test_the_launch_arguments_split_it_too(tmp_path):
    with ExitStack() as stack:
        robot, workstation = stack.enter_context(two_machines())
        both = "tutee", "sim.launch.py", "window:=false", "fast:=true", f"home:={tmp_path}"
        for name, machine, peer in (
            ("robot", robot, workstation),
            ("workstation", workstation, robot),
        ):
            own = f"machine:={name}", f"peer:={peer.address}"
            stack.enter_context(launched(tmp_path, *both, *own, shell=machine.shell))
        chat = subprocess.run(
            [*robot.shell, TUTEE, "chat"],
            input=b"pick up the red block\n",
            capture_output=True,
            timeout=PATIENCE,
        )
        assert b"I am holding the red block" in chat.stdout


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--machine", "robot"], "give each of them --machine and --peer"),
        (["--machine", "robot", "--peer", "192.0.2.1"], "no way to the peer 192.0.2.1"),
    ],
)
def test_a_missing_peer_gets_a_plain_message(flags, message):
    with two_machines() as (_, alone):
        alone.ip("link set wire down")
        done = subprocess.run([*alone.shell, TUTEE, "run", *flags], capture_output=True, text=True)
    assert done.returncode == 2
    assert message in done.stderr


def test_security_that_cannot_be_had_ends_a_node_with_the_reason(tmp_path):
    security = {"ENABLE": "true", "STRATEGY": "Enforce", "KEYSTORE": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-m", "tutee_nodes.main", "compressor"],
        env=os.environ | {f"ROS_SECURITY_{key}": value for key, value in security.items()},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert done.returncode == 2
    assert "ROS security is turned on, and cannot start" in done.stderr
    assert str(tmp_path / "enclaves") in done.stderr
