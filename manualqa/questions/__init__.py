"""Question and gold files: bytes in, records out."""
