"""What a request means after what was said before, and the reply that it gets."""
