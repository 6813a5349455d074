"""Refusing to lose much of what is stored or published, which is more often a fault than a wish."""

from dataclasses import dataclass
from typing import Annotated

from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.options import Option

TOLERATED_SHARE = 0.1
TOLERATED_COUNT = 3


@dataclass(frozen=True)
class LossGuard:
    allow_removal: Annotated[bool, Option("Go on even if more than a tenth would be lost.")] = False

    def check(self, lost: int, had: int, what: str) -> None:
        if not self.allow_removal and lost > max(TOLERATED_COUNT, TOLERATED_SHARE * had):
            raise ManualQAError(
                f"{lost} of {had} {what} would be removed, so nothing was changed; "
                "pass --allow-removal if that is intended"
            )
