"""Controls, containers and themes. They are ordinary actors, built on the public API."""

import sys
from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

from .. import actors, images, shapes
from ..core.observable import Observable, computed
from ..stage import Theme
from . import accessibility, assistance, lost_focus, navigation, views, widget
from .roles import Role
from .style import styler
from .style.errors import StyleError
from .widget import Widget

# What a stage gets with its first widget.
styler.stage_hooks += widget.serve, navigation.serve, lost_focus.serve, assistance.serve, accessibility.serve
# The forms are built on the views, so a table is told of their fields from here.
widget.cell_editors["date"] = lambda value: sys.modules[__name__].DateField(value)


if TYPE_CHECKING:
    from .bars import MenuBar, StatusBar, Toolbar
    from .button import Button, Pressable, Toggle
    from .choices import Checkbox, RadioGroup, Switch
    from .command import Command
    from .containers import Card, Column, Row, Separator
    from .fields import TextField
    from .files import FileDialog, FileMode
    from .forms import Calendar, ColorField, DateField, Form
    from .label import Icon, Label
    from .markdown import Markdown
    from .number_field import NumberField
    from .progress import ProgressBar, Spinner
    from .ranges import Slider
    from .style.sheet import StyleSheet
    from .text_area import TextArea
    from .views import *  # noqa: F403
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        views=views.__all__,
        style=["StyleSheet"],
        button=["Button", "Pressable", "Toggle"],
        choices=["Checkbox", "RadioGroup", "Switch"],
        containers=["Card", "Column", "Row", "Separator"],
        fields=["TextField"],
        number_field=["NumberField"],
        text_area=["TextArea"],
        command=["Command"],
        bars=["MenuBar", "StatusBar", "Toolbar"],
        files=["FileDialog", "FileMode"],
        forms=["Calendar", "ColorField", "DateField", "Form"],
        label=["Icon", "Label"],
        markdown=["Markdown"],
        progress=["ProgressBar", "Spinner"],
        ranges=["Slider"],
    )


def _load_classes() -> None:
    from .. import media, vector

    # These parts are imported when they first open, but a sheet may name them before that.
    from .views import cell_editor  # noqa: F401
    from .views.popups import completion  # noqa: F401

    for package in (actors, images, media, shapes, vector, sys.modules[__name__]):
        for name in package.__all__:
            getattr(package, name)


styler.class_loaders.append(_load_classes)

__all__ = [
    "Button",
    "Calendar",
    "Card",
    "Checkbox",
    "ColorField",
    "Column",
    "Command",
    "DateField",
    "FileDialog",
    "FileMode",
    "Form",
    "Icon",
    "Label",
    "Markdown",
    "MenuBar",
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
    "StatusBar",
    "StyleError",
    "StyleSheet",
    "Switch",
    "TextArea",
    "TextField",
    "Theme",
    "Toggle",
    "Toolbar",
    "Widget",
    "computed",
]
__all__ += views.__all__
