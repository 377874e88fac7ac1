"""Reading the Markdown, LaTeX and images that a question is written in."""
