"""What the models share: tokens, stored weights, eight-bit layers, and the encoder."""

from pathlib import Path

# Every file in it comes from `omos train --recipe`.
SHIPPED_WEIGHTS = Path(__file__).parent / "shipped"
