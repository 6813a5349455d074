"""What a glyph shows, which is not always the character that its font claims."""
