"""Refusing to follow an input that has lost much of itself, which is more often a fault than a wish."""

from manualqa.schemas.errors import ManualQAError

TOLERATED_SHARE = 0.1
TOLERATED_COUNT = 3


def refuse_large_loss(lost: int, had: int, what: str) -> None:
    if lost > max(TOLERATED_COUNT, TOLERATED_SHARE * had):
        raise ManualQAError(
            f"{lost} of {had} {what} would be removed, so nothing was changed; "
            "pass --allow-removal if that is intended"
        )
