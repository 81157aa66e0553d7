"""Where frames go: an offscreen target or a window. The only part of clutterpy that touches GL or pyglet."""
