"""The retained scene: markers, their entries, and what is derived from them between frames."""
