"""Bayesian statistics worksheets whose keys are solved twice, and their marking."""
