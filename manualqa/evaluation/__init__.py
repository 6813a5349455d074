"""Scores answers against gold labels, with the metrics of the papers."""
