"""Turning the fixed questions in a spreadsheet or in Aiken text into Markdown files."""
