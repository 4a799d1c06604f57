"""Forms and follow-ups, as functions of state and utterance. No bus and no sessions here."""
