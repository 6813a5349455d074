"""Articles as files. Each format gives names and contents; pictures lie in `images/` at the top."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from manualqa.help_centre.articles import UNKNOWN_LANGUAGE, Article, Product
from manualqa.help_centre.pages import html_files
from manualqa.printing.escaping import escape, one_line
from manualqa.report.markdown import PICTURE_NAME, html_of

Format = Literal["markdown", "html", "jsonld", "zendesk"]
Files = Iterator[tuple[str, str]]

# Zendesk has no plain "en" or "zh".
_ZENDESK_LOCALES = {"en": "en-us", "zh": "zh-cn", UNKNOWN_LANGUAGE: "en-us"}
_IMAGE_TARGET = re.compile(rf"\]\(({PICTURE_NAME.pattern})\)")


class Writer(NamedTuple):
    # From the products and the site's address, which may be empty.
    files: Callable[[Sequence[Product], str], Files]
    # The file that holds an article.
    place_of: Callable[[Article], str]


def markdown_files(products: Sequence[Product], base_url: str) -> Files:
    for product in products:
        lines = []
        for category, articles in product.categories.items():
            lines += [
                f"\n## {_text(category)}\n",
                *(f"- [{_text(a.question)}]({a.slug}.md)" for a in articles),
            ]
            for article in articles:
                front = _front_matter(
                    title=article.question,
                    slug=article.slug,
                    product=product.name,
                    lang=product.language,
                    category=category,
                )
                body = _IMAGE_TARGET.sub(lambda match: f"]({_url(base_url, match[1])})", article.markdown)
                yield f"{article.path}.md", f"{front}\n{_without_braces(body)}\n"
        front = _front_matter(title=product.name, lang=product.language)
        yield f"{product.folder}/index.md", front + "\n".join(lines) + "\n"
    links = (f"- [{_text(one.name)} ({one.language})]({one.folder}/index.md)\n" for one in products)
    yield "index.md", "".join(links)


def jsonld_files(products: Sequence[Product], base_url: str) -> Files:
    for product in products:
        questions = [
            {
                "@type": "Question",
                "identifier": article.slug,
                "name": article.question,
                "keywords": article.category_name,
                "acceptedAnswer": {"@type": "Answer", "text": _html(article, base_url)},
            }
            for article in product.articles
        ]
        page = {
            "@context": "https://schema.org",
            "@type": "FAQPage",
            "name": product.name,
            "inLanguage": product.language,
            "mainEntity": questions,
        }
        yield f"{product.folder}/faq.jsonld", _json(page)


def zendesk_files(products: Sequence[Product], base_url: str) -> Files:
    """`article` is the body of a request to create one. The rest says where it goes, and what to upload."""
    for product in products:
        for article in product.articles:
            fields = {
                "title": article.question,
                "body": _html(article, base_url),
                "locale": _ZENDESK_LOCALES.get(product.language, product.language),
                "label_names": [f"manualqa-{article.key[:8]}"],
            }
            place = {"category": product.name, "section": article.category_name}
            yield (
                f"{article.path}.json",
                _json({"article": fields, **place, "images": sorted(article.pictures)}),
            )


WRITERS: dict[Format, Writer] = {
    "markdown": Writer(markdown_files, lambda article: f"{article.path}.md"),
    "html": Writer(lambda products, _: html_files(products), lambda article: f"{article.path}.html"),
    "jsonld": Writer(jsonld_files, lambda article: f"{article.folder}/faq.jsonld#{article.slug}"),
    "zendesk": Writer(zendesk_files, lambda article: f"{article.path}.json"),
}


def _url(base_url: str, picture: str) -> str:
    return (base_url or "../../") + picture


def _html(article: Article, base_url: str) -> str:
    return html_of(article.markdown, lambda picture: _url(base_url, picture))


def _json(content: object) -> str:
    """Without "<", no text can end the script element that this may be pasted into."""
    return json.dumps(content, ensure_ascii=False, indent=1).replace("<", "\\u003c") + "\n"


def _front_matter(**fields: str) -> str:
    """A JSON string is valid YAML."""
    lines = (f"{name}: {_json(one_line(value))}".replace("{", "\\u007b") for name, value in fields.items())
    return f"---\n{''.join(lines)}---\n"


def _text(text: str) -> str:
    return _without_braces(escape(one_line(text)))


def _without_braces(markdown: str) -> str:
    """Jekyll, Hugo and MDX run what stands in braces."""
    return markdown.replace("{", "&#123;")
