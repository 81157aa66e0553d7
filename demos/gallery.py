"""Every widget, in both themes and both directions. All of it works from the keyboard."""

from _launch import launch

import clutterpy as cp
from clutterpy import widgets as w

ACCENTS = {  # for the light theme and the dark one
    "Blue": ("#2d5bdb", "#7ea2ff"),
    "Teal": ("#08716b", "#4fd1c5"),
    "Violet": ("#6d3fd1", "#b69cff"),
    "Rose": ("#b9245f", "#ff8fb8"),
}
STYLE = w.StyleSheet("""
:root { font-family: Inter; }
#bar { padding: 12px 24px; gap: 16px; background: var(--surface); }
#pages { padding: 12px 24px 23px; }
.page { padding-top: 16px; gap: 16px; }
.page > Column { gap: 16px; }
.field { gap: 6px; }
.pane { padding: 16px; }
""")


def section(title, *children, **properties):
    return w.Card(w.Label(title, classes="heading"), *children, accessible_name=title, **properties)


def field(name, control):
    control.accessible_name = name
    return w.Column(w.Label(name, classes="muted", role="none"), control, classes="field", x_expand=True)


def page(*columns):
    children = [w.Column(*cards, x_expand=True) for cards in columns]
    return w.Widget(role="none", classes="page", layout=cp.BoxLayout(homogeneous=True), children=children)


def controls(stage):
    def say(text, **more):
        return lambda: w.Toast(text, icon="check", **more).open(stage)

    def confirm():
        def closed(answer):
            if answer == "Delete":
                say("The draft was deleted", action="Undo", on_action=say("The draft is back"))()

        buttons = "Cancel", w.Button("Delete", classes="danger", on_click=lambda: dialog.close("Delete"))
        dialog = w.Dialog("Delete this draft?", "It has not been sent to anyone.", buttons=buttons, on_close=closed)
        dialog.open(stage)

    def menu():
        export = w.Menu(*(w.MenuItem(kind, say(f"Exported as {kind}")) for kind in ("PNG", "SVG", "PDF")))
        items = w.MenuItem("New", say("Created"), icon="plus"), w.MenuItem("Export", submenu=export)
        w.Menu(*items, w.Separator(), w.MenuItem("Delete…", confirm, icon="close")).open(more)

    more = w.Button(icon="menu", accessible_name="More", on_click=menu)
    w.Tooltip(more, "More actions")
    buttons = section(
        "Buttons",
        w.Row(
            w.Button("Save", classes="primary", on_click=say("Saved")),
            w.Button("Cancel"),
            w.Button("Skip", classes="flat"),
            more,
        ),
        w.Row(
            w.Button("Delete…", classes="danger", on_click=confirm),
            w.Toggle("Pin", checked=True),
            w.Button("Share", enabled=False),
        ),
    )

    notify = w.Observable(True)
    kinds = w.Column(
        w.Checkbox("Mentions", checked=True),
        w.Checkbox("Replies"),
        w.Checkbox("Teams", indeterminate=True),
        spacing=4,
        enabled=notify,
        x_expand=True,
    )
    often = w.RadioGroup(
        ["At once", "Daily", "Weekly"], "Daily", accessible_name="How often", enabled=notify, x_expand=True
    )
    choices = section(
        "Choices", w.Switch("Notify me", checked=notify), w.Separator(), w.Row(kinds, often), y_expand=True
    )

    email = w.TextField("ada@", on_change=lambda text: setattr(email, "invalid", "." not in text), invalid=True)
    fields = section(
        "Fields",
        w.TextField(placeholder="Search", icon="search"),
        w.Row(field("Email", email), field("Password", w.TextField("analytical", password=True))),
        field("Language", w.Dropdown(["English", "Français", "Ελληνικά", "עברית", "العربية"], value="English")),
        field("Notes", w.TextArea("Text wraps, scrolls and can be undone.", y_expand=True)),
        y_expand=True,
    )

    level = w.Observable(64)
    slider = w.Slider(level, maximum=100, step=1, x_expand=True, y_align="center", accessible_name="Level")
    bound = section(
        "One value, four widgets",
        w.Row(slider, w.NumberField(level, minimum=0, maximum=100, width=104, accessible_name="Level"), spacing=12),
        w.ProgressBar(level.map(lambda value: value / 100), accessible_name="Level"),
        w.Label(level.map("The tank is {}% full.".format), classes="muted"),
    )
    busy = w.Observable(True)
    work = section(
        "Progress",
        w.Row(w.Switch("Working", checked=busy, x_expand=True, y_align="center"), w.Spinner(spinning=busy)),
        w.ProgressBar(busy.map(lambda busy: None if busy else 1), accessible_name="Work"),
    )
    states = [
        ("check", "All changes saved", "success"),
        ("warning", "The disk is nearly full", "warning"),
        ("close", "No connection", "danger"),
    ]
    text = section(
        "Labels",
        *(w.Row(w.Icon(icon, classes=kind), w.Label(words, classes=kind)) for icon, words, kind in states),
        y_expand=True,
    )
    return page([buttons, choices], [fields], [bound, work, text])


