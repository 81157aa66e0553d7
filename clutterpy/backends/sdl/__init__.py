"""Windows through the system's SDL3."""
