"""A small typesetter, and the three manuals that it draws."""
