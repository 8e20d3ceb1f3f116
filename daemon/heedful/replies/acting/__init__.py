"""Carries out plans, and asks before a dangerous step."""
