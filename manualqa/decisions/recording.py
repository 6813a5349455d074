"""From an editor's verdicts to lines of the log."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from manualqa.decisions.corrections import pictures_shown
from manualqa.decisions.entries import Entries, Entry
from manualqa.decisions.matching import RowKey
from manualqa.decisions.wording import question_hash, slug_of, why_unpublishable
from manualqa.schemas.answers import Answer
from manualqa.schemas.decisions import Content, Decision, Verdict
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.summaries import Failure
from manualqa.text.messages import clean_message

MAX_ANSWER_CHARACTERS = 20_000
MAX_CATEGORY_CHARACTERS = 80

_TROUBLE_RULES = ("symptom", "error_code", "light", "remedy", "cause")
_CATEGORY_OF_KIND = {"procedure": "how_to", "figure": "parts"}
_SECOND_STEP = re.compile(r"^2[.)] ", re.MULTILINE)


class Outcome(NamedTuple):
    recorded: list[Decision]
    unchanged: int
    failures: list[Failure]


def record(
    entries: Entries, ids: Sequence[str], verdict_on: Callable[[Entry], Verdict], editor: str
) -> Outcome:
    """`verdict_on` sees each entry as it stands just before the write, and may refuse it."""
    while True:
        entries.refresh()
        decisions: dict[str, Decision] = {}
        failures: list[Failure] = []
        for entry_id in ids:
            try:
                entry = entries[entry_id]
                decision = _decision(entries, entry, verdict_on(entry), editor)
            except ManualQAError as error:
                failures.append({"id": entry_id, "error": str(error)})
                continue
            earlier = entry.decision
            if earlier is None or replace(decision, editor=earlier.editor, time=earlier.time) != earlier:
                decisions[entry_id] = decision
        recorded = list(decisions.values())
        entries.log.keep_pictures((name for one in recorded for name in _pictures(one)), entries.out)
        if not recorded or entries.log.append(recorded):
            for decision in recorded:
                entries.matching.add(decision)
            return Outcome(recorded, len(ids) - len(recorded) - len(failures), failures)


def undecided(entries: Entries, key: RowKey, found: Answer) -> Decision:
    """What an approval of this record would hold, if the editor changed nothing."""
    is_faq = entries.origin == "faq"
    subject = fingerprint(key.id) if is_faq else fingerprint(key.manual, key.asked)
    return Decision(
        subject=subject,
        decision="approve",
        editor="",
        time="",
        id=key.id,
        origin=entries.origin,
        product_id=key.product_id,
        product=key.product,
        manual=key.manual,
        language=str(found.get("language") or "en") if is_faq else key.language,
        evidence=key.evidence,
        asked=key.asked,
        message=key.asked if is_faq else question_hash(clean_message(key.question)),
        generated_question=key.question if is_faq else None,
        question=key.question if is_faq else None,
        category=_category(found),
        folder=entries.matching.folders.get(key.product_id) or slug_of(key.product) or "products",
        slug=_slug(key.question, subject) if is_faq else None,
        quoted=Content(
            found["text"], found["text_source"], found["markdown"], list(map(dict, found["regions"]))
        ),
        correction=None,
        is_chosen=False,
        anchor=None,
    )


def _decision(entries: Entries, entry: Entry, verdict: Verdict, editor: str) -> Decision:
    decision = replace(_starting_point(entries, entry, verdict), decision=verdict.decision)
    if verdict.decision == "approve":
        decision = _corrected(entries, decision, verdict)
        needs_anchor = decision.is_chosen or (decision.origin == "asked" and decision.question)
        if needs_anchor and decision.quoted.regions and decision.anchor is None:
            decision = replace(
                decision, anchor=entries.anchors.make(decision.manual, decision.quoted.regions)
            )
    else:
        # A rejection is of what the run found, so it lapses when that changes.
        decision = replace(decision, is_chosen=decision.is_chosen and entry.key is None)
    return replace(decision, editor=editor, time=datetime.now(UTC).isoformat(timespec="seconds"))


def _starting_point(entries: Entries, entry: Entry, verdict: Verdict) -> Decision:
    """A corrected question stays for good. A corrected answer stays only while its evidence does."""
    earlier, is_approval = entry.decision, verdict.decision == "approve"
    if entry.key is None or entry.record is None:
        assert earlier is not None
        if is_approval and (entry.state == "missing" or earlier.origin == "faq"):
            raise ManualQAError("the run no longer has it, so it can only be rejected")
        if is_approval and entry.state == "outdated" and not verdict.regions:
            raise ManualQAError(
                "its section has changed; choose its regions again, or approve a newer ticket"
            )
        return earlier
    if is_approval and entry.record["status"] == "error":
        raise ManualQAError("it failed in the last run, so there is nothing to approve")
    if entry.record["text"] and not entry.key.evidence:
        raise ManualQAError("its answer was kept from release 0.2.0, and has no evidence; repeat the run")
    fresh = undecided(entries, entry.key, entry.record)
    if earlier is None:
        return fresh
    if entry.is_own:
        lasting = {
            name: getattr(earlier, name) for name in ("subject", "question", "category", "folder", "slug")
        }
        fresh = replace(fresh, **lasting)
    if entry.state != "approved" or not is_approval:
        return fresh
    if earlier.is_chosen or earlier.evidence != fresh.evidence:
        is_chosen = earlier.anchor is not None
        fresh = replace(fresh, quoted=earlier.quoted, is_chosen=is_chosen, anchor=earlier.anchor)
    return replace(fresh, correction=earlier.correction)


def _corrected(entries: Entries, decision: Decision, verdict: Verdict) -> Decision:
    if verdict.regions:
        if verdict.manual is None or verdict.manual not in entries.anchors.current_manuals(decision):
            raise ManualQAError(f"the regions must be of the manual for {decision.product or 'its product'}")
        quoted = entries.anchors.quote(verdict.manual, verdict.regions)
        anchor = entries.anchors.make(verdict.manual, quoted.regions)
        decision = replace(decision, quoted=quoted, correction=None, is_chosen=True, anchor=anchor)
    if verdict.answer is not None:
        if len(verdict.answer) > MAX_ANSWER_CHARACTERS:
            raise ManualQAError(f"the answer is longer than {MAX_ANSWER_CHARACTERS:,} characters")
        is_quotation = verdict.answer.split() in ([], (decision.quoted.text or "").split())
        decision = replace(decision, correction=None if is_quotation else verdict.answer.strip())
    if category := " ".join((verdict.category or "").split()):
        decision = replace(decision, category=category[:MAX_CATEGORY_CHARACTERS])
    question = (verdict.question or "").strip()
    if not question or question == decision.question:
        return decision
    if cause := why_unpublishable(question, f"{decision.product}\n{decision.text or ''}"):
        raise ManualQAError(f"the question cannot be published: {cause}")
    if decision.slug is None and (topic := entries.matching.topic_asking(decision.product_id, question)):
        # A newer ticket renews the topic, and its article keeps its address.
        decision = replace(decision, subject=topic.subject, slug=topic.slug)
    return replace(decision, question=question, slug=decision.slug or _slug(question, decision.subject))


def _slug(question: str, subject: str) -> str:
    return f"{slug_of(question)}-{subject[:8]}"


def _category(found: Answer) -> str:
    extra = found["extra"]
    if extra.get("rule") in _TROUBLE_RULES:
        return "troubleshooting"
    usual = "how_to" if _SECOND_STEP.search(found["markdown"] or "") else "facts"
    return _CATEGORY_OF_KIND.get(extra.get("kind", ""), usual)


def _pictures(decision: Decision) -> set[str]:
    """With an anchor, its regions may be given to other rows, so their crops are kept too."""
    crops = {region["image"] for region in decision.quoted.regions} if decision.anchor else set()
    return pictures_shown(decision.quoted) | crops
