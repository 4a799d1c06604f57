"""A sentence in, a `Reply` out, in three steps: tag, propose, resolve. No bus here."""
