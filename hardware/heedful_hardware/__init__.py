"""ReSpeaker board profiles, buttons and LEDs."""
