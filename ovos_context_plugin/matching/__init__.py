"""Which intent an utterance means, given the live context. No bus and no sessions here."""
