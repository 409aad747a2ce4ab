"""What a table says about itself before any fit. Only values are evidence, never names."""
