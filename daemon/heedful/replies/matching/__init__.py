"""From words, as recognisers write them, to intents and values."""
