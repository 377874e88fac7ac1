"""Blueprints, and questions gathered into papers."""
