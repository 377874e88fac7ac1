"""Bubble answer sheets: their layout, their printing, and the reading of their scans."""
