"""The second route: each quantity from its definition, in floating point.

It sees the model and its numbers, and never what the first route derived.
"""
