"""An offline smart speaker that you can interrupt like a person."""

__version__ = "0.1.0"
