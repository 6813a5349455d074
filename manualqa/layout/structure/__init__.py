"""What only the whole manual shows: furniture, headings, units and the ties between text and figures."""
