"""The key file, and marking against it. No question code, solver or random number is needed."""
