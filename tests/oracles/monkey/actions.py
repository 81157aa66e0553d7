"""What a step of a run can do. An action takes the dice, and returns one line for a `World` to run."""

from . import properties
from .actors import EDITORS, ITEM_VIEWS, PARENTS
from .samples import SHEETS
from .uses import USES

KEYS = (
    *("tab", "enter", "space", "escape", "left", "right", "up", "down"),
    *("home", "end", "page-down", "page-up", "backspace", "delete", "f2", "f4", "f10"),
)
SIGNALS = (
    *("pressed", "released", "entered", "allocation_changed"),
    *("focus_lost", "focus_gained", "child_removed", "destroyed"),
)
#: Each action's weight, which says how often it is chosen.
WEIGHTS = {properties.change: 26, properties.eased_change: 6}
#: The actions that a run of the flavour "input" chooses this many times as often.
INPUT, INPUT_FACTOR = set(), 5


def action(weight, is_input=False):
    def register(function):
        WEIGHTS[function] = weight
        if is_input:
            INPUT.add(function)
        return function

    return register


@action(20)
def draw(dice):
    return "frame()"


@action(6)
def wait_and_draw(dice):
    return f"tick({dice.pick(0.016, 0.05, 0.2, 1)}); frame()"


@action(2)
def come_to_rest(dice):
    return "check()"


@action(5)
def reparent(dice):
    return f"add({dice.pick(dice.stage(), dice.actor(*PARENTS))}, {dice.actor()}, {dice.randrange(4)})"


@action(1)
def remove(dice):
    return f"(n := {dice.actor()}).parent and n.parent.remove_child(n)"


@action(1)
def destroy(dice):
    return f"{dice.actor()}.destroy()"


@action(5, is_input=True)
def click(dice):
    return f"click({dice.spot()})"


@action(2, is_input=True)
def hover(dice):
    return f"pointer(cp.MotionEvent, {dice.spot()})"


@action(2, is_input=True)
def drag(dice):
    if dice.chance(0.5):
        start, end = (f"{actor}, {dice.place()}" for actor in [dice.actor()] * 2)
        return (
            f"pointer(cp.PressEvent, {start}); pointer(cp.MotionEvent, {end}); frame(); pointer(cp.ReleaseEvent, {end})"
        )
    return (
        f"pointer(cp.PressEvent, {dice.spot()}); s0.dispatch(cp.MotionEvent({dice.point()})); "
        f"frame(); s0.dispatch(cp.ReleaseEvent({dice.point()}))"
    )


@action(3, is_input=True)
def turn_wheel(dice):
    return f"pointer(cp.ScrollEvent, {dice.spot()}, dx=0, dy={dice.pick(48, -48, 7, 300)})"


@action(4, is_input=True)
def press_key(dice):
    return f"key({dice.literal(*KEYS)}, {dice.pick([], [], [], ['shift'], ['ctrl'], ['alt'])})"


@action(1, is_input=True)
def press_shortcut(dice):
    return f"key({dice.literal(*'azxcvy')}, ['ctrl'])"


@action(3, is_input=True)
def type_text(dice):
    return f"s0.dispatch(cp.TextEvent({dice.literal('x', '7', ' ', 'שלום', 'many more words here ')}))"


@action(2, is_input=True)
def compose(dice):
    """An input method's pre-edit, which is left open, accepted or given up."""
    preedit = dice.pick("'ni'", "'ni hao', 2, (0, 2)", "'שלום', 0", "'a long phrase that is being composed'", "''")
    ending = dice.pick("", "; frame()", "; s0.dispatch(cp.PreeditEvent('')); s0.dispatch(cp.TextEvent('é'))")
    start = f"focus({dice.actor(*EDITORS, 'Table')}); " * dice.chance(0.6)
    return f"{start}s0.dispatch(cp.PreeditEvent({preedit})){ending}"


@action(3, is_input=True)
def focus(dice):
    return f"focus({dice.actor(*EDITORS, *ITEM_VIEWS, 'Dropdown', 'Calendar', 'Plot', 'Markdown', 'Tabs')})"


def _slide(dice, finger):
    return f"slide({finger}, {dice.number(-60, 60)}, {dice.number(-60, 60)})"


