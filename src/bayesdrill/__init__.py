"""Bayesian statistics worksheets with checked keys, and their marking."""
