"""The types of constructors' keywords say what the constructors really take."""

import inspect
from pathlib import Path
from typing import Unpack, is_typeddict

import pytest

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.core.properties import properties_of
from tests import keywords

#: What a constructor must be given.
ARGUMENTS = {
    cp.Drawing: lambda: [b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'],
    cp.ShaderEffect: lambda: [""],
    cp.SnapConstraint: lambda: [None, "left", "left"],
    w.ContextMenu: lambda: [cp.Actor()],
    w.Series: lambda: ["line", [], None],
    w.Splitter: lambda: [cp.Actor(), cp.Actor()],
    w.TableColumn: lambda: ["a"],
    w.Toast: lambda: ["a"],
    w.Tooltip: lambda: [cp.Actor(), "a"],
}
#: Values for what is no `Property`.
OTHERS = {"children": [], "actions": [], "markup": "a", "font_name": "Sans 9", "caret": 0, "selection": (0, 0)}
OTHERS |= {
    "frame": 0,
    "current": None,
    "current_cell": None,
    "clipboard": "",
    "on_click": print,
    "on_change": print,
    "on_submit": print,
}
OTHERS |= {"on_activate": print, "load": "now", "decode_size": None}
#: These read back as other objects than they were given.
COPIED = "easing_mode", "path", "layout"
CLASSES = keywords.public_classes()


def make(kind, **properties):
    return kind(*ARGUMENTS.get(kind, list)(), **properties)


@pytest.mark.slow
def test_the_generated_types_and_the_reference_are_current(python):
    # In a process of its own, since mypy's millions of objects would slow each later collection of garbage.
    code = """
        import gc, os
        gc.disable()
        from tests import keywords, reference
        for module in (keywords, reference):
            if any(path.read_text("utf-8") != text for path, text in module.files().items()):
                print(f"run 'python -m {module.__name__}'", flush=True)
        os._exit(0)
    """
    assert not python(code)


@pytest.mark.parametrize("kind", CLASSES, ids=lambda kind: kind.__name__)
def test_a_constructor_takes_each_keyword_that_its_type_lists(kind):
    typed = next(base for base in kind.__mro__ if "__init__" in vars(base))
    assert kind is cp.ShaderEffect or keywords.has_keywords(typed)
    assert properties_of(typed).keys() == properties_of(kind).keys()
    plain, declared = make(kind), properties_of(kind)
    named = [name for name in inspect.signature(kind.__init__).parameters if name in declared]
    for name in [*keywords.keyword_names(typed), *(() if kind in ARGUMENTS else named)]:
        if name not in declared:
            make(kind, **{name: OTHERS[name]})
            continue
        value = getattr(plain, name)
        given, bound = make(kind, **{name: value}), make(kind, **{name: cp.Observable(value)})
        if name not in COPIED:
            assert getattr(given, name) == getattr(bound, name) == value
        bound.unbind(name)


@pytest.mark.parametrize("kind", [w.ScrollView, w.Dropdown, w.MenuItem, w.Tabs, w.Dialog, w.Menu, w.Splitter])
def test_a_keyword_that_the_type_leaves_out_is_refused(kind):
    assert "layout" not in keywords.keyword_names(kind)
    with pytest.raises((TypeError, cp.InvalidValueError), match="layout"):
        make(kind, layout=cp.BoxLayout())


def test_the_names_can_be_used_at_run_time_and_cost_nothing_on_import(python):
    from clutterpy.keywords import ActorKeywords, ListViewKeywords

    class GaugeKeywords(ActorKeywords, total=False):
        value: float

    assert Unpack[GaugeKeywords] != Unpack[ListViewKeywords[int]]
    assert not any(map(is_typeddict, vars(inspect.getmodule(cp.Actor)).values()))
    code = "import sys, clutterpy.widgets; print({'typing_extensions', 'clutterpy.keywords'} & set(sys.modules))"
    assert python(code) == "set()\n"
    assert Path(cp.__file__).with_name("py.typed").exists()


def test_effects_take_their_arguments_in_order_and_keep_a_subclasses_defaults():
    class Coarse(cp.DeformEffect):
        columns = cp.Property(lambda value, name: value, 4)

    turn, shadow = cp.PageTurnEffect(0.3, 45, 9), cp.DropShadowEffect(5, (1, 1), "red")
    assert (turn.period, turn.angle, turn.radius, turn.back_color.alpha) == (0.3, 45, 9, 216)
    assert (shadow.radius, shadow.offset, shadow.color) == (5, (1, 1), cp.Color.parse("red"))
    assert cp.BrightnessContrastEffect(0.1, 0.2).contrast == 0.2 and cp.ColorizeEffect("red", 0.5).amount == 0.5
    assert (Coarse().columns, Coarse(8, 9).rows, cp.ShaderEffect("", 3).outset) == (4, 9, 3)


def test_particles_refuse_the_arrays_that_they_work_out():
    with pytest.raises(cp.InvalidValueError, match="its own colors"):
        cp.Particles(colors=[(255, 0, 0, 255)])
