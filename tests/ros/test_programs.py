"""The Python client, the MCP server, the bag and the log, on real graphs."""

import asyncio
import base64
import io
import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest
from mcp import Client, StdioServerParameters
from PIL import Image
from rosbags.highlevel import AnyReader

import tutee_client
from tests.ros.graphs import PATIENCE, eventually
from tests.ros.test_home import TUTEE
from tests.test_records import tutee_log
from tutee_nodes.graph import RECORDER, SIM_GRAPH

FLAT = "rooms: {den: {desk: [knife, red mug, blue mug], drawer: [pen], sofa: []}}"
RULE = "never touch the knife"


def process_state():
    return dict(os.environ), [signal.getsignal(kind) for kind in (signal.SIGINT, signal.SIGTERM)]


def recorded(path):
    """By topic, each message as a reader that knows nothing of ROS or Tutee makes it out."""
    found = {}
    with AnyReader([path]) as bag:
        for link, _, data in bag.messages():
            found.setdefault(link.topic, []).append(bag.deserialize(data, link.msgtype))
        return found, {link.topic: link.ext.offered_qos_profiles for link in bag.connections}


@pytest.mark.slow_robot
def test_a_program_runs_a_robot_of_its_own_and_the_run_can_be_looked_back_on(tmp_path):
    (scene := tmp_path / "flat.yaml").write_text(FLAT)
    bag, before = tmp_path / "run.mcap", process_state()

    with tutee_client.simulate("home", scene=scene, home=tmp_path, bag=bag, fast=True) as robot:
        assert process_state() == before
        assert robot.answer("yes").code == robot.command("/sim remove knife").code == "invalid"
        assert robot.command(RULE).question.options == ("yes", "no")
        assert robot.answer("yes").status == "done"
        refused = robot.command("give me the knife")
        assert (refused.status, refused.code, refused.actions) == ("refused", "rule", ())

        asked = robot.command("put the mug on the sofa")
        assert (asked.status, asked.question.kind) == ("asking", "choice")
        assert robot.answer(asked.question.options.index("blue mug") + 1).status == "done"
        places = {thing.name: thing.place for thing in robot.look().things}
        assert (places["blue mug"], places["red mug"]) == ("sofa", "desk")
        assert "opening the drawer" in robot.command("put the pen on the desk").actions

        robot.command("to tidy up, put the blue mug on the desk")
        assert robot.tasks().tasks == ("tidy up",)
        late = robot.command("tidy up", timeout=0.1)
        assert (late.status, late.code) == ("failed", "timeout")
        assert robot.command("what are you holding?").status == "done"
        assert RULE in tutee_log(tmp_path, "knife").stdout
    with pytest.raises(tutee_client.TuteeError):
        robot.look()

    log = map(json.loads, tutee_log(tmp_path, "--json").stdout.splitlines())
    lines = {account["heard"]: account for account in log}
    assert RULE in lines["give me the knife"]["reason"]
    fetched = lines["put the pen on the desk"]
    assert (fetched["source"], fetched["status"]) == ("program", "done")
    assert "the pen on the desk" in fetched["understood"] and fetched["actions"][0]["plan"]
    reasons = {deed["action"]: deed["reason"] for deed in fetched["actions"]}
    assert "looking for the pen" in reasons["opening the drawer"]
    assert "stop" in lines

    topics, offers = recorded(bag)
    assert "give me the knife" in [intent.utterance.text for intent in topics["/intent"]]
    assert any(RULE in event.text for event in topics["/events"])
    assert "pen" in [thing.noun for thing in topics["/belief"][-1].things]
    assert offers["/events"][0].durability.name == "TRANSIENT_LOCAL"


def test_a_robot_that_cannot_be_started_or_found_is_an_error_with_its_cause(tmp_path):
    starts = {
        "nowhere.yaml does not exist": tutee_client.simulate("home", scene="nowhere.yaml"),
        "invalid choice: 'moon'": tutee_client.simulate("moon"),
        "Is Tutee launched": tutee_client.join("/nobody", timeout=0.2),
    }
    with ThreadPoolExecutor() as pool:
        errors = {cause: pool.submit(robot.__enter__) for cause, robot in starts.items()}
    for cause, error in errors.items():
        with pytest.raises(tutee_client.TuteeError, match=cause):
            error.result()


