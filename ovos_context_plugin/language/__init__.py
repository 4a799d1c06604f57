"""Words, templates and the plugin's own vocabulary. Nothing here imports OVOS."""
