"""Fonts, shaping, paragraphs and editing. No actors and no GL."""
