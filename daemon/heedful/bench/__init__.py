"""Scenes, replay and benchmarks."""
