"""The OVOS side: the pipeline plugin, and all that knows about the bus and sessions."""
