"""Everything that talks to another server. Nothing imports this until it is used."""
