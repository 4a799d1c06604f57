"""Attribute references, filters and conditions. No bus and no sessions here."""
