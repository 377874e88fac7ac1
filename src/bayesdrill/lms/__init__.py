"""Pools of verified variants, as Moodle and Canvas import them."""
