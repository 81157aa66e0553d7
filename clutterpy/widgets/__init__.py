"""Controls, containers and themes. They are ordinary actors, built on the public API."""

from ..core.observable import Observable, computed
from ..stage import Theme
from . import accessibility, navigation, views
from .button import Button, Pressable, Toggle
from .choices import Checkbox, RadioGroup, Switch
from .containers import Card, Column, Row, Separator
from .fields import NumberField, TextArea, TextField
from .label import Icon, Label
from .progress import ProgressBar, Spinner
from .ranges import Slider
from .style import styler
from .style.errors import StyleError
from .style.sheet import StyleSheet
from .views import *  # noqa: F403
from .widget import Role, Widget

# What a stage gets with its first widget.
styler.stage_hooks += navigation.serve, accessibility.serve

__all__ = [
    "Button",
    "Card",
    "Checkbox",
    "Column",
    "Icon",
    "Label",
    "NumberField",
    "Observable",
    "Pressable",
    "ProgressBar",
    "RadioGroup",
    "Role",
    "Row",
    "Separator",
    "Slider",
    "Spinner",
    "StyleError",
    "StyleSheet",
    "Switch",
    "TextArea",
    "TextField",
    "Theme",
    "Toggle",
    "Widget",
    "computed",
]
__all__ += views.__all__
