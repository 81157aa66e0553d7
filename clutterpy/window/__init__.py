"""A stage as a window of the desktop. The window system itself is the work of `backends`."""
