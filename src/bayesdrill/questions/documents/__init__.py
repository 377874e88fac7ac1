"""Questions written as Markdown documents. They run no Python. See docs/authors.md."""
