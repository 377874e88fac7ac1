"""Estimates of parameters from data, and the information that a sample holds about them."""
