"""Which decisions last from one run to the next."""

import random

import pytest

from manualqa.decisions.entries import Entries
from tests.decisions.folders import DESCALE, FILTER, LID, decide, entry, publish, refusal, states
from tests.pipelines.corpus import contents


@pytest.fixture
def out(tmp_path):
    publish(tmp_path / "out", [DESCALE, FILTER, LID])
    decide(tmp_path / "out", ("k-1", "approve"), ("k-2", "approve"), ("k-3", "reject"))
    return tmp_path / "out"


def test_new_evidence_outdates_a_decision_until_someone_decides_again(out):
    revised = [
        entry("k-1", DESCALE["question"], "Soak it for 30 minutes."),
        entry("k-2", FILTER["question"], FILTER["text"], figure="new spout"),
        entry("k-3", LID["question"], "Pull the ring."),
    ]
    assert set(states(publish(out, revised)).values()) == {"outdated"}
    decide(out, ("k-1", "approve"))
    assert states(out) == {"k-1": "approved", "k-2": "outdated", "k-3": "outdated"}


@pytest.mark.parametrize(
    "later",
    [
        entry("k-1", DESCALE["question"], DESCALE["text"], manual="kettle_v2"),
        entry("other-id", DESCALE["question"], DESCALE["text"], product="Named in a catalogue"),
        entry("other-id", "How is the kettle descaled?", DESCALE["text"], manual="kettle_v2"),
    ],
    ids=["file renamed", "product renamed", "question reworded"],
)
def test_an_approval_stands_while_its_evidence_does(out, later):
    [found, *_] = Entries(publish(out, [later]), None)
    assert (found.state, found.decision.question) == ("approved", DESCALE["question"])


@pytest.mark.parametrize(
    "other",
    [
        entry("s-1", DESCALE["question"], DESCALE["text"], manual="sibling", product="Kettle K2"),
        entry("s-1", "How long is the warranty?", DESCALE["text"]),
    ],
    ids=["another product", "another question"],
)
def test_an_approval_that_vanishes_is_listed_and_passes_to_no_other_entry(out, other):
    assert states(publish(out, [other, FILTER])) == {"s-1": "unreviewed", "k-2": "approved", "k-1": "missing"}
    assert "only be rejected" in decide(out, ("k-1", "approve"))["failures"][0]["error"]
    assert decide(out, ("k-1", "reject"))["missing"] == []


def test_a_corrected_question_outlives_its_evidence_and_a_corrected_answer_does_not(out):
    decide(out, ("k-1", "approve", {"question": "How do I remove scale?", "answer": "Wait 20 minutes."}))
    decide(out, ("k-1", "approve"))
    assert Entries(out, None)["k-1"].decision.text == "Wait 20 minutes."
    decide(publish(out, [entry("k-1", DESCALE["question"], "Soak it for 30 minutes.")]), ("k-1", "approve"))
    decision = Entries(out, None)["k-1"].decision
    assert (decision.question, decision.text) == ("How do I remove scale?", "Soak it for 30 minutes.")


@pytest.mark.parametrize("seed", range(5))
def test_decisions_follow_their_questions_when_row_numbers_shift(tmp_path, seed):
    asked = [(f"What about part {n}?", product) for n in range(4) for product in ("K1", "K2")]
    wanted = {one: random.Random(f"{seed}{one}").choice(["approve", "reject"]) for one in asked}

    def published():
        rows = [entry(str(n), q, "The same.", manual=p, product=p) for n, (q, p) in enumerate(asked)]
        return publish(tmp_path / "out", rows, "answer")

    decide(published(), *((str(n), wanted[one]) for n, one in enumerate(asked)))
    random.Random(seed).shuffle(asked)
    asked[0] = asked[0][0], "K3"
    found = [one.decision and one.decision.decision for one in Entries(published(), None) if one.key]
    assert found == [wanted.get(one) for one in asked]


def test_a_confirmed_refusal_is_outdated_once_the_manual_answers(tmp_path):
    out = publish(tmp_path / "out", [refusal("t1", "Is there a timer?")], "answer")
    decide(out, ("t1", "approve"))
    assert states(publish(out, [entry("t1", "Is there a timer?", "Yes.")], "answer")) == {"t1": "outdated"}


