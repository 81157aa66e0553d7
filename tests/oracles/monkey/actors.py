"""The actors and widgets that a run can make. A maker takes the dice, and returns the source of a constructor call."""

import re

#: The classes that are given children.
PARENTS = ("Actor", "Row", "Column", "Card", "ScrollView")
ITEM_VIEWS = ("ListView", "GridView", "Table", "TreeView", "LogView")
EDITORS = ("TextField", "TextArea", "EditableText", "DateField", "ColorField", "NumberField")


def _box(dice):
    return f"cp.Actor(width={dice.number(10, 150)}, height={dice.number(10, 120)}, background_color={dice.color()})"


def _container(dice):
    return f"cp.Actor(layout={dice.layout()})"


def _crowd(dice):
    tile = "cp.Actor(x=i % 10 * 9, y=i // 10 * 9, width=8, height=8, background_color=COLORS[i % 9])"
    return f"cp.Actor(children=[{tile} for i in range({dice.pick(40, 300)})])"


def _image(dice):
    source = dice.pick("t0", "t1", "PICTURE")
    return f"cp.Image({source}, width=50, height=40, fit={dice.literal('fill', 'cover', 'tile')})"


def _particles(dice):
    looks = dice.pick("", ", additive=True", ", spin=(-90, 90), textures=[t0]")
    return f"cp.Particles(rate=30, lifetime=(.3, 1), speed=40, size_over_life=(9, 3){looks})"


def _table(dice):
    fixed = "sortable=False, resizable=False"
    columns = f"[w.TableColumn('A', 0, {fixed}), w.TableColumn('B', 1, {fixed})]"
    return f"w.Table([(i, -i) for i in range(60)], {columns}, width=170, height=120)"


def _sheet(dice):
    data = dice.pick("m.records()", "m.records()", "m.frame()")
    return f"w.Table({data}, m.columns(), editable=True, movable_columns=True, width=190, height=130)"


def _tree(dice):
    columns = dice.pick("()", "[w.TableColumn('name'), w.TableColumn('again', 'name', width=60)]")
    options = f"key=m.name, text=m.name, reorderable=True, checkable={dice.chance(0.5)}"
    return f"w.TreeView(m.branches(), {columns}, {options}, width=160, height=130)"


def _figure(dice):
    # matplotlib is slow, so most of these are plots too.
    maker = "m.figured(w.FigureView" if dice.chance(0.25) else "m.plotted(w.Plot"
    return f"{maker}(accessible_name='Wave', width=200, height=150))"


