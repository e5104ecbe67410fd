"""The console's server over real sockets, before the real dialogue in the apartment."""

import json
import logging
import socket
import threading
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tutee_core.console import conversation, server
from tutee_core.console.access import TOKEN
from tutee_core.console.console import MOTION, SILENT, STALE, Console
from tutee_core.console.maps import floor_of
from tutee_core.console.server import Server
from tutee_core.errors import InputError
from tutee_core.messages import Event, EventKind, Utterance
from tutee_core.mobile.floor import SEEN, TAKEN, UNKNOWN, Floor

SECRET = "a token, with spaces & signs"
PATIENCE = 60


class Site:
    """The console node's part, with the rig in place of the graph."""

    def __init__(self, robot, stack):
        self.robot, self.told, self.halts = robot, [], []
        self.console = Console(self, robot.memory, lambda: robot.seconds)
        robot.on_event = lambda event: self.console.event(event, 0)
        self.server = stack.enter_context(closing(Server(self.console, "127.0.0.1", 0)))
        self.host = urlsplit(self.server.address).netloc

    def tell(self, text):
        self.told.append(text)
        self.reply = self.robot.user_says(text)

    def halt(self, line):
        self.halts.append(line)

    def request(self, path, body=None, **headers):
        """The status, the text and the headers. With a body, it is a POST from the page."""
        origin = {} if body is None else {"Origin": f"http://{self.host}"}
        sent = {name: value for name, value in (origin | headers).items() if value}
        data = json.dumps(body) if isinstance(body, dict) else body
        with closing(HTTPConnection(self.host, timeout=PATIENCE)) as connection:
            connection.request("GET" if body is None else "POST", path, data, sent)
            response = connection.getresponse()
            return response.status, response.read().decode(), response.headers

    def page(self, host=None, origin=None, **headers):
        link = socket.create_connection(self.host.split(":"))
        host = host or self.host
        return connect(
            f"ws://{host}/board",
            sock=link,
            origin=origin or f"http://{host}",
            additional_headers=headers,
        )

    def panels(self):
        with self.console.board.reading(bool) as news:
            self.console.reread()
            self.console.tick()
            self.console.believe(self.robot.decision.belief)
            return json.loads(news())

    def edit(self, heading, act, **parts):
        revision = self.panels()["tasks"]["revision"]
        return self.request("/edit", {"revision": revision, "heading": heading, "act": act} | parts)

    def tasks(self):
        return {
            tree["name"]: [step["words"] for way in tree["methods"] for step in way["steps"]]
            for tree in self.panels()["tasks"]["trees"]
        }


@pytest.fixture
def serve(flat, monkeypatch):
    monkeypatch.delenv(TOKEN, raising=False)
    with ExitStack() as stack:
        yield lambda: Site(flat(), stack)


@pytest.fixture
def site(serve):
    return serve()


def test_only_its_own_page_on_this_machine_is_served(site):
    status, page, headers = site.request("/")
    assert status == 200 and "<title>Tutee" in page
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert site.request("/", Host="localhost:9")[0] == 200  # As through an SSH tunnel.
    for host in ("robot.example", "localhost.example", "[", "192.0.2.1"):
        assert site.request("/", Host=host)[0] == 403
    for origin in ("http://robot.example", "http://127.0.0.1:9", "null", None):
        assert site.request("/say", {"text": "hello"}, Origin=origin)[0] == 403
    for stranger in ({"host": "robot.example"}, {"origin": "http://robot.example"}):
        with pytest.raises(InvalidStatus, match="403"):
            site.page(**stranger)
    assert site.told == []
    with site.page() as page:
        assert "chat" in json.loads(page.recv(PATIENCE))


def test_a_token_is_asked_for_everywhere_and_never_logged(serve, monkeypatch, caplog, capfd):
    caplog.set_level(logging.INFO)
    monkeypatch.setenv(TOKEN, SECRET)
    site = serve()
    assert [site.request(path)[0] for path in ("/", "/main.js", "/?token=%C3%A9")] == [401] * 3
    assert site.request("/stop", "")[0] == 401 and site.halts == []
    with pytest.raises(InvalidStatus):
        site.page()

    status, _, headers = site.request("/?token=a+token%2C+with+spaces+%26+signs")
    assert (status, headers["Location"]) == (303, "/") and "HttpOnly" in headers["Set-Cookie"]
    cookie = headers["Set-Cookie"].partition("; ")[0]
    assert site.request("/", Cookie=cookie, Host=socket.gethostname())[0] == 200
    assert site.request("/", Cookie=cookie, Host="robot.example")[0] == 403
    assert site.request("/stop", "", Cookie=cookie, Origin="http://robot.example")[0] == 403
    with site.page(Cookie=cookie) as page:
        assert "chat" in json.loads(page.recv(PATIENCE))
    assert "spaces" not in caplog.text + "".join(capfd.readouterr())


