"""Approved answers as the files of a help centre."""
