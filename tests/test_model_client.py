"""The language model's client, over HTTP to a stand-in that misbehaves as real servers do."""

import logging
import socket

import pytest
from pydantic import BaseModel, ValidationError

from tests.models import HANG, PATIENCE, Raw, completion
from tutee_core.clock import STOPPED
from tutee_core.errors import InputError, RequestError
from tutee_core.llm.client import TRIES, connect
from tutee_core.llm.endpoint import ModelError, find_endpoint
from tutee_core.llm.prompts import Prompt, count_tokens, load_prompt
from tutee_core.settings import ModelSettings

pytestmark = pytest.mark.usefixtures("no_model")

KEY = "sk-made-up-for-this-test"
PROMPT = Prompt(instructions="Name the colour, in JSON.")
RED = '{"colour": "red"}'


class Colour(BaseModel):
    colour: str


def ask(model, text="a tomato"):
    return model.ask(PROMPT, text, Colour).colour


@pytest.mark.parametrize(
    "written",
    [
        RED,
        f"```json\n{RED}\n```",
        f"Sure! With {{care}}, I make it {RED}. Anything else?",
        f'<think>Perhaps {{"colour": "green"}}?</think>{RED}',
        f'Perhaps {{"colour": "green"}}?</think>\n{RED}',
        f'{RED}<think>Or {{"colour": "green"}}',
        f'The form is {{"colour": ...}}, so: {RED} with {{"confidence": 1}}',
    ],
)
def test_the_real_object_is_found(server, written):
    server.answers = [written]
    assert ask(server.client()) == "red"
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ('{"colour": "re', "could not read"),
        ('Like {"colour": "green"}, so {"colour": "re', "could not read"),
        ('<think>{"colour": "green"}', "could not read"),
        ('{"colour": ["red"]}', "could not read"),
        ('{"a":' * 3000, "could not read"),
        (None, "could not read"),
        (completion('{"colour": "green"} or', "length"), "cut off"),
        (Raw(200, "<html>Welcome</html>", {"Content-Type": "text/html"}), "sent no answer"),
        (Raw(200, '{"choices": []}'), "sent no answer"),
        (Raw(429), "no more requests"),
        (Raw(503), "HTTP 503"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_retries_are_bounded(server, answer, message):
    server.answers = [answer]
    with pytest.raises(ModelError, match=message):
        ask(server.client())
    assert len(server.requests) == TRIES


def test_a_passing_fault_is_got_over(server):
    server.answers = [Raw(429), '{"colo', RED]
    assert ask(server.client()) == "red"


def test_a_wait_beyond_the_deadline_is_not_begun(server):
    server.answers = [Raw(429, headers={"Retry-After": "3600"}), RED]
    with pytest.raises(ModelError, match="429"):
        ask(server.client())


@pytest.mark.parametrize("taken", ["json_object", None])
def test_a_server_without_schemas_is_asked_without_one_from_then_on(server, taken):
    def form(request):
        return request.get("response_format", {}).get("type")

    server.answers = [lambda request: RED if form(request) == taken else Raw(400)]
    model = server.client()
    assert ask(model) == "red"
    schema = server.requests[0]["response_format"]["json_schema"]["schema"]
    assert (schema["required"], schema["additionalProperties"]) == (["colour"], False)

    server.requests.clear()
    assert ask(model, "a brick") == "red"
    assert [form(request) for request in server.requests] == [taken]


def test_options_that_reasoning_models_refuse_are_dropped(server):
    def reasoner(request):
        refused = [name for name in ("max_tokens", "temperature") if name in request]
        return Raw(400, f'{{"error": {{"param": "{refused[0]}"}}}}') if refused else RED

    server.answers = [reasoner]
    assert ask(server.client()) == "red"
    assert {"max_completion_tokens", "response_format"} <= server.requests[-1].keys()


def test_one_bad_request_does_not_cost_later_ones_their_schema(server):
    server.answers, model = [Raw(400), Raw(400), Raw(400), RED], server.client()
    with pytest.raises(ModelError, match="HTTP 400"):
        ask(model)
    assert ask(model) == "red"
    assert server.requests[-1]["response_format"]["type"] == "json_schema"


def test_a_silent_server_is_given_up(server):
    server.answers = [HANG]
    with pytest.raises(ModelError, match=r"did not answer in 0\.2 s"):
        ask(server.client(llm_timeout=0.2))


def test_an_interrupted_call_hangs_up(server):
    def interrupt():
        if server.hanging.is_set():
            raise RequestError(STOPPED)

    server.answers = [HANG]
    with pytest.raises(RequestError):
        server.client(llm_timeout=3600).ask(PROMPT, "a tomato", Colour, interrupt)
    assert server.hung_up.wait(PATIENCE)


def test_a_server_that_is_not_there_is_named():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(ModelError, match=f"cannot reach the language model at {place}"):
            ask(connect(ModelSettings(llm_model="m", llm_url=f"http://{place}/v1")))


def test_answers_are_cached_and_failures_are_not(server):
    server.answers, model = [Raw(404), RED], server.client()
    with pytest.raises(ModelError, match="does not have that model"):
        ask(model)
    assert [ask(model), ask(model)] == ["red", "red"]
    assert len(server.requests) == 2


def test_warming_does_not_wait_for_the_model(server):
    server.answers = [HANG]
    warming = server.client().warm((PROMPT, Colour))
    assert server.hanging.wait(PATIENCE)
    assert warming.is_alive()


def test_the_key_goes_to_the_server_and_nowhere_else(server, monkeypatch, caplog):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    caplog.set_level(logging.INFO)
    refusal = Raw(401, f'{{"error": {{"message": "Incorrect API key: {KEY}"}}}}')
    server.answers, model = [refusal, refusal, f'{{"colour": "{KEY}"}}'], server.client()

    model.warm((PROMPT, Colour)).join(PATIENCE)
    with pytest.raises(ModelError, match="OPENAI_API_KEY") as raised:
        ask(model)

    assert server.keys == [f"Bearer {KEY}"] * 2
    assert "not ready" in caplog.text
    assert raised.value.__suppress_context__
    assert KEY not in f"{caplog.text} {raised.value!r} {vars(model)} {ask(model)}"


def test_the_environment_counts_only_with_a_model_and_parameters_outrank_it(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert connect(ModelSettings()) is None

    monkeypatch.setenv("TUTEE_LLM_MODEL", "small")
    server.answers = [RED]
    assert ask(connect(ModelSettings())) == ask(connect(ModelSettings(llm_model="large"))) == "red"
    assert [request["model"] for request in server.requests] == ["small", "large"]


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("OPENAI_BASE_URL", "", "no server for it"),
        ("OPENAI_BASE_URL", "127.0.0.1:11434", "should be like http"),
        ("OPENAI_BASE_URL", "http://127.0.0.1:port/v1", "should be like http"),
        ("OPENAI_BASE_URL", f"http://me:{KEY}@127.0.0.1/v1", "no password"),
        ("OPENAI_API_KEY", f"{KEY}\n{KEY}", "characters"),
    ],
)
def test_a_bad_environment_is_named_and_not_repeated(monkeypatch, name, value, message):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=message) as raised:
        find_endpoint(ModelSettings(llm_model="small"))
    assert KEY not in str(raised.value)


def test_a_parameter_cannot_hold_a_key():
    with pytest.raises(ValidationError, match="a key goes in OPENAI_API_KEY"):
        ModelSettings(llm_url=f"http://127.0.0.1/v1?key={KEY}")


def test_examples_give_way_so_that_prompt_and_answer_fit_the_context(server):
    prompt, server.answers = load_prompt("steps", actions="put"), [RED]
    for context in (1024, 4096):
        server.client(llm_context=context).ask(prompt, "a $actions {tomato}", Colour)
        request = server.requests[-1]
        assert count_tokens(request["messages"]) + request["max_tokens"] <= context
        assert request["messages"][0]["content"] == prompt.instructions
        assert request["messages"][-1] == {"role": "user", "content": "a $actions {tomato}"}
    short, whole = (len(request["messages"]) for request in server.requests)
    assert 2 < short < whole == 2 + 2 * len(prompt.examples)


def test_a_text_that_cannot_fit_is_not_sent(server):
    with pytest.raises(ModelError, match="1024 tokens"):
        ask(server.client(llm_context=1024), "番茄" * 300)
    assert server.requests == []
