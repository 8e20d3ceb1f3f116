"""How well it hears, and how little else it obeys, while it plays music."""
