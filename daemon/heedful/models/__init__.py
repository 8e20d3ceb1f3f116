"""The model catalogue: finding and fetching models."""
