"""What one manual may cost. Each limit lies far above any real manual that was measured."""

MAX_FILE_BYTES = 1024**3
MAX_PORTFOLIO_DEPTH = 3
# Enforced from outside, by killing the parser's process: MuPDF cannot be interrupted.
MAX_PAGE_SECONDS = 120.0
MAX_PAGE_DRAWINGS = 500_000
MAX_PAGE_CHARACTERS = 200_000
# An embedded image, by its declared size; an A3 sheet at 1200 dpi has 278 million.
MAX_IMAGE_PIXELS = 300_000_000
# A larger picture is drawn at a lower resolution instead of failing.
MAX_CROP_PIXELS = 1_500_000
MAX_OCR_PIXELS = 9_000_000