async def act_as_an_mcp_client(owner, server):
    async def call(tool, **arguments):
        result = await client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return SimpleNamespace(**result.structured_content, content=result.content)

    def await_event(**wanted):
        while not wanted.items() <= vars(event := owner.events.get(timeout=PATIENCE)).items():
            pass
        return event

    async def set_moving():
        await call("list_tasks")
        while not owner.events.empty():
            owner.events.get()
        running = asyncio.create_task(call("command", text="put the green block in the bowl"))
        await asyncio.to_thread(await_event, kind="action", status="started")
        return running

    async def ending():
        return (await asyncio.to_thread(await_event, kind="result")).status

    async with Client(server, read_timeout_seconds=PATIENCE) as client:
        tools = {tool.name for tool in (await client.list_tools()).tools}
        assert tools == {"command", "answer", "look", "list_tasks", "stop"}
        seen = await call("look")
        (red,) = (thing for thing in seen.things if thing["name"] == "red block")
        assert red["position"] == pytest.approx(owner.link.truth()["objects"]["red"], abs=0.02)
        assert Image.open(io.BytesIO(base64.b64decode(seen.content[1].data))).width > 100

        assert (await call("command", text="forget the rule about yellow blocks")).code == "rule"
        refused = await call("command", text="pick up the yellow block")
        assert (refused.status, refused.code, refused.actions) == ("refused", "rule", [])
        assert "never touch the yellow block" in refused.reason
        assert owner.link.truth()["held"] is None

        assert (await call("command", text="pick up the block")).status == "asking"
        assert (await call("answer", text="the red one")).status == "done"
        assert owner.link.truth()["held"] == "red"

        running = await set_moving()
        assert (await call("command", text="what do you see?")).code == "busy"
        assert (await call("stop")).status == (await running).status == "stopped"

        (await set_moving()).cancel()
        assert await ending() == "stopped"
        await call("stop")

        running = await set_moving()
        (process,) = (p for p in psutil.Process().children() if "mcp" in p.cmdline())
        left = process.children()
        process.kill()
        assert await ending() == "stopped"
        await asyncio.gather(running, return_exceptions=True)
    eventually(lambda: all(not p.is_running() or p.status() == "zombie" for p in left))


def test_an_mcp_client_picks_is_refused_by_a_rule_and_never_leaves_the_arm_moving(graph, tmp_path):
    bag = tmp_path / "run.mcap"
    owner = graph(
        *SIM_GRAPH,
        RECORDER,
        namespace="/cell",
        simulator={"fast": True},
        recorder={"bag": str(bag)},
    )
    owner.reply()
    for line in ("never touch the yellow block", "yes"):
        owner.link.tell(line)
        owner.reply()

    arguments = ["mcp", "--namespace", "/cell"]
    server = StdioServerParameters(command=TUTEE, args=arguments, env=dict(os.environ))
    asyncio.run(act_as_an_mcp_client(owner, server))

    before = process_state()
    with tutee_client.join("/cell", timeout=PATIENCE) as robot:
        assert (robot.tasks().tasks, process_state()) == ((), before)
        assert robot.command("put the green block in the bowl", timeout=0.2).code == "timeout"

    log = list(map(json.loads, tutee_log(tmp_path / "cell", "--json").stdout.splitlines()))
    lines = {account["heard"]: account for account in log}
    assert lines["yes"]["source"] == "owner"
    assert "never touch the yellow block" in lines["pick up the yellow block"]["reason"]
    assert lines["pick up the block"]["understood"] == "a command: pick up the block"
    (picked,) = lines["the red one"]["actions"]
    assert (picked["plan"], picked["status"]) == (["picking up the red block"], "done")

    recorder = owner.processes.children.pop("recorder")
    recorder.send_signal(signal.SIGINT)
    assert recorder.wait(PATIENCE) == 0
    topics, _ = recorded(bag)
    picture = topics["/cell/camera/camera/color/image_raw"][0]
    assert len(picture.data) == picture.width * picture.height * 3
    assert topics["/cell/tf_static"][0].transforms[0].child_frame_id
    assert len(topics["/cell/joint_states"][-1].position) >= 7
