"""The real sound card: PyAudio over ALSA."""
