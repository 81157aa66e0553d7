"""Controls, containers and themes. They are ordinary actors, built on the public API."""

from ..stage import Theme
from . import views
from .button import Button, Pressable, Toggle
from .containers import Card, Column, Row, Separator
from .label import Icon, Label
from .observable import Observable
from .style.errors import StyleError
from .style.sheet import StyleSheet
from .views import *  # noqa: F403
from .widget import Role, Widget

__all__ = [
    "Button",
    "Card",
    "Column",
    "Icon",
    "Label",
    "Observable",
    "Pressable",
    "Role",
    "Row",
    "Separator",
    "StyleError",
    "StyleSheet",
    "Theme",
    "Toggle",
    "Widget",
]
__all__ += views.__all__
