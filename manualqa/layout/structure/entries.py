"""A region while the manual is being assembled."""

from collections.abc import Callable
from dataclasses import dataclass, field

from manualqa.layout.drafts import Block, Figure, Paragraph, Table
from manualqa.layout.markers import Marker
from manualqa.schemas.regions import Area, Box, Cell, Role

ALERT_ROLES = (Role.NOTE, Role.WARNING)
RUNNING_ROLES = (Role.PARAGRAPH, Role.STEP, Role.ITEM, *ALERT_ROLES)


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
    # These two are set for what comes from a table. Their boxes are in the reading frames too.
    cells: tuple[Cell, ...] = ()
    icons: tuple[Area, ...] = ()

    def edit(self, change: Callable[[str], str]) -> None:
        """Changes its text, and its cells in the same way."""
        self.text = change(self.text)
        self.cells = tuple(c._replace(header=change(c.header), text=change(c.text)) for c in self.cells)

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