def collections():
    numbers = range(1, 1_000_001)
    columns = [
        w.TableColumn("Number", lambda n: n, align="end", width=96),
        w.TableColumn("Square", lambda n: n * n, align="end"),
        w.TableColumn("Hex", hex, width=90),
    ]
    rows = w.ListView(numbers, create=lambda n: w.Label(f"Row {n:,}", y_align="center"), row_height=32, selection=[2])
    w.ContextMenu(rows, w.MenuItem("Go to the end", lambda: rows.scroll_to_item(len(numbers) - 1)))
    return page(
        [section("A list of a million", rows)],
        [
            section(
                "A grid",
                w.GridView([chr(code) for code in range(0x391, 0x3CA) if code != 0x3A2], cell_width=56, cell_height=56),
            )
        ],
        [section("A table", w.Table(range(1, 1001), columns))],
    )


def panes():
    def step(depth):
        back = w.Button("Back", icon="arrow-left", enabled=depth > 1, on_click=lambda: stack.pop())
        onward = w.Button("Next", classes="primary", on_click=lambda: stack.push(step(depth + 1)))
        return w.Column(w.Label(f"Page {depth}", classes="title"), w.Row(back, onward), classes="pane", spacing=16)

    stack = w.PageStack(step(1))
    options = w.Column(*(w.Checkbox(f"Option {n}", checked=n % 3 == 0) for n in range(1, 41)), classes="pane")
    splitter = w.Splitter(w.ScrollView(options, axis="y"), stack, position=0.3)
    return page([section("A splitter, a scroll view and a page stack", splitter)])


def build() -> cp.Stage:
    stage = cp.Stage(1040, 560, title="Widgets", layout=cp.BoxLayout("vertical", align="fill"))
    STYLE.attach(stage)
    accent = w.StyleSheet("").attach(stage)

    def recolor(name):
        nonlocal accent
        sheet = w.StyleSheet(":light {{ --accent: {} }} :dark {{ --accent: {} }}".format(*ACCENTS[name]))
        accent = sheet.attach(stage, replacing=accent)

    bar = w.Row(
        w.Label("Widgets", classes="title", x_expand=True, y_align="center"),
        w.Switch("Right to left", on_change=lambda on: setattr(stage, "text_direction", "rtl" if on else "ltr")),
        w.Switch("Dark", on_change=lambda on: setattr(stage, "theme", "dark" if on else "light")),
        w.Dropdown(list(ACCENTS), value="Blue", on_change=recolor, accessible_name="Accent"),
        id="bar",
    )
    tabs = w.Tabs({"Controls": controls(stage), "Collections": collections(), "Panes": panes()})
    for part in (bar, w.Separator(), w.Column(tabs, id="pages", y_expand=True)):
        stage.add_child(part)
    return stage


if __name__ == "__main__":
    launch(build)
