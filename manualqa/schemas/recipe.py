"""What a manual's stored files were made with."""

from typing import NamedTuple, Self


class Recipe(NamedTuple):
    """Each field is a fingerprint of eight hex digits."""

    # The parser, with its libraries and cues. It names a regions file.
    layout: str
    # How regions are cut into passages, and which of their tokens are stored.
    passages: str
    # The encoder and the codec. A question must be encoded in the same way to be compared.
    vectors: str

    @property
    def name(self) -> str:
        return "_".join(self)

    @classmethod
    def from_name(cls, name: str) -> Self:
        if "_" in name:
            return cls(*name.split("_"))
        # Releases up to 0.2.0 wrote two fingerprints with nothing between them.
        return cls(layout=name[:8], passages=name[:8], vectors=name[8:])
