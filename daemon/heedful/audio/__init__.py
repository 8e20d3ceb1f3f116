"""Sound cards, the mixer and echo cancellation."""
