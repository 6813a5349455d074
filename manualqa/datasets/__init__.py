"""PM209 and VisualMRC, as published."""
