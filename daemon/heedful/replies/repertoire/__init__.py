"""The skills taken together: finding them, routing words to their intents, and calling them."""
