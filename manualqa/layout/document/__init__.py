"""The PDF as a whole, before its pages are read: damage, forms and portfolios."""
