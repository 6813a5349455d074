import random

import pytest

from manualqa.catalog.covers import guess_product
from manualqa.catalog.revisions import undeclared_revisions
from manualqa.retrieval.routing.scope import Scopes, UnindexedManual
from manualqa.schemas.catalog import CatalogRow
from manualqa.schemas.errors import ManualQAError
from manualqa.sources.catalog_table import load_catalog
from tests.catalog.snapshots import manual, snapshot_of

KETTLE = "Brevik KT-200 Cordless kettle User manual"


def ids(snapshot):
    return {name: snapshot.catalog[name].product_id for name in snapshot.answering}


@pytest.mark.parametrize(
    ("name", "cover", "title", "models"),
    [
        ("88231", f"{KETTLE} 230V 2200W Rev. B2", "Brevik KT-200", ("KT-200",)),
        ("mower", "Owner's guide Tarnwick RM300 / RM500 mower", "Tarnwick RM300 / RM500", ("RM300", "RM500")),
        ("brevik_kt200_v2", "KT200 Manual V2 www.brevik1.example", "Brevik KT200", ("KT200",)),
        ("a17", "Solvane Glide steam iron", "Solvane Glide", ()),
        ("ovelune_s7", "Ovelune S7 Pro with Child Lock and USB3", "Ovelune S7 Pro", ("S7",)),
        ("tv/solvane-aurora", "", "Solvane Aurora", ()),
    ],
)
def test_a_product_is_read_from_the_cover_and_the_files_name(name, cover, title, models):
    assert guess_product(name, cover) == (title, models)


@pytest.mark.parametrize("cell", ["KT200", "kt 200", "brevik-kt-200", "BRV 0042", "brv0042", "the  Swan"])
def test_the_manual_column_takes_any_name_of_a_product(cell):
    table = {"a": CatalogRow(sku=("BRV-0042",), aliases=("The Swan",))}
    snapshot = snapshot_of(manual("a", KETTLE), manual("b", "Brevik KT-2000 kettle"), table=table)
    assert Scopes(snapshot).resolve(cell) == ("a",)


def test_a_product_without_a_readable_manual_is_an_error():
    table = {"b": CatalogRow(sku=("77",))}
    scopes = Scopes(snapshot_of(manual("a", KETTLE), manual("b", None), table=table))
    with pytest.raises(UnindexedManual):
        scopes.resolve("77")
    with pytest.raises(ManualQAError, match="unknown manual 'KT-20'"):
        scopes.resolve("KT-20")


def test_a_successor_takes_the_names_and_the_id_even_after_the_older_has_left():
    old, new = manual("k/first", KETTLE), manual("second", "Brevik KT-210 kettle")
    first = snapshot_of(old, new)
    second = snapshot_of(old, new, base=first, table={"second": CatalogRow(supersedes=("k/first",))})
    assert [Scopes(second).resolve(cell) for cell in ("k/first", "k", "KT200")] == [("second",)] * 3
    third = snapshot_of(new, base=second)
    assert ids(second) == ids(third) == ids(snapshot_of(new, base=third)) == {"second": "k/first"}
    assert Scopes(third).resolve("k/first") == ("second",)


@pytest.mark.parametrize(
    "later",
    [
        manual("kettle_v2", "A new cover"),
        manual("moved/88231", f"{KETTLE} Revision 3, May 2026"),
        manual("renamed", KETTLE, pdf="kettle"),
    ],
    ids=lambda one: one.name,
)
def test_a_revision_under_a_new_name_keeps_the_id(later):
    old = manual("kettle", KETTLE)
    first = snapshot_of(old)
    assert ids(snapshot_of(later, base=first)) == {later.name: "kettle"}
    side_by_side = snapshot_of(old, later, base=first)
    assert ids(snapshot_of(later, base=side_by_side)) == {later.name: "kettle"}
    assert ids(snapshot_of(old, base=side_by_side)) == {"kettle": "kettle"}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (manual("vac_v8", "Dyrrin V8 vacuum"), manual("vac_v10", "Dyrrin V10 vacuum")),
        (manual("kettle", KETTLE), manual("kettle_2024", "Brevik KT-350 Cordless kettle")),
        (manual("radio_r500", ""), manual("radio_r700", "")),
        (manual("radio_2000", ""), manual("radio", "")),
        (manual("en", "KT200"), manual("de", "KT200", language="de")),
        (manual("kettle", "User guide"), manual("iron", "User guide")),
        (manual("kt200", "Brevik KT200 KT350"), manual("kt350", "Brevik KT200 KT350")),
    ],
)
def test_other_products_and_languages_are_no_revisions(one, other):
    both = snapshot_of(one, other)
    assert undeclared_revisions(both.manuals, both.catalog) == []
    assert len(set(ids(both).values())) == 2
    first = snapshot_of(one)
    assert ids(snapshot_of(other, base=first))[other.name] != ids(first)[one.name]


def test_undeclared_revisions_are_named_and_both_are_in_scope():
    snapshot = snapshot_of(manual("x", KETTLE), manual("x_v2", KETTLE), manual("copy", "", pdf="x"))
    assert undeclared_revisions(snapshot.manuals, snapshot.catalog) == [["x", "x_v2"]]
    assert [Scopes(snapshot).resolve(cell) for cell in ("x", "x_v2")] == [("x", "x_v2"), ("x_v2",)]


@pytest.mark.parametrize("seed", range(30))
def test_ids_settle_at_once_and_are_never_shared_by_two_products(seed):
    draw, snapshot = random.Random(seed), None
    for night in range(8):
        names = draw.sample(["a", "a_v2", "a_old", "b", "b_v2", "c", "d"], draw.randint(1, 5))
        manuals = [manual(name, f"Brevik KT{draw.randint(1, 3)}", f"{name}{night}") for name in names]
        table = {names[0]: CatalogRow(supersedes=(draw.choice(["z", *names[1:]]),))} if night % 3 else {}
        snapshot = snapshot_of(*manuals, base=snapshot, table=table)
        products = {(one, snapshot.catalog[name].models) for name, one in ids(snapshot).items()}
        assert len(products) == len(set(ids(snapshot).values()))
        assert snapshot_of(*manuals, base=snapshot).catalog == snapshot.catalog


def loaded(tmp_path, text):
    (tmp_path / "catalog.csv").write_text(text)
    return load_catalog(tmp_path / "catalog.csv", {"k/a", "b"})


def test_a_table_joins_its_rows_and_names_those_without_a_manual(tmp_path):
    table = loaded(tmp_path, "Manual;SKU;supersedes;price\nK\\A.pdf;007|8;B.PDF;1\nk/a;9;;2\nc;1;;3\n")
    assert table == ({"k/a": CatalogRow(sku=("007", "8", "9"), supersedes=("b",))}, ["c"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,sku\nb,1\n", "no column named 'manual'"),
        ("manual,price\nb,1\n", "one of product, sku"),
        ("manual,sku\n,1\n", "line 2 names no manual"),
        ("manual,sku\nb,#N/A\n", "spreadsheet error"),
        ("manual,sku\nz,1\n", "none of the manuals"),
        ("manual,supersedes\nb,k/a\nk/a,b\n", "in a circle"),
        ("manual,supersedes\nb,b\n", "in a circle"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, text, cause):
    with pytest.raises(ManualQAError, match=cause) as refusal:
        loaded(tmp_path, text)
    assert "question" not in str(refusal.value).replace(str(tmp_path), "")
