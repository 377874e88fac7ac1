"""Pages that mark themselves, offline: a practice page and a timed mock."""
