"""The speaker as an ESPHome voice satellite and media player, for Home Assistant."""
