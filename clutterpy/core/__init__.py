"""Properties, signals, events and the private side of the actor tree. Everything else builds on these."""
