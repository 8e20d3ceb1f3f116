"""The speed benchmark: latency, processor time and memory."""
