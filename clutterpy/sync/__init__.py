"""Keeps a stage's render list in step with its actors. All writes to markers are made here."""
