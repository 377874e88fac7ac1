"""Typed text to expression trees, and their exact evaluation. Nothing here runs text as code."""
