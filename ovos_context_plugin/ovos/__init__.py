"""All that knows how OVOS works inside, with an adapter for each of its two cores."""