@pytest.mark.parametrize("token", ["", "short"])
def test_it_will_not_listen_off_loopback_without_a_good_token(site, monkeypatch, token):
    monkeypatch.setenv(TOKEN, token)
    with pytest.raises(InputError, match=TOKEN):
        Server(site.console, "0.0.0.0", 0)


def test_a_taken_port_gives_way_to_a_later_one_or_to_a_message(site, monkeypatch):
    taken = urlsplit(site.server.address).port
    with closing(Server(site.console, "127.0.0.1", taken)) as second:
        assert urlsplit(second.address).port > taken
    monkeypatch.setattr(server, "PORTS_TRIED", 1)
    with pytest.raises(InputError, match=f"{taken} are all taken"):
        Server(site.console, "127.0.0.1", taken)


def test_past_its_limits_it_says_which_and_a_stop_still_gets_through(site, monkeypatch):
    monkeypatch.setattr(server, "PERIOD", 3600)
    monkeypatch.setattr(server, "MOST_PAGES", 1)
    site.tell = site.told.append
    assert site.request("/say", {"text": "x" * server.LARGEST_LINE})[0] == 413
    assert site.request("/listen", "", **{"Content-Length": "9999999"})[0] == 413
    for body in ("{", "[]", {"text": 3}, r'{"text": "\ud800"}'):
        assert site.request("/say", body)[0] == 400
    answers = [site.request("/say", {"text": "hello"}) for _ in range(server.MOST_REQUESTS + 1)]
    assert len(site.told) == server.MOST_REQUESTS
    assert answers[-1][0] == 429 and "too fast" in answers[-1][1]
    with site.page() as first:
        first.recv(PATIENCE)
        with site.page() as second, pytest.raises(ConnectionClosed, match="close one"):
            second.recv(PATIENCE)

    assert site.request("/stop", "")[0] == site.request("/say", {"text": "Halt!"})[0] == 200
    assert site.halts == ["stop", "Halt!"]


def test_a_stop_says_whether_the_executor_was_there_to_hear_it(site):
    site.console.report({MOTION: ("ok", "ready")})
    assert json.loads(site.request("/stop", "")[1]) == {"heard": True}
    site.robot.seconds += SILENT
    assert json.loads(site.request("/stop", "")[1]) == {"heard": False}
    assert [part["level"] for part in site.panels()["health"]] == ["error"]


def test_each_edit_goes_through_the_dialogue_whatever_the_name_and_can_be_undone(site):
    site.tell("to go to bed, go to the bedroom and switch on the bedside lamp")
    taught, name = site.tasks(), "go to bed"
    site.edit(name, "change", step=2, words="switch off the bedside lamp")
    site.edit(name, "before", step=1, words="open the fridge")
    site.edit(name, "after", step=3, words="if the wardrobe is open, close it")
    site.edit(name, "delete", step=2)
    site.edit(name, "rename", words="get to sleep")
    assert site.tasks() == {
        "get to sleep": [
            "open the fridge",
            "switch off the bedside lamp",
            "if the wardrobe is open, close the wardrobe",
        ]
    }
    site.edit("get to sleep", "forget")
    assert site.tasks() == {}
    site.tell("undo the last 6 changes")
    assert site.tasks() == taught
    assert not [event for event in site.robot.events if event.kind == EventKind.ACTION]


@pytest.mark.parametrize(
    "lesson",
    [
        "to chill something, put it in the fridge",
        "to pair something with something, put it on the desk",
        "to tidy up, for each cup on the counter, put it in the sink",
        "to air something, if it is closed, open it, otherwise close it",
        "to rest, wait until the lamp is on",
    ],
)
def test_a_step_that_is_saved_as_it_is_shown_stays_the_same(site, lesson):
    site.tell(lesson)
    (before,) = site.robot.memory.read_tasks(0).routines
    ((words,),) = site.tasks().values()
    site.edit(before.heading, "change", step=1, words=words)
    assert "I have changed it" in site.reply.text
    assert site.robot.memory.read_tasks(0).routines == (before,)


