"""Signed calls to an author's own server. Imported on first use."""
