"""The speaker as a device in Home Assistant, and on any MQTT broker."""
