"""Batch question answering over PDF product manuals."""
