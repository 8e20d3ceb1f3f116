"""Voice activity, the wake word and recognisers."""
