"""How well requests that people wrote are understood."""
