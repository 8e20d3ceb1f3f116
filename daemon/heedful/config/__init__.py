"""The configuration file: its sections, defaults and checks."""