def test_a_step_that_uses_another_task_leads_to_it(site):
    site.tell("to chill something, put it in the fridge")
    site.tell("to tidy up, for each cup on the counter, chill it")
    chill, tidy = site.panels()["tasks"]["trees"]
    (loop,) = tidy["methods"][0]["steps"][0]["parts"]
    assert loop["parts"] == [{"text": "chill it", "calls": chill["heading"]}]


def test_an_edit_that_is_unreadable_out_of_date_or_untimely_never_reaches_the_robot(site):
    site.tell("to rest, go to the sofa and switch on the lamp")
    told = len(site.told)
    assert "cannot read" in site.edit("rest", "after", words="the apple")[1]
    assert "have changed" in site.edit("rest", "delete", revision=0)[1]
    site.console.heard(Utterance(2**63, "bring me the apple"))
    assert "busy" in site.edit("rest", "delete")[1]
    assert len(site.told) == told


def test_a_button_answers_only_the_question_that_it_was_shown_for(site):
    site.tell("never touch the knife")
    first = site.panels()["turn"]
    site.tell("never open the fridge")
    assert site.request("/say", {"text": "yes", "answers": first["id"]})[0] == 409
    site.request("/say", {"text": "yes", "answers": site.panels()["turn"]["id"]})
    assert site.panels()["rules"] == ["never open the fridge"]


def test_a_question_that_lapses_is_no_longer_shown_as_open(site):
    site.tell("never touch the knife")
    assert site.panels()["turn"]["wants"] == "confirmation"
    site.robot.user_waits(1000)
    turn = site.panels()["turn"]
    assert (turn["wants"], turn["busy"]) == ("command", False)


@pytest.mark.parametrize("meanwhile", ["a spoken stop", "a long wait"])
def test_a_recording_that_is_overtaken_is_shown_and_not_acted_on(site, meanwhile):
    begun, go_on, results = threading.Event(), threading.Event(), []

    def transcribe(sound):
        if sound != b"Stop!":
            begun.set()
            assert go_on.wait(PATIENCE)
        return sound.decode()

    site.transcribe = transcribe
    slow = threading.Thread(target=lambda: results.append(site.request("/listen", "get the pen")))
    slow.start()
    assert begun.wait(PATIENCE)
    if meanwhile == "a spoken stop":
        site.request("/listen", "Stop!")
        assert site.halts == ["Stop!"]
    else:
        site.robot.seconds += STALE
    go_on.set()
    slow.join()
    assert json.loads(results[0][1]) == {"text": "get the pen", "sent": False}
    assert site.told == []


def test_the_conversation_is_in_order_however_it_arrives_and_stays_short(site):
    numbers = range(10, 3000, 10)
    for number in numbers:
        site.console.event(Event(EventKind.SAID, f"reply {number}", utterance=number), number + 5)
    for number in (*numbers, numbers[-1]):
        site.console.heard(Utterance(number, f"line {number}"))
    expected = [f"{kind} {number}" for number in numbers for kind in ("line", "reply")]
    assert [entry["text"] for entry in site.panels()["chat"]] == expected[-conversation.KEPT :]


def test_the_map_of_a_house_has_only_what_the_robot_has_seen(site):
    def rooms():
        return {room["name"]: room for room in site.panels()["map"]["places"]}

    assert rooms()["living room"]["here"] and rooms()["kitchen"]["holds"] == []
    site.tell("open the fridge")
    (fridge,) = (one for one in rooms()["kitchen"]["holds"] if one["name"] == "fridge")
    assert fridge["here"] and fridge["states"] == ["open"]
    assert "milk" in [thing["name"] for thing in fridge["holds"]]


def test_a_floor_is_drawn_as_runs_of_cells():
    cells = np.array([[UNKNOWN] * 4, [UNKNOWN, SEEN, TAKEN, TAKEN]], np.int8)
    floor = floor_of(Floor((1.0, 2.0), cells))
    assert (floor["free"], floor["taken"]) == ("M1 1H4v1H1z", "M2 1H4v1H2z")
    assert floor["corners"] == pytest.approx([1.05, 2.05, 1.2, 2.1])
