"""A subclass that was written for an earlier release keeps the names that the toolkit has taken since."""

from inspect import getattr_static, isclass

import numpy as np
import pytest

import clutterpy as cp
from clutterpy import testing
from clutterpy import widgets as w
from clutterpy.core.added_names import ADDED
from clutterpy.core.properties import PropertyObject
from tests.conftest import ROOT
from tests.release import history
from tests.release.names import name_of

pytestmark = pytest.mark.usefixtures("cp_environment")

ARGUMENTS = {
    "Actor": lambda: ((), {"width": 40, "height": 30, "background_color": "red", "reactive": True, "opacity": 0.5}),
    "EditableText": lambda: (("Text",), {}),
    "GridView": lambda: ((["a", "b"],), {}),
    "Label": lambda: (("Label",), {}),
    "ListView": lambda: ((["a", "b"],), {}),
    "Shape": lambda: (("M0 0 L40 5 L9 30",), {"stroke": "red"}),
    "Splitter": lambda: ((w.Label("a"), w.Label("b")), {}),
    "Table": lambda: (([("a",), ("b",)], [w.TableColumn("Name", 0)]), {}),
    "TableColumn": lambda: (("Name", 0), {}),
    "Text": lambda: (("Text",), {}),
    "TextArea": lambda: (("Text",), {}),
    "TextField": lambda: (("Text",), {}),
}
MINE = object()


def class_named(name):
    return getattr(cp, name, None) or getattr(w, name)


def picture_after_use(kind, base, prepare=lambda thing: None):
    arguments, keywords = ARGUMENTS.get(base, lambda: ((), {}))()
    thing = kind(*arguments, **keywords)
    prepare(thing)
    with thing if base == "Stage" else cp.Stage(160, 90) as stage:
        if base == "TableColumn":
            stage.add_child(w.Table([("a",), ("b",)], [thing]))
        elif base == "PanAction":
            stage.add_action(thing)
        elif base != "Stage":
            stage.add_child(thing)
        stage.update()
        driver = testing.Driver(stage)
        driver.click((20, 12))
        driver.press("down")
        driver.type("x")
        stage.advance(1)
        return thing, stage.snapshot()


@pytest.mark.parametrize("base", ADDED)
def test_a_subclass_keeps_its_own_attributes_and_the_toolkit_its_own(base):
    kind, names = class_named(base), ADDED[base].split()
    _, expected = picture_after_use(type("Plain", (kind,), {}), base)

    def assign(thing):
        for name in names:
            with pytest.warns(UserWarning, match=f"Mine.{name} is kept as a plain attribute"):
                setattr(thing, name, MINE)

    declarations = {
        "assigned": {},
        "class attributes": dict.fromkeys(names, MINE),
        "methods": dict.fromkeys(names, lambda self: MINE),
        "properties": {name: cp.Property(lambda value, name: value, 0) for name in names},
    }
    for how, members in declarations.items():
        prepare = {"assigned": assign, "properties": lambda thing: [setattr(thing, name, 7) for name in names]}
        thing, picture = picture_after_use(type("Mine", (kind,), members), base, prepare.get(how, lambda thing: None))
        assert np.array_equal(picture, expected), how
        for name in names:
            value = getattr(thing, name)
            assert np.array_equal(value() if how == "methods" else value, 7 if how == "properties" else MINE), (
                how,
                name,
            )


def test_a_value_that_the_toolkit_accepts_sets_its_property():
    class Caption(w.Label):
        pass

    first, second = Caption(), Caption()
    with pytest.warns(UserWarning, match="selectable must be"):
        first.selectable = "later"
    second.selectable = True
    assert (first.selectable, second.selectable, vars(second)) == ("later", True, {})


def test_older_names_and_the_toolkits_own_classes_still_refuse_bad_values():
    class Caption(w.Label):
        pass

    with pytest.raises(cp.InvalidValueError):
        Caption().opacity = "half"
    with pytest.raises(cp.InvalidValueError):
        w.Label().selectable = "later"


