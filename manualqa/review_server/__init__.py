"""The report as a page on which editors decide, served to this machine only."""
