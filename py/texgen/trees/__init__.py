"""A texture, and its forms: expressions, tree files and graphs of calls."""
