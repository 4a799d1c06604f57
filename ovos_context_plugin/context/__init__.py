"""Context entries, gates and conversations. Nothing here imports OVOS."""
