"""Taking a purged manual's text and pictures out of the decisions. Who decided what stays."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from manualqa.decisions.corrections import pictures_shown
from manualqa.decisions.log import DecisionLog
from manualqa.infra.folder import FileInfo
from manualqa.results.picture_files import own_pictures
from manualqa.schemas.decisions import Content, Decision
from manualqa.store.collection import Purge

# No record has this evidence, so a blanked decision holds for none, even if the manual comes back.
_PURGED_EVIDENCE = "purged"


class PurgedDecisions(NamedTuple):
    blanked: int
    pictures: list[FileInfo]
    # Ids of decisions that quote the manual, and stay whole because another manual may need them.
    spared: list[str]


def purge_decisions(log: DecisionLog, purge: Purge, dry_run: bool) -> PurgedDecisions:
    def is_blanked(decision: Decision) -> bool:
        return _quotes(decision, purge) and not _is_shared(decision, purge)

    history = log.history()
    blanked = list(filter(is_blanked, history))
    kept = [decision for decision in history if not is_blanked(decision)]
    # Pictures that no decision names go too: the review page's previews, and what a killed purge left.
    files = {file.name: file for file in log.folder.walk("images")}
    unneeded = sorted(own_pictures(log.folder, files.keys() - _pictures(kept), _pictures(blanked)))
    if not dry_run:
        # Text first: a decision that still holds must have its pictures.
        log.rewrite(lambda decision: _blank(decision) if is_blanked(decision) else decision)
        for name in unneeded:
            log.folder.delete(name)
    spared = sorted({decision.id for decision in kept if _quotes(decision, purge)})
    return PurgedDecisions(len(blanked), [files[name] for name in unneeded], spared)


def _quotes(decision: Decision, purge: Purge) -> bool:
    """The product counts too, since the store forgets a manual's earlier names with its old snapshots."""
    manuals = _quoted_manuals(decision)
    by_product = decision.product_id in purge.product_ids and bool(manuals - purge.other_names)
    return by_product or not manuals.isdisjoint(purge.names)


def _is_shared(decision: Decision, purge: Purge) -> bool:
    """An approval passes to the product's next revision, and an answer may quote two manuals."""
    quotes_another = not _quoted_manuals(decision).isdisjoint(purge.other_names)
    return quotes_another or decision.product_id in purge.live_product_ids


def _quoted_manuals(decision: Decision) -> set[str]:
    quoted = decision.quoted
    return {hit["manual"] for hit in quoted.regions} or ({decision.manual} if quoted.text else set())


def _blank(decision: Decision) -> Decision:
    """A correction goes too, since it is an edited copy of the quotation."""
    nothing = Content(None, None, None, [])
    return replace(
        decision, evidence=_PURGED_EVIDENCE, quoted=nothing, correction=None, is_chosen=False, anchor=None
    )


def _pictures(decisions: Iterable[Decision]) -> set[str]:
    names: set[str] = set()
    for decision in decisions:
        names.update(pictures_shown(decision.quoted), (hit["image"] for hit in decision.quoted.regions))
    return names
