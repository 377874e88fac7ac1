"""The most powerful test of one simple hypothesis against another."""
