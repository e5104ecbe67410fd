"""A node that is ended in the middle of its work."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest
import rclpy
from rclpy.signals import SignalHandlerOptions

from tests.ros.graphs import PATIENCE
from tutee import action
from tutee_nodes.base import TuteeNode
from tutee_nodes.clients import Action
from tutee_nodes.spinner import Spinner, _turn_to_leave


@pytest.fixture
def node():
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    yield TuteeNode("leaver")
    rclpy.try_shutdown()


def test_work_that_outlasts_the_node_is_stopped_and_is_no_internal_error(node, capfd):
    client = Action(node, action.Execute, "nobody")
    with ThreadPoolExecutor() as workers:
        with closing(Spinner(node)):
            waiting = workers.submit(node.guarded, lambda: client.send(action.Execute.Goal()))
        assert waiting.result().status == "stopped"
    assert capfd.readouterr().err == ""


def test_a_signal_that_another_thread_catches_ends_the_work(node):
    def catch():
        signal.pthread_kill(threading.get_ident(), signal.SIGINT)
        if not ended.wait(PATIENCE):
            missed.set()
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    ended, missed = threading.Event(), threading.Event()
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    with closing(Spinner(node)), pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, catch).start()
        node.work()
    ended.set()
    signal.signal(signal.SIGINT, usual)
    assert not missed.is_set()


def test_it_keeps_its_endpoints_while_another_is_leaving(node):
    with ThreadPoolExecutor() as threads:
        with _turn_to_leave(node.context.get_domain_id()):
            left = threads.submit(Spinner(node).close)
            assert not wait([left], 0.5).done
            assert list(node.publishers)
        left.result()
    assert not list(node.publishers)
