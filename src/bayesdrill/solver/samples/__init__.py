"""The statistics of an independent sample."""
