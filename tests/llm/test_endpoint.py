"""The client, against a mock that fails as real endpoints do."""

import json
import threading
import traceback

import pytest

from manualqa import ManualQAError
from manualqa.models.llm import endpoint as client
from manualqa.models.llm.opening import open_models
from manualqa.models.llm.options import LanguageModels
from manualqa.models.llm.prompts import Prompt
from tests.infra.processes import free_port
from tests.llm.mock_endpoint import Raw, mock_endpoint

KEY = "test-key-5521"
SCHEMA = {"type": "object", "properties": {"n": {"type": "integer", "maximum": 9}}, "required": ["n"]}
GOOD = '{"n": 1}'
AT_ONCE = (("Retry-After-Ms", "1"),)


def replies(url, *messages, **options):
    prompts = {number: Prompt("Count.", message, SCHEMA) for number, message in enumerate(messages)}
    with open_models(LanguageModels("m", url, **options), None) as models:
        yield from models["reader"].reply(prompts)


def reply(url, message="a", **options):
    [(_, found)] = replies(url, message, **options)
    return found


def in_turn(*responses):
    remaining = iter(responses)
    return lambda _: next(remaining)


def test_the_request_has_the_schema_and_only_its_own_key(endpoint, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "for-another-service")
    endpoint.respond = lambda _: GOOD
    assert reply(endpoint.url) == (GOOD, None, 100, 10)
    monkeypatch.setenv("MANUALQA_READER_KEY", f"{KEY}\n")
    reply(endpoint.url)
    without, given = endpoint.requests
    assert "for-another-service" not in f"{without['headers']}{given['headers']}"
    assert given["headers"]["Authorization"] == f"Bearer {KEY}"
    assert given["response_format"]["json_schema"]["schema"] == SCHEMA


def test_retry_after_is_honoured_and_a_500_is_retried(endpoint):
    endpoint.respond = in_turn(Raw(429, headers=(("Retry-After", "1.5"),)), Raw(500, headers=AT_ONCE), GOOD)
    assert reply(endpoint.url).text == GOOD
    first, second, _ = (request["time"] for request in endpoint.requests)
    assert second - first >= 1.5


def test_a_stall_costs_only_its_own_prompt(endpoint, monkeypatch):
    monkeypatch.setattr(client, "RETRIES", 0)
    endpoint.respond = lambda message: endpoint.closing.wait() and GOOD if message == "stall" else GOOD
    found = dict(replies(endpoint.url, "stall", "b", request_seconds=3))
    assert (found[0].error, found[1].text) == ("the endpoint did not answer in time", GOOD)


@pytest.mark.parametrize(
    "nonsense",
    ["Sure!", '{"n": 10}', '{"n": "1"}', '{"n": NaN}', '{"n": 1', None, Raw(200, "<html>"), Raw(200, "[]")],
)
def test_nonsense_is_asked_again_once(endpoint, nonsense):
    endpoint.respond = in_turn(nonsense, GOOD, nonsense, nonsense)
    assert reply(endpoint.url).text == GOOD
    assert reply(endpoint.url)[:2] == ("", "the reply was twice not in the required form")


def test_thoughts_and_fences_around_a_reply_are_dropped_and_both_tries_are_counted(endpoint):
    endpoint.respond = in_turn("No.", f'<think>{{"n": 2}}</think>\n```json\n{GOOD}\n```')
    assert reply(endpoint.url) == (GOOD, None, 200, 20)


def test_a_refused_prompt_is_not_quoted(endpoint):
    endpoint.respond = lambda message: (
        Raw(400, json.dumps({"error": message})) if "secret" in message else GOOD
    )
    assert reply(endpoint.url, "secret").error == "the endpoint answered with status 400"


def test_a_setting_that_the_model_refuses_is_left_out(endpoint):
    endpoint.respond = in_turn(Raw(400, json.dumps({"error": {"param": "temperature"}})), GOOD)
    assert reply(endpoint.url).text == GOOD
    assert ["temperature" in request for request in endpoint.requests] == [True, False]


@pytest.mark.parametrize("status", [400, 401, 403, 404, 429, 500])
def test_an_endpoint_that_always_fails_stops_early_and_shows_no_key(endpoint, monkeypatch, status):
    monkeypatch.setenv("MANUALQA_READER_KEY", KEY)
    endpoint.respond = lambda _: Raw(status, json.dumps({"error": {"message": f"bad {KEY}"}}), AT_ONCE)
    with pytest.raises(ManualQAError, match=f"status {status}") as caught:
        list(replies(endpoint.url, *map(str, range(100)), concurrency=2))
    assert KEY not in "".join(traceback.format_exception(caught.value))
    assert len(set(endpoint.messages)) <= 3


def test_a_dead_endpoint_is_named(monkeypatch):
    monkeypatch.setattr(client, "RETRIES", 0)
    with pytest.raises(ManualQAError, match=r"127\.0\.0\.1.* cannot be reached"):
        reply(f"http://127.0.0.1:{free_port()}/v1")


def test_a_redirect_is_not_followed(endpoint):
    with mock_endpoint() as other:
        endpoint.respond = lambda _: Raw(307, headers=(("Location", f"{other.url}/chat/completions"),))
        with pytest.raises(ManualQAError, match="status 307"):
            reply(endpoint.url)
        assert other.requests == []


def test_as_many_requests_as_allowed_are_under_way_and_no_more(endpoint):
    together, room = threading.Barrier(3, timeout=60), threading.Semaphore(3)

    def respond(_):
        if not room.acquire(blocking=False):
            return Raw(401)
        together.wait()
        room.release()
        return GOOD

    endpoint.respond = respond
    assert [one.text for _, one in replies(endpoint.url, *"abcdefghi", concurrency=3)] == [GOOD] * 9


@pytest.mark.parametrize(
    "url", ["localhost:8000", "http://", f"http://u:{KEY}@localhost/v1", f"http://localhost/v1?key={KEY}"]
)
def test_a_bad_url_is_refused_and_not_repeated(url):
    with pytest.raises(ManualQAError, match="--reader-url") as caught:
        LanguageModels("m", url)
    assert KEY not in str(caught.value)
