"""A region while the manual is being assembled."""

from dataclasses import dataclass, field

from manualqa.layout.drafts import Block, Figure, Paragraph, Table
from manualqa.layout.markers import Marker
from manualqa.schemas.regions import Box, Role


@dataclass(slots=True, eq=False)
class Entry:
    page: int
    box: Box  # in the page's reading frame
    text: str
    role: Role
    source: Block
    headings: tuple[str, ...] = ()
    section: int = 0
    unit: int = 0
    figures: list[int] = field(default_factory=list)

    @property
    def paragraph(self) -> Paragraph | None:
        return self.source if isinstance(self.source, Paragraph) else None

    @property
    def marker(self) -> Marker | None:
        return self.source.marker if isinstance(self.source, Paragraph) else None

    @property
    def is_figure(self) -> bool:
        return isinstance(self.source, Figure)

    @property
    def is_row(self) -> bool:
        return isinstance(self.source, Table)

    def opens_column_after(self, before: "Entry") -> bool:
        return self.page != before.page or (self.box[1] <= before.box[1] and self.box[0] > before.box[2])
