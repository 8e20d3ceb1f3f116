"""Keeps lists in step with Home Assistant's to-do lists."""