def test_a_programs_own_property_can_still_be_animated():
    class Marker(cp.Stage):
        position = cp.Property(lambda value, name: float(value), 0.0)

    with Marker(20, 20) as stage:
        with stage.easing(1, "linear"):
            stage.position = 10
        stage.advance(0.5)
        assert stage.position == pytest.approx(5)


@pytest.mark.parametrize("name", ["visible", "x_align"])
def test_an_array_is_refused_by_name(name):
    with pytest.raises(cp.InvalidValueError, match=name):
        cp.Actor(**{name: np.arange(3)})


@pytest.mark.parametrize("commit", history.read_commits(ROOT / "tests/release/commits.txt").values())
def test_every_attribute_that_a_released_class_has_gained_is_listed(commit):
    if reason := history.reason_to_skip(ROOT, commit):
        pytest.skip(reason)
    classes, released = set(), set()  # the latter holds members, since a private base may declare them
    for line in history.git(ROOT, "show", f"{commit}:tests/api.txt").decode().splitlines():
        module, *path = name_of(line).replace("clutterpy.widgets.", "widgets.").split(".")
        kind = getattr({"clutterpy": cp, "widgets": w}.get(module), path[0], None)
        if isclass(kind) and issubclass(kind, PropertyObject):
            classes.add(kind)
            released.update(id(getattr_static(kind, name, None)) for name in path[1:])
    missing = [
        f"{kind.__name__}.{name}"
        for kind in classes
        for name in dir(kind)
        if name[0] != "_" and hasattr(getattr_static(kind, name), "__set__")
        if not any(name in vars(base) and id(vars(base)[name]) in released for base in kind.__mro__)
        if not any(name in ADDED.get(base.__name__, "").split() for base in kind.__mro__)
    ]
    assert not missing, " ".join(sorted(missing))


def test_a_programs_own_signal_is_not_the_toolkits():
    class Pad(cp.Actor):
        pointer_cancelled = cp.SignalSlot[[str]]()

    heard = []
    with cp.Stage(20, 20, children=[pad := Pad(width=20, height=20, reactive=True)]) as stage:
        pad.pointer_cancelled.connect(heard.append)
        stage.dispatch(cp.PressEvent(5, 5))
        stage.dispatch(cp.CancelEvent(5, 5))
        pad.pointer_cancelled.emit("mine")
    assert heard == ["mine"]


def test_a_programs_descriptors_and_del_work_as_in_plain_python():
    class Sprite(cp.Actor):
        blend = None

        @property
        def mask(self):
            return vars(self)["mask"].upper()

        @mask.setter
        def mask(self, value):
            vars(self)["mask"] = value

    class Slotted(cp.Actor):
        __slots__ = ("mask",)

    sprite, slotted = Sprite(), Slotted()
    sprite.mask = sprite.blend = slotted.mask = "abc"
    del sprite.blend, slotted.mask
    assert (sprite.mask, sprite.blend, hasattr(slotted, "mask")) == ("ABC", None, False)
    with pytest.raises(AttributeError, match="blend"):
        del sprite.blend


def test_a_programs_own_attribute_can_hold_an_observable():
    class Field(w.TextField):
        error = None

    field = Field()
    field.error = message = cp.Observable("")
    assert field.error is message


def test_a_class_is_warned_of_once_and_its_subclasses_keep_the_name_too():
    class Tile(cp.Actor):
        pass

    class Wall(Tile):
        pass

    with pytest.warns(UserWarning) as warnings:
        for mask, tile in enumerate([Tile(), Tile(), wall := Wall()]):
            tile.mask = mask
    wall.mask = None
    assert len(warnings) == 1 and wall.mask is None


def test_a_programs_setattr_does_not_hide_who_assigns():
    class Form(w.TextField):
        error = MINE

        def __setattr__(self, name, value):
            super().__setattr__(name, value)

    field = Form(validator=lambda text: "wrong")
    field.validate()
    assert field.error is MINE and w.TextField.error.__get__(field, Form) == "wrong"
