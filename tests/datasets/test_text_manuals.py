from pathlib import Path

import pytest

from manualqa.datasets.text_manuals import read_text_manuals
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.regions import Role

TEXT = """= kettle
# Care
## Descaling
1 p Proceed as follows:
2 s 1. Fill it with vinegar.
3 s 2. Rinse it.
4 f 1; 2
5 l 1 Lid
? Scale // how do I get rid of it | 1-3
? what does vinegar cost | none 2
"""


def test_regions_and_labels():
    [manual] = read_text_manuals("a.txt", TEXT)
    regions = list(manual.regions.values())
    assert [region.role for region in regions[:4]] == [Role.HEADING, Role.HEADING, Role.PARAGRAPH, Role.STEP]
    assert regions[2].headings == ("Care", "Descaling")
    assert [region.unit for region in regions[2:]] == [2, 2, 2, 5, 6]
    assert regions[6].figures == (5,)
    assert manual.questions == [
        ("Scale\nhow do I get rid of it", (2, 3, 4), ()),
        ("what does vinegar cost", (), (3,)),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 p Text", "line 1: a manual must begin"),
        (TEXT + "? why | 9", "line 11: there is no region 9"),
        (TEXT + "? why |", "line 11 is no heading"),
        (TEXT + "6 x Text", "line 11 is no heading"),
    ],
)
def test_a_bad_line_is_named(text, message):
    with pytest.raises(ManualQAError, match=message):
        list(read_text_manuals("a.txt", text))


def test_the_invented_manuals_can_be_read():
    paths = list((Path(__file__).parents[2] / "training_data/invented").glob("*.txt"))
    manuals = [m for path in paths for m in read_text_manuals(path.name, path.read_text(encoding="utf-8"))]
    assert len(manuals) > 200
    assert all(manual.regions and manual.questions for manual in manuals)
