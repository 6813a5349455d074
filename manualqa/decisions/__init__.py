"""Editors' decisions: keeping them, and joining them to the records of a run."""
