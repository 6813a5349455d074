"""The part of a segment's fingerprint that the layout stage owns."""

# Raise this whenever the same PDF would give different regions, so that stores parse it again.
LAYOUT_VERSION: int = 1
