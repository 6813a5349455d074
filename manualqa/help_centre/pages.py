"""The HTML help centre. It needs no server, and loads nothing from elsewhere."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from manualqa.help_centre.articles import Article, Product
from manualqa.report.markdown import html_of
from manualqa.text.site_labels import site_labels

RELATED_ARTICLES = 5


def html_files(products: Sequence[Product]) -> Iterator[tuple[str, str]]:
    templates = Environment(
        loader=PackageLoader("manualqa.help_centre"), autoescape=True, undefined=StrictUndefined
    )
    for name in ("site.css", "site.js"):
        yield name, (files("manualqa.help_centre") / "templates" / name).read_text(encoding="utf-8")

    def page(template: str, language: str, root: str, index: str, **values: object) -> str:
        shared = {"language": language, "labels": site_labels(language), "root": root, "index": index}
        return templates.get_template(template).render(**shared, **values)

    languages: dict[str, list[Product]] = defaultdict(list)
    for product in products:
        languages[product.language].append(product)
        yield f"{product.folder}/search.js", _search_index([product])
        index = f"{product.folder}/search.js"
        yield (
            f"{product.folder}/index.html",
            page("product.html", product.language, "../../", index, product=product),
        )
        for articles in product.categories.values():
            for place, article in enumerate(articles):
                body = html_of(article.markdown, lambda picture: f"../../{picture}")
                values = {"article": article, "body": body, "related": _related(articles, place)}
                yield (
                    f"{article.path}.html",
                    page("article.html", product.language, "../../", index, **values),
                )
    main = max(languages, key=lambda code: sum(len(one.articles) for one in languages[code]), default="en")
    yield "search.js", _search_index(products)
    yield "index.html", page("home.html", main, "", "search.js", languages=languages)


def _related(articles: Sequence[Article], place: int) -> list[Article]:
    following = articles[place + 1 : place + 1 + RELATED_ARTICLES]
    return [*following, *articles[: min(place, RELATED_ARTICLES - len(following))]]


def _search_index(products: Sequence[Product]) -> str:
    """A script and not JSON, because a page that is opened from a disk may not fetch files."""
    rows = [
        [f"{article.path}.html", article.question, product.name, article.text]
        for product in products
        for article in product.articles
    ]
    return f"useArticles({json.dumps(rows, separators=(',', ':'))});\n".replace("<", "\\u003c")
