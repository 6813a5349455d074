"""Refusing to lose much of what is stored or published, which is more often a fault than a wish."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from manualqa.results.comparison import Difference
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.options import Option

TOLERATED_SHARE = 0.1
TOLERATED_COUNT = 3


@dataclass(frozen=True)
class LossGuard:
    allow_removal: Annotated[bool, Option("Go on even if more than a tenth would be lost.")] = False

    def check(self, lost: int, had: int, what: str, cause: str | None = None) -> None:
        if lost > max(TOLERATED_COUNT, TOLERATED_SHARE * had):
            self.refuse(f"{lost} of {had} {what} would be removed", cause)

    def refuse(self, loss: str, cause: str | None) -> None:
        if not self.allow_removal:
            because = f" (first cause: {cause})" if cause else ""
            raise ManualQAError(
                f"{loss}{because}, so nothing was changed; pass --allow-removal if that is intended"
            )


def count_spoilt(differences: Iterable[Difference], same_settings: bool) -> int:
    """Rows that are still asked and would get a worse record. Under new settings, only errors count."""
    spoilt = 0
    for _, _, before, after in differences:
        if before and after and before.status != "error":
            unanswered = (before.status, after.status) == ("answered", "no_answer")
            spoilt += after.status == "error" or (unanswered and same_settings)
    return spoilt
