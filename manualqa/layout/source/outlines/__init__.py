"""Text that is painted as shapes on a typed page."""
