"""Values and logs that outlast a restart, in SQLite or Redis. Nothing here imports OVOS."""
