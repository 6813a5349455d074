"""Routing by names alone. Every manual is as near to a question as any other."""

from types import SimpleNamespace

import numpy as np
import pytest

from manualqa.retrieval.corpus import StoredCorpus
from manualqa.retrieval.query import Request
from manualqa.retrieval.routing.router import ManualRouter
from manualqa.schemas.catalog import CatalogRow
from manualqa.text.codes import without_references
from tests.catalog.snapshots import manual, snapshot_of

COVERS = {
    "quellmar_dw45": "Quellmar DW45 Slimline dishwasher with Child Lock",
    "quellmar_dw50": "Quellmar DW50 dishwasher",
    "quellmar_dw70": None,
    "88231": "Ovelune S7 robot vacuum",
    "ovelune_s7_pro": "Ovelune S7 Pro robot vacuum",
    "ovelune_t9_max": "Ovelune T9 Max robot vacuum",
    "tarnwick": "Tarnwick RM300 / RM500 mower",
    "voltara_model_s": "Voltara Model S Owner's manual",
    "voltara_model_x": "Voltara Model X Owner's manual",
    "solvane_aurora2_tv": "",
}
TEXT = (
    "Set the child lock of the dishwasher, robot vacuum or mower. E14 is a fault. Use USB-A or the SmartHub."
    " Rinse the filter."
)
DISHWASHERS = "quellmar_dw45", "quellmar_dw50"


class Corpus(StoredCorpus):
    def regions(self, name):
        return {0: SimpleNamespace(text=TEXT)}

    def signs(self, name):
        return b"\xff"


def route(question, scope=()):
    table = {"tarnwick": CatalogRow(sku=("55-0192",), aliases=("Green Goat",))}
    corpus = Corpus(None, snapshot_of(*(manual(*one) for one in COVERS.items()), table=table))
    router = ManualRouter(corpus, lambda texts, _: np.ones((len(texts), 8), np.float32))
    return router.route([Request(question, scope)])[0]


@pytest.mark.parametrize(
    ("question", "asked", "manuals"),
    [
        ("How do I clean the filter of my Quellmar DW45?", "How do I clean the filter?", DISHWASHERS[:1]),
        ("quellmar dw-50 dishwasher: where is the salt?", "where is the salt?", DISHWASHERS[1:]),
        ("How do I reset the DW 45?", "How do I reset it?", DISHWASHERS[:1]),
        ("My new DW45-EU leaks", "it leaks", DISHWASHERS[:1]),
        ("Where is my DW45's filter?", "Where is my filter?", DISHWASHERS[:1]),
        ("Model: DW45\nWhere is the salt?", None, DISHWASHERS[:1]),
        ("My Quellmar DW45 Won't Drain", None, DISHWASHERS[:1]),
        ("My DW45 shows E14, order RM300", None, DISHWASHERS[:1]),
        ("Can I link my Acme hub to my DW45?", "Can I link my Acme hub to it?", DISHWASHERS[:1]),
        ("Why is my Quellmar dishwasher loud?", "Why is my dishwasher loud?", DISHWASHERS),
        ("What is the DW45 max load?", "What is the max load?", DISHWASHERS[:1]),
        ("Is my Tarnwick 2021 quiet?", None, ("tarnwick",)),
        ("Can I leave my Aurora 2 in the sun?", "Can I leave it in the sun?", ("solvane_aurora2_tv",)),
        ("Will Quellmar pay?", "Will Quellmar pay?", DISHWASHERS),
        ("How do I open my DW45/12 door?", None, DISHWASHERS[:1]),
        ("Why is my dishwasher loud?", "Why is my dishwasher loud?", DISHWASHERS),
        ("How do I empty my Ovelune S7?", "How do I empty it?", ("88231",)),
        ("How do I empty my ovelune s7 pro?", "How do I empty it?", ("ovelune_s7_pro",)),
        ("Is there a USB-A port in my Voltara Model S?", "Is there a USB-A port?", ("voltara_model_s",)),
        ("How do I mute my Aurora 2?", "How do I mute it?", ("solvane_aurora2_tv",)),
        ("How wide is my Tarnwick RM500?", "How wide is my RM500?", ("tarnwick",)),
        ("How do I stop the green goat?", None, ("tarnwick",)),
        ("SKU 550192: how do I stop it?", None, ("tarnwick",)),
        ("Wie reinige ich meine Quellmar DW45?", "Wie reinige ich meine ?", DISHWASHERS[:1]),
        ("如何清洁DW45的滤网？", "如何清洁的滤网？", DISHWASHERS[:1]),
    ],
)
def test_a_name_picks_its_manuals_and_leaves_the_question(question, asked, manuals):
    found = route(question)
    assert found.manuals == manuals
    assert asked in (None, found.question)


@pytest.mark.parametrize(
    "product",
    [
        "my Quellmar DW60",
        "the DW60",
        "a dw 60",
        "my Quellmar DW450",
        "my Quellmar DW70",
        "my Quellmar Aqualine",
        "my Acme dishwasher",
        "my acme dishwasher",
        "the Acme dishwasher",
        "my Acme DW45",
        "my Acme",
        "my quellmar aqualine",
        "my latitude 5400",
        "my old esky 150",
        "the Acme Whirl",
        "the XK9000",
        "my XK-9000",
        "my Ovelune S8",
        "my Ovelune S7 Max",
        "my Ovelune S7+",
        "my Ovelune T9",
        "my Voltara Model Y",
        "my Solvane Aurora 3",
    ],
)
def test_a_product_without_a_manual_is_unknown(product):
    assert route(f"How do I clean the filter of {product}?")[1:] == ((), "unknown_product")


@pytest.mark.parametrize(
    "question",
    [
        "How do I set the child lock?",
        "How do I set the Child Lock?",
        "What does error E15 mean?",
        "Which plug is USB-A?",
        "How do I connect my Acme speaker?",
        "Where is my Shopzone order 550192?",
        "How do I reset my SmartHub?",
        "Can it run at 230V for 45 minutes?",
        "Does it work with my TV?",
        "How do I connect my latitude 5400?",
        "Can I charge my battery 500 times?",
        "Is my voltage 230?",
        "Why is my tank 100% full?",
        "It rejects my password 1234",
        "Why can I not reach my router 192.168.0.1?",
        "Where can I buy my filter 120?",
        "What is the code for a Voltara player?",
    ],
)
def test_other_words_neither_route_nor_leave_the_question(question):
    assert route(question) == route("Why?")._replace(question=without_references(question))


def test_an_unknown_product_before_a_colon_is_unknown():
    assert route("Acme X200: how do I clean the filter?").refusal == "unknown_product"


def test_a_row_that_names_its_manual_is_refused_only_for_a_sibling_model():
    def pinned(product):
        return route(f"How do I clean the filter of {product}?", DISHWASHERS[:1])

    for own in ("my Quellmar DW45", "the DW45", "my Quellmar", "my Quellmar DW45S", "my Quellmar Aqualine"):
        assert pinned(own) == ("How do I clean the filter?", DISHWASHERS[:1], None)
    assert pinned("my Acme").manuals == DISHWASHERS[:1]
    assert pinned("my Quellmar DW60").refusal == "unknown_product"
