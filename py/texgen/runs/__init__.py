"""Runs on disk: starting and resuming them, their checkpoints, and their results."""
