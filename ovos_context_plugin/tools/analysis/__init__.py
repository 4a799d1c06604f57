"""Reads a skill's source without running it, to check and draw it. Nothing here imports OVOS."""
