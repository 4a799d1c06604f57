"""Words, templates and the plugin's own vocabulary. No bus and no sessions here."""
