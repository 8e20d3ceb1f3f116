"""Commands and questions for Home Assistant, each judged by a dry run before it is sent."""
