"""From the lines and marks of one page to its paragraphs, tables and figures, by geometry alone."""
