"""Which entries may be published, and as what."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from manualqa.decisions.corrections import approved_content, pictures_shown
from manualqa.decisions.entries import Entries, Entry
from manualqa.decisions.recording import undecided
from manualqa.decisions.wording import slug_of
from manualqa.schemas.decisions import Decision
from manualqa.schemas.fingerprints import fingerprint
from manualqa.text.site_labels import CATEGORIES, category_name

# ISO 639-2 for a language that is not known.
UNKNOWN_LANGUAGE = "und"


@dataclass(frozen=True)
class Article:
    # The same for as long as the article lives, and safe to publish.
    key: str
    language: str
    product: str
    product_slug: str
    category: str
    slug: str
    question: str
    text: str
    markdown: str
    pictures: set[str]

    @property
    def folder(self) -> str:
        return f"{self.language}/{self.product_slug}"

    @property
    def path(self) -> str:
        """The category is no part of it, so that an article can move without breaking links."""
        return f"{self.folder}/{self.slug}"

    @property
    def category_name(self) -> str:
        return category_name(self.category, self.language)


class Product(NamedTuple):
    """The articles of one product in one language."""

    folder: str
    name: str
    language: str
    # By the category's name.
    categories: dict[str, list[Article]]

    @property
    def articles(self) -> list[Article]:
        return [article for own in self.categories.values() for article in own]


class Omission(NamedTuple):
    id: str
    reason: str
    # An editor who approved it expects to see it published.
    was_approved: bool


def select_articles(entries: Entries, with_unreviewed: bool) -> tuple[list[Article], dict[str, Omission]]:
    """The articles; and by key, the other entries that were or could have been one."""
    articles: dict[str, Article] = {}
    omitted: dict[str, Omission] = {}
    for entry in entries:
        decision = entry.decision
        if decision is None and entries.origin == "faq" and entry.key and entry.record:
            decision = undecided(entries, entry.key, entry.record)
        if decision is None or not entry.is_own:
            continue
        if reason := _why_not(entry, decision, with_unreviewed):
            was_approved = entry.decision is not None and decision.decision == "approve"
            omitted[decision.subject] = Omission(entry.id, reason, was_approved)
        else:
            articles[decision.subject] = _article(entries, entry, decision)
    return _in_one_folder_each(list(articles.values())), {
        key: one for key, one in omitted.items() if key not in articles
    }


def by_product(articles: Iterable[Article]) -> list[Product]:
    def place(article: Article) -> tuple[str, int, str]:
        rank = CATEGORIES.index(article.category) if article.category in CATEGORIES else len(CATEGORIES)
        return article.folder, rank, article.category

    products = []
    for folder, group in groupby(sorted(articles, key=place), key=lambda article: article.folder):
        own = list(group)
        product = Product(folder, own[0].product, own[0].language, {})
        for article in own:
            product.categories.setdefault(article.category_name, []).append(article)
        products.append(product)
    return products


def _in_one_folder_each(articles: Sequence[Article]) -> list[Article]:
    """A product that is renamed keeps its folder. Products never share one, and none has two."""
    used: dict[str, Counter[str]] = defaultdict(Counter)
    for article in articles:
        used[article.product][article.product_slug] += 1
    folders: dict[str, str] = {}
    taken: set[str] = set()
    for product in sorted(used):
        [(usual, _)] = used[product].most_common(1)
        choices = usual, slug_of(product) or usual, f"{usual}-{fingerprint(product)[:8]}"
        folders[product] = next(choice for choice in choices if choice not in taken)
        taken.add(folders[product])
    return [replace(article, product_slug=folders[article.product]) for article in articles]


def _why_not(entry: Entry, decision: Decision, with_unreviewed: bool) -> str | None:
    if entry.state != "approved" and not (with_unreviewed and entry.state == "unreviewed"):
        return entry.state
    if not approved_content(decision).markdown:
        return "no_answer"
    return None if decision.question else "no_question"


def _article(entries: Entries, entry: Entry, decision: Decision) -> Article:
    """The answer is the decision's own copy, so what is published is exactly what was approved."""
    content = approved_content(decision)
    assert decision.question and decision.slug and content.markdown
    return Article(
        key=decision.subject,
        language=slug_of(decision.language) or UNKNOWN_LANGUAGE,
        product=entry.key.product if entry.key else entries.manual_now(decision)[1],
        product_slug=decision.folder,
        category=decision.category,
        slug=decision.slug,
        question=decision.question,
        text=content.text or "",
        markdown=content.markdown,
        pictures=pictures_shown(content),
    )
