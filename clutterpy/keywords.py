"""The keywords of each constructor as a `TypedDict`, for subclasses that pass theirs on:

    def __init__(self, count: int, **properties: Unpack[ActorKeywords]) -> None: ...

Only type checkers see the keys. At run time each name is an empty `TypedDict`, so importing costs nothing.
"""

from typing import TYPE_CHECKING, Generic, TypedDict, TypeVar

if not TYPE_CHECKING:

    class _Keywords(TypedDict, Generic[TypeVar("T")], total=False):
        pass

    def __getattr__(name):
        if name.endswith("Keywords"):
            return _Keywords
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


# Written by `python -m tests.keywords`.
if TYPE_CHECKING:
    from .actor import ActorKeywords as ActorKeywords
    from .actors.clone import CloneKeywords as CloneKeywords
    from .actors.editable_text import EditableTextKeywords as EditableTextKeywords
    from .actors.text import TextKeywords as TextKeywords
    from .effects.deform import DeformEffectKeywords as DeformEffectKeywords
    from .effects.deform import PageTurnEffectKeywords as PageTurnEffectKeywords
    from .effects.effect import BlurEffectKeywords as BlurEffectKeywords
    from .effects.effect import BrightnessContrastEffectKeywords as BrightnessContrastEffectKeywords
    from .effects.effect import ColorizeEffectKeywords as ColorizeEffectKeywords
    from .effects.effect import DesaturateEffectKeywords as DesaturateEffectKeywords
    from .effects.effect import DropShadowEffectKeywords as DropShadowEffectKeywords
    from .effects.effect import EffectKeywords as EffectKeywords
    from .images.image import ImageKeywords as ImageKeywords
    from .input.action import ActionKeywords as ActionKeywords
    from .input.click import ClickActionKeywords as ClickActionKeywords
    from .input.drag import DragActionKeywords as DragActionKeywords
    from .input.drag import DropActionKeywords as DropActionKeywords
    from .input.pan import PanActionKeywords as PanActionKeywords
    from .input.pinch import PinchActionKeywords as PinchActionKeywords
    from .input.swipe import SwipeActionKeywords as SwipeActionKeywords
    from .layout.box import BinLayoutKeywords as BinLayoutKeywords
    from .layout.box import BoxLayoutKeywords as BoxLayoutKeywords
    from .layout.constraints import AlignConstraintKeywords as AlignConstraintKeywords
    from .layout.constraints import BindConstraintKeywords as BindConstraintKeywords
    from .layout.constraints import ConstraintKeywords as ConstraintKeywords
    from .layout.constraints import SnapConstraintKeywords as SnapConstraintKeywords
    from .layout.flow import FlowLayoutKeywords as FlowLayoutKeywords
    from .layout.grid import GridLayoutKeywords as GridLayoutKeywords
    from .layout.manager import LayoutManagerKeywords as LayoutManagerKeywords
    from .media.lottie import LottieKeywords as LottieKeywords
    from .media.playable import PlayableKeywords as PlayableKeywords
    from .media.video import VideoKeywords as VideoKeywords
    from .shapes.particles import ParticlesKeywords as ParticlesKeywords
    from .shapes.polyline import PolylineKeywords as PolylineKeywords
    from .shapes.shape import ShapeKeywords as ShapeKeywords
    from .shapes.sprites import SpritesKeywords as SpritesKeywords
    from .stage import StageKeywords as StageKeywords
    from .vector.drawing import DrawingKeywords as DrawingKeywords
    from .widgets.bars.menu_bar import MenuBarKeywords as MenuBarKeywords
    from .widgets.bars.status_bar import StatusBarKeywords as StatusBarKeywords
    from .widgets.bars.toolbar import ToolbarKeywords as ToolbarKeywords
    from .widgets.button import ButtonKeywords as ButtonKeywords
    from .widgets.button import PressableKeywords as PressableKeywords
    from .widgets.button import ToggleKeywords as ToggleKeywords
    from .widgets.choices import CheckboxKeywords as CheckboxKeywords
    from .widgets.choices import RadioGroupKeywords as RadioGroupKeywords
    from .widgets.choices import SwitchKeywords as SwitchKeywords
    from .widgets.command import CommandKeywords as CommandKeywords
    from .widgets.containers import CardKeywords as CardKeywords
    from .widgets.containers import ColumnKeywords as ColumnKeywords
    from .widgets.containers import RowKeywords as RowKeywords
    from .widgets.containers import SeparatorKeywords as SeparatorKeywords
    from .widgets.fields import TextFieldKeywords as TextFieldKeywords
    from .widgets.files.dialog import FileDialogKeywords as FileDialogKeywords
    from .widgets.forms.calendar import CalendarKeywords as CalendarKeywords
    from .widgets.forms.color_field import ColorFieldKeywords as ColorFieldKeywords
    from .widgets.forms.date_field import DateFieldKeywords as DateFieldKeywords
    from .widgets.forms.form import FormKeywords as FormKeywords
    from .widgets.label import IconKeywords as IconKeywords
    from .widgets.label import LabelKeywords as LabelKeywords
    from .widgets.markdown import MarkdownKeywords as MarkdownKeywords
    from .widgets.number_field import NumberFieldKeywords as NumberFieldKeywords
    from .widgets.progress import ProgressBarKeywords as ProgressBarKeywords
    from .widgets.progress import SpinnerKeywords as SpinnerKeywords
    from .widgets.ranges import SliderKeywords as SliderKeywords
    from .widgets.text_area import TextAreaKeywords as TextAreaKeywords
    from .widgets.views.columns import TableColumnKeywords as TableColumnKeywords
    from .widgets.views.lists import GridViewKeywords as GridViewKeywords
    from .widgets.views.lists import ListViewKeywords as ListViewKeywords
    from .widgets.views.log import LogViewKeywords as LogViewKeywords
    from .widgets.views.page_stack import PageStackKeywords as PageStackKeywords
    from .widgets.views.plots.figure import FigureViewKeywords as FigureViewKeywords
    from .widgets.views.plots.plot import PlotKeywords as PlotKeywords
    from .widgets.views.plots.plot_series import SeriesKeywords as SeriesKeywords
    from .widgets.views.popups.dialog import DialogKeywords as DialogKeywords
    from .widgets.views.popups.dropdown import DropdownKeywords as DropdownKeywords
    from .widgets.views.popups.menu import ContextMenuKeywords as ContextMenuKeywords
    from .widgets.views.popups.menu import MenuItemKeywords as MenuItemKeywords
    from .widgets.views.popups.menu import MenuKeywords as MenuKeywords
    from .widgets.views.popups.toast import ToastKeywords as ToastKeywords
    from .widgets.views.popups.tooltip import TooltipKeywords as TooltipKeywords
    from .widgets.views.scroll_view import ScrollViewKeywords as ScrollViewKeywords
    from .widgets.views.splitter import SplitterKeywords as SplitterKeywords
    from .widgets.views.table import TableKeywords as TableKeywords
    from .widgets.views.tabs import TabsKeywords as TabsKeywords
    from .widgets.views.tree import TreeViewKeywords as TreeViewKeywords
    from .widgets.widget import WidgetKeywords as WidgetKeywords
