"""An answer as it is printed: its Markdown, its pictures, and the hash of its evidence."""
