"""English. `pack.py` puts it together."""
