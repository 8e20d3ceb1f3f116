"""Open conversation with a model on an OpenAI-compatible server."""