def test_the_log_keeps_no_words_of_a_ticket_and_a_removed_one_is_named_by_id(tmp_path):
    out = publish(tmp_path / "out", [entry("t1", "Zebedee here, how do I descale?", "Soak it.")], "answer")
    decide(out, ("t1", "approve"))
    assert b"zebedee" not in b"".join(contents(tmp_path / "out.reviews").values()).lower()
    assert states(publish(out, [LID], "answer")) == {"k-3": "unreviewed", "t1": "missing"}


@pytest.mark.parametrize(
    ("later", "state"),
    [
        (refusal("t2", "Hello,\nis there a timer?\nThanks, Kim"), "approved"),
        (refusal("t2", "Is there a timer on the base?"), "unreviewed"),
        (refusal("t2", "Hello,\nis there a timer?", reason="hazard"), "unreviewed"),
        (entry("t2", "Hello,\nis there a timer?", "The new model has one."), "unreviewed"),
        (entry("t2", "Descaling: how?", DESCALE["text"]), "approved"),
        (entry("t2", "Descaling: how? And the price?", DESCALE["text"], partial=True), "unreviewed"),
        (entry("t2", "How long is the warranty?", DESCALE["text"]), "unreviewed"),
        (entry("t2", DESCALE["question"], DESCALE["text"], manual="sibling"), "unreviewed"),
    ],
)
def test_a_later_ticket_follows_only_an_approval_that_answers_it(out, tmp_path, later, state):
    tickets, reviews = tmp_path / "tickets", tmp_path / "out.reviews"
    publish(tickets, [refusal("t1", "Is there a timer?")], "answer")
    decide(tickets, ("t1", "approve", {"question": "Is there a timer?", "answer": "No."}), reviews=reviews)
    assert states(publish(tickets, [later], "answer"), reviews)["t2"] == state


LOCK = "Hold the key for 3 seconds to turn the child lock on or off."
TURN_ON = "How do I turn on the child lock?"


@pytest.mark.parametrize(
    ("approved", "later", "state"),
    [
        (TURN_ON, "How can we turn on the child lock, please?", "approved"),
        (TURN_ON, "We have a toddler now. How do I turn on my Kettle K1's child lock?", "approved"),
        (TURN_ON, "Turning on the child lock: how is it done?", "approved"),
        (TURN_ON, "How do I turn off the child lock?", "unreviewed"),
        (TURN_ON, "How do I turn off the child lock when it is on?", "unreviewed"),
        (TURN_ON, "I did turn on the child lock. How do I undo that?", "unreviewed"),
        (TURN_ON, "When do I turn on the child lock?", "unreviewed"),
        (TURN_ON, "Why can't I turn on the child lock?", "unreviewed"),
        ("How do I switch from eco to boost?", "How do I switch from boost to eco?", "unreviewed"),
        ("How do I switch from eco to boost?", "How do I switch to eco from boost?", "unreviewed"),
        ("How do I set the timer?", "How do I set timer 1?", "unreviewed"),
        ("Wie schalte ich die Sperre ein?", "Wie schalte ich die Sperre aus?", "unreviewed"),
    ],
)
def test_an_editors_wording_goes_only_to_tickets_that_ask_the_same(tmp_path, approved, later, state):
    faq = publish(tmp_path / "faq", [entry("k-1", approved, LOCK)])
    decide(faq, ("k-1", "approve", {"answer": "Hold the key until it lights up."}))
    tickets = publish(tmp_path / "tickets", [entry("t1", later, LOCK)], "answer")
    assert states(tickets, tmp_path / "faq.reviews") == {"t1": state}


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("How can the kettle turn on its child lock?", {"k-2": "approved"}),
        ("How do I turn off the child lock?", {"k-2": "unreviewed", "k-1": "missing"}),
    ],
)
def test_an_editors_wording_passes_only_to_a_faq_entry_that_asks_the_same(tmp_path, later, expected):
    out = publish(tmp_path / "out", [entry("k-1", TURN_ON, LOCK)])
    decide(out, ("k-1", "approve", {"answer": "Hold the key until it lights up."}))
    assert states(publish(out, [entry("k-2", later, LOCK)])) == expected
