"""Which product each manual is for."""

from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True, slots=True)
class CatalogRow:
    """What the user's table says of one manual. Each field is a column."""

    product: tuple[str, ...] = ()
    sku: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    # Names of manuals, which need not be in the store any more.
    supersedes: tuple[str, ...] = ()
    product_id: str = ""


NOT_DECLARED = CatalogRow()


@dataclass(frozen=True, slots=True)
class CatalogEntry:
    # It outlives the manual's name: a successor or a renamed file takes it over. Two manuals that both
    # answer share it only if they are revisions of one document, and nothing says which of them holds.
    product_id: str
    # The product's name and its model codes, as the cover and the file's name give them.
    title: str
    models: tuple[str, ...]
    declared: CatalogRow = NOT_DECLARED
    # The first snapshot that listed the manual.
    since: int = 0

    @property
    def product(self) -> str:
        return " / ".join(self.declared.product) or self.title

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        declared = NOT_DECLARED
        if row := fields["declared"]:
            lists: dict[str, Any] = {key: tuple(row[key]) for key in row if key != "product_id"}
            declared = CatalogRow(**lists, product_id=row["product_id"])
        return cls(fields["product_id"], fields["title"], tuple(fields["models"]), declared, fields["since"])

    def to_json(self) -> dict[str, Any]:
        row = {key: getattr(self.declared, key) for key in CatalogRow.__slots__}
        own = {key: getattr(self, key) for key in self.__slots__}
        return own | {"declared": None if self.declared == NOT_DECLARED else row}
