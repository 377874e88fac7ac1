"""One module for each kind of answer. Each raises NotationError for text that is unclear."""
