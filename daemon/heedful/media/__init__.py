"""Music, radio, podcasts and sleep sounds: finding them, decoding them and feeding them to the mixer."""
