"""Windows through pyglet."""
