"""Attribute references, filters, conditions and history. Nothing here imports OVOS."""
