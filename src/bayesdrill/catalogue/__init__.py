"""Which questions there are, and which ones the user means. Nothing here runs a question."""
