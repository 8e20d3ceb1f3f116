"""From written text to speech with word times."""
