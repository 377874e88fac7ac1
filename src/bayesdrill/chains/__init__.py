"""Draws from any sampler: their files, summaries and verdict. It needs NumPy alone."""
