"""Removing the speaker's own voice from the microphone."""
