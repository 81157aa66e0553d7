"""Controls, containers and themes. They are ordinary actors, built on the public API."""

import sys
from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

from .. import actors, images, shapes
from ..core.observable import Observable, computed
from ..stage import Theme
from . import accessibility, assistance, lost_focus, navigation, views, widget
from .style import styler
from .style.errors import StyleError
from .widget import Role, Widget

# What a stage gets with its first widget.
styler.stage_hooks += widget.serve, navigation.serve, lost_focus.serve, assistance.serve, accessibility.serve
# The forms are built on the views, so a table is told of their fields from here.
views.cell_editors["date"] = lambda value: sys.modules[__name__].DateField(value)


if TYPE_CHECKING:
    from .bars import MenuBar, StatusBar, Toolbar
    from .command import Command
    from .files import FileDialog, FileMode
    from .forms import Calendar, ColorField, DateField, Form
    from .text_area import TextArea
    from .button import Button, Pressable, Toggle
    from .choices import Checkbox, RadioGroup, Switch
    from .containers import Card, Column, Row, Separator
    from .fields import NumberField, TextField
    from .label import Icon, Label
    from .markdown import Markdown
    from .progress import ProgressBar, Spinner
    from .ranges import Slider
    from .style.sheet import StyleSheet
    from .views import *  # noqa: F403
else:
    _find, __dir__ = lazy_names(
        __name__,
        views=views.__all__,
        style=["StyleSheet"],
        button=["Button", "Pressable", "Toggle"],
        choices=["Checkbox", "RadioGroup", "Switch"],
        containers=["Card", "Column", "Row", "Separator"],
        fields=["NumberField", "TextField"],
        text_area=["TextArea"],
        command=["Command"],
        bars=['MenuBar', 'StatusBar', 'Toolbar'],
        files=['FileDialog', 'FileMode'],
        forms=['Calendar', 'ColorField', 'DateField', 'Form'],
        label=["Icon", "Label"],
        markdown=["Markdown"],
        progress=["ProgressBar", "Spinner"],
        ranges=["Slider"],
    )

    def __getattr__(name):
        if name == "StyleSheet":  # a sheet's selectors are checked against the kinds of actor that exist
            for package in (actors, images, shapes, sys.modules[__name__]):
                for each in set(package.__all__) - {name}:
                    getattr(package, each)
        return _find(name)


__all__ = [
    "MenuBar",
    "StatusBar",
    "Toolbar",
    "Calendar",
    "ColorField",
    "DateField",
    "Form",
    "FileDialog",
    "FileMode",
    "Command",
    "Button",
    "Card",
    "Checkbox",
    "Column",
    "Icon",
    "Label",
    "Markdown",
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
