"""Holds this checkout to what earlier releases promised. Run `python -m tests.release`."""
