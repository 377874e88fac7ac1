"""Statistics worksheets with checked keys, and their marking."""
