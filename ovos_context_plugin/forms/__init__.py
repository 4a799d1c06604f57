"""A form's steps, and how its state is kept in context. No bus here."""
