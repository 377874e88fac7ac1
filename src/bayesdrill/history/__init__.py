"""A student's answers, and what they say should be practised next."""
