"""The annual report on Form 10-K, and its amendments. Each section is written when first read."""
