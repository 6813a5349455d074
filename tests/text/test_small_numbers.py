import pytest

from manualqa.text.words import words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10⁵ cycles", ["10", "5", "cycles"]),
        ("10¹² Ω", ["10", "12", "ω"]),
        ("1½ cups", ["1", "1", "2", "cups"]),
        ("since 2020.³", ["since", "2020", "3"]),
        ("30 m² of CO₂", ["30", "m", "2", "of", "co", "2"]),
        ("１２ ﬁlters", ["12", "filters"]),
    ],
)
def test_a_small_number_never_joins_the_number_before_it(text, expected):
    assert words(text) == expected
