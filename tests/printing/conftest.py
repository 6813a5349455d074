from tests.layout.conftest import document, sheet

__all__ = ["document", "sheet"]