@action(3, is_input=True)
def use_a_finger(dice):
    """Fingers may stay down while other things happen."""
    finger = dice.randint(1, 3)
    touch = f"touch({finger}, {dice.spot()})"
    stroke = f"{touch}; {_slide(dice, finger)}; tick(.02); {_slide(dice, finger)}"
    return dice.pick(
        *(touch, stroke, _slide(dice, finger), f"lift({finger})", f"lift({finger}, cp.CancelEvent)"),
        *(f"{touch}; lift({finger})", f"{touch}; tick(.7)", f"{stroke}; lift({finger})"),
    )


@action(1, is_input=True)
def pinch(dice):
    actor = dice.actor("Viewer", "Plot", "FigureView", "ScrollView") if dice.chance(0.7) else dice.actor()
    touches = f"touch(1, {actor}, {dice.place()}); touch(2, {actor}, {dice.place()})"
    return f"{touches}; {_slide(dice, 1)}; {_slide(dice, 2)}; frame(); lift(1)" + "; lift(2)" * dice.chance(0.7)


@action(6, is_input=True)
def use_a_widget(dice):
    actor = dice.actor(*USES)
    return f"n = {actor}; {dice.choice(USES[dice.kinds[actor]])(dice)}" if actor in dice.kinds else draw(dice)


@action(2)
def change_stage(dice):
    stage = dice.stage()
    name, value = dice.pick(
        ("width", dice.randint(120, 300)),
        ("height", dice.randint(100, 220)),
        ("scale_factor", dice.pick(1, 1, 1.25, 1.5, 2)),
        ("theme", dice.literal("light", "dark")),
        ("text_direction", dice.literal(None, "rtl")),
    )
    return f"put({stage!r}, {name!r}, {str(value)!r})"


@action(2)
def toggle_style_sheet(dice):
    return f"sheet({dice.stage()!r}, {dice.randrange(len(SHEETS))})"


@action(2)
def change_effect_or_layout(dice):
    return dice.pick(
        f"put('e0', 'radius', '{dice.number(0, 6)}')",
        f"put('e1', 'offset', '({dice.number(-9, 9)}, 4)', .3)",
        f"put('e4', 'period', '{dice.random():.2f}')",
        f"put({dice.effect()!r}, 'enabled', '{dice.chance(0.6)}')",
        f"put('l{dice.randrange(2)}', 'spacing', '{dice.number(0, 12)}', .2)",
        f"put({dice.layout()!r}, 'easing_duration', '{dice.pick(0, 0.3)}')",
    )


@action(1)
def restyle_a_drawing(dice):
    element = f"{dice.actor('Drawing')}[{dice.literal('room', 'hall')}]"
    name, value = dice.pick(("fill", dice.color()), ("opacity", dice.pick(0.4, 1)), ("rotation_z", dice.number(0, 40)))
    return f"put({element!r}, {name!r}, {str(value)!r}, {dice.pick(0, 0.2)})"


@action(1)
def write_texture(dice):
    return f"write({dice.randrange(99)})"


@action(2)
def scroll(dice):
    return f"{dice.actor('ScrollView', *ITEM_VIEWS)}.scroll_y = {dice.number(0, 400)}"


@action(1)
def change_items(dice):
    view, part = dice.actor("ListView", "GridView", "Table", "TreeView"), dice.pick("3:", ":4", "::-1", "::2", ":0")
    return f"n = {view}; n.items = copy(n.items[{part}])"


@action(1)
def edit_in_a_handler(dice):
    signal = f"{dice.actor()}.{dice.choice(SIGNALS)}"
    edit = dice.pick(destroy(dice), f"add({dice.stage()}, {dice.actor()})", properties.change(dice))
    return f"once({signal}, lambda: {edit})"


@action(1)
def edit_in_a_timer(dice):
    delay = dice.pick(0, 0.1)
    return f"s0.call_later({delay}, quiet(lambda: {dice.pick(destroy(dice), properties.eased_change(dice))}))"


@action(1)
def open_popup(dice):
    return dice.pick(
        "popup(w.Dialog('T', 'body', buttons=['No', 'Yes']), s0)",
        "popup(w.FileDialog(folder=FOLDER, native=False), s0)",
        "popup(w.Toast('hi', duration=.5), s0)",
        f"popup(w.Menu(w.MenuItem('a'), w.MenuItem('b', submenu=w.Menu(w.MenuItem('c')))), {dice.actor()})",
    )