# A maker that is listed twice is chosen twice as often.
PLAIN = [
    *[_box] * 3,
    lambda dice: "cp.Actor()",
    *[_container] * 2,
    _crowd,
    lambda dice: f"cp.Text({dice.text()}, wrap={dice.chance(0.5)})",
    lambda dice: f"cp.Clone({dice.actor()})",
    lambda dice: f"cp.Clone({dice.actor()}, width=70, height=50)",
    _image,
    lambda dice: (
        "cp.Shape(m.OUTLINES[0], view_box=(0, 0, 24, 24), width=60, stroke='green', fill='#f008', morphs=True)"
    ),
    lambda dice: f"cp.Polyline(m.WAVE, stroke={dice.color()}, stroke_width={dice.number(1, 5)})",
    lambda dice: "m.Viewer()",
    lambda dice: f"cp.Drawing(m.PLAN, width={dice.number(30, 120)})",
    lambda dice: f"cp.Video(m.film(), loop={dice.chance(0.5)}, width=70)",
    lambda dice: f"cp.Lottie(m.SLIDING, loop={dice.chance(0.5)}, width=100)",
    _particles,
]
WIDGETS = [
    lambda dice: "w.Row()",
    lambda dice: "w.Column()",
    lambda dice: "w.Card()",
    lambda dice: f"w.Label({dice.text()})",
    lambda dice: "w.Button('Go', icon='plus')",
    lambda dice: "w.Checkbox('c')",
    lambda dice: "w.Switch('s')",
    lambda dice: "w.Slider(.3, width=100)",
    lambda dice: "w.NumberField(3)",
    lambda dice: "w.RadioGroup(['a', 'b'], 'a')",
    lambda dice: "w.Dropdown([1, 2, 3], 2)",
    lambda dice: "w.ProgressBar(.4, width=90)",
    lambda dice: "w.TextField('abc', width=110)",
    lambda dice: f"w.TextArea({dice.text()}, width=140, height=90)",
    lambda dice: "w.ScrollView(w.Column(), width=130, height=90)",
    lambda dice: "w.ScrollView(w.Column(*[w.Button(str(i)) for i in range(8)]), width=130, height=90, axis='both')",
    lambda dice: "w.ListView(list(range(200)), width=120, height=110, row_height=24)",
    lambda dice: "w.GridView(list(range(90)), width=150, height=110, cell_width=40, cell_height=30)",
    _table,
    lambda dice: "w.Tabs({'A': w.Label('one', id='a'), 'B': w.Button('two', id='b')}, width=140, height=90)",
    lambda dice: "w.Splitter(w.Label('one'), w.Label('two'), width=140, height=60)",
    lambda dice: "w.ColorField('teal')",
    lambda dice: "w.Form({'One': w.Label('a'), 'And two': w.Button('b')})",
    lambda dice: "w.MenuBar({'&File': [w.Command('&Open')], '&Edit': [w.Command('Cut')]})",
    lambda dice: (
        "w.Toolbar(w.Command('Cut', icon='cut'), None, w.Command('Paste'), w.Command('Undo'), width=140, height=40)"
    ),
    lambda dice: f"w.StatusBar({dice.text()}, w.Label('1:1'), width=140, height=30)",
    *[_sheet] * 2,
    _tree,
    _figure,
    lambda dice: f"w.Label({dice.text()}, selectable=True, wrap=True)",
    lambda dice: f"w.Markdown({dice.document()}, width=170, height=150)",
    lambda dice: "w.LogView(map(str, range(30)), max_lines=40, width=130, height=100)",
    lambda dice: "w.Calendar(m.DAY)",
    lambda dice: "w.DateField(m.DAY)",
    lambda dice: "m.checked(w.Form())",
    lambda dice: "w.TextField('', completions=['xa', 'xb', 'many'], validator=lambda text: 'x' not in text, width=110)",
    lambda dice: "w.Tabs(m.pages(), closable=True, reorderable=True, width=200, height=90)",
    lambda dice: "w.PageStack(m.page(0), width=140, height=110)",
]


def new_actor(dice):
    """The lines that make an actor, place it and add it to a parent."""
    name, source = f"a{len(dice.kinds)}", _constructor(dice)
    on_stage = dice.chance(0.45 if dice.flavour == "mixed" else 0.25) or not dice.kinds
    parent = dice.stage() if on_stage else dice.actor(*PARENTS)
    module, dice.kinds[name] = re.search(r"(\w+)\.([A-Z]\w+)", source).groups()
    if module == "w":
        dice.widgets.add(name)
    reach = (100, 60) if dice.flavour == "input" else (160, 110)
    return [
        f"new({name!r}, {source!r})",
        f"put({name!r}, 'x', '{dice.number(0, reach[0])}')",
        f"put({name!r}, 'y', '{dice.number(0, reach[1])}')",
        f"add({'s0' if parent == 'missing' else parent}, {name})",
    ]


def _constructor(dice):
    source = dice.choice(WIDGETS if dice.flavour == "input" else PLAIN + WIDGETS)(dice)
    if dice.flavour == "layout":
        if dice.chance(0.3):
            return dice.pick("w.Row()", "w.Column()", "w.Card()")
        if re.match(r"(m\.\w+\()?w\.", source):
            # A widget with no fixed size takes part in its parent's layout.
            return re.sub(r", width=\d+, height=\d+", "", source)
    elif dice.flavour == "render" and dice.chance(0.7):
        return dice.choice(PLAIN)(dice)
    return source
