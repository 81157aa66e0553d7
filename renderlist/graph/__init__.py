"""Frame graphs: data that says how a frame is drawn."""

from .nodes import ClearBuffers, ForEachSublist, Node, RenderPassFilter
from .presets import painter, three_pass, two_pass

__all__ = ["ClearBuffers", "ForEachSublist", "Node", "RenderPassFilter", "painter", "three_pass", "two_pass"]
