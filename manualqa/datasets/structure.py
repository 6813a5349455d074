"""Annotated boxes as regions: in reading order, under their titles, tied to the figures that hold them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby

from manualqa.datasets.records import Annotation
from manualqa.layout.drafts import Block, Table
from manualqa.layout.geometry import area, holds_centre
from manualqa.layout.segment.reading_order import in_reading_order
from manualqa.layout.structure.figure_links import whole_if_brief
from manualqa.schemas.regions import Label, Region, Role

_ROLES = {Label.TITLE: Role.HEADING, Label.TEXT: Role.PARAGRAPH}


def regions_of(pages: Sequence[Sequence[Annotation]]) -> list[Region]:
    regions: list[Region] = []
    headings: tuple[str, ...] = ()
    section = 0
    for page, annotations in enumerate(pages, 1):
        for outer, *inner in _nests(annotations):
            opener = len(regions)
            if outer.label == Label.TITLE and outer.text:
                section, headings = section + 1, (outer.text,)
            role = _ROLES.get(outer.label, Role.FIGURE)
            regions.append(Region(page, outer.label, role, outer.bbox, outer.text, headings, section, opener))
            figures = (opener,) if role == Role.FIGURE else ()
            for label, bbox, text in inner:
                # A title inside a table heads a column, not a section.
                role = Role.PARAGRAPH if label in _ROLES else Role.FIGURE
                regions.append(
                    Region(page, label, role, bbox, text, headings, section, len(regions), figures)
                )
    return _with_lone_figures(regions)


def _with_lone_figures(regions: list[Region]) -> list[Region]:
    tied: list[Region] = []
    for _, section in groupby(regions, lambda region: (region.page, region.section)):
        own = list(section)
        figures = tuple(n for n, region in enumerate(own, len(tied)) if region.role == Role.FIGURE)
        # One annotated box may hold several paragraphs, so words are not counted.
        texts = whole_if_brief(own, max_words=math.inf) if figures else []
        tied += [replace(one, figures=figures) if one in texts else one for one in own]
    return tied


def _nests(annotations: Sequence[Annotation]) -> Iterator[list[Annotation]]:
    """Each outermost box, followed by those inside it: a table's line by line."""
    nests: list[list[Annotation]] = []
    for annotation in sorted(annotations, key=lambda annotation: -area(annotation.bbox)):
        holders = (n for n in nests if n[0].label not in _ROLES and holds_centre(n[0].bbox, annotation.bbox))
        if nest := next(holders, None):
            nest.append(annotation)
        else:
            nests.append([annotation])
    # A table without rows is a bare box, to which none of the rules for titles or figures applies.
    blocks: list[Block] = [Table(nest[0].bbox, (), 0) for nest in nests]
    nest_of = {id(block): nest for block, nest in zip(blocks, nests, strict=True)}
    for block in in_reading_order(blocks):
        outer, *inner = nest_of[id(block)]
        yield [outer, *(_by_lines(inner) if outer.label == Label.TABLE else chain(*_nests(inner)))]


def _by_lines(annotations: list[Annotation]) -> list[Annotation]:
    lines: list[list[Annotation]] = []
    for annotation in sorted(annotations, key=lambda annotation: annotation.bbox[1]):
        if not lines or 2 * annotation.bbox[1] > lines[-1][0].bbox[1] + lines[-1][0].bbox[3]:
            lines.append([])
        lines[-1].append(annotation)
    return [annotation for line in lines for annotation in sorted(line, key=lambda one: one.bbox[0])]
