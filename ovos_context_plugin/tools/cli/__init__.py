"""The ``ovos-context`` command."""
