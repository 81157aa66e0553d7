"""What a program does with a widget of each class, beyond setting properties. In these lines the widget is `n`."""


def _column(dice):
    return dice.literal("name", "n", "ok", "day")


def _cell(dice):
    return f"({dice.randrange(12)}, {_column(dice)})"


def _paste(dice):
    text = dice.literal("7", "word", "a\t1\nb\t2", "")
    return f"s0.clipboard = {text}; n.paste()"


def _with_a_row(dice):
    use = dice.pick("n.expand(item)", "n.expand(item, recursive=True)", "n.collapse(item)", "n.set_checked(item)")
    return f"[{use} for item in n.shown_items[{dice.randrange(6)}:][:1]]"


def _play(dice):
    return dice.pick("n.play()", "n.pause()", f"n.seek({dice.random():.2f})")


USES = {
    "Table": [
        lambda dice: f"n.sort({_column(dice)}, descending={dice.chance(0.5)})",
        lambda dice: dice.pick("n.filter(None)", "n.filter('o')", "n.filter([i % 3 > 0 for i in range(len(n.items))])"),
        lambda dice: f"n.select_cells({_cell(dice)}, {_cell(dice)})",
        lambda dice: f"n.current_cell = {_cell(dice)}; focus(n); n.edit()",
        lambda dice: f"n.set_value({dice.randrange(12)}, 'n', {dice.randrange(20)})",
        lambda dice: f"n.column({_column(dice)}).visible = {dice.chance(0.5)}",
        lambda dice: f"n.move_column({_column(dice)}, {dice.randrange(4)})",
        lambda dice: dice.pick("n.undo_stack.undo()", "n.undo_stack.redo()", "n.select_all()", "n.cut()"),
        _paste,
    ],
    "TreeView": [*[_with_a_row] * 3, lambda dice: dice.pick("n.expand_all()", "n.collapse_all()", "n.refresh()")],
    "LogView": [lambda dice: f"n.append({dice.text()})", lambda dice: dice.pick("n.clear()", "n.select_all()")],
    "TextArea": [lambda dice: f"n.append({dice.text()})"],
    "Markdown": [lambda dice: dice.pick("n.select_all()", "n.select(2, 12)")],
    "Plot": [
        lambda dice: dice.pick("n.zoom(2)", "n.zoom(.5)", "n.fit()"),
        lambda dice: f"n.series[{dice.randrange(3)}].set_data(m.WAVE[:{dice.pick(0, 1, 9, 40)}, 1])",
        lambda dice: f"n.series[{dice.randrange(3)}].visible = {dice.chance(0.5)}",
    ],
    "Splitter": [
        lambda dice: f"n.children and setattr(n.children[{dice.pick(0, 2)}].children[0], 'visible', {dice.chance(0.5)})"
    ],
    "Tabs": [lambda dice: f"n.pages and n.move(n.pages[0], {dice.randrange(3)})"],
    "PageStack": [
        lambda dice: f"n.{dice.pick('push', 'push', 'replace')}(m.page({dice.randrange(9)}))",
        lambda dice: "n.pop()",
    ],
    "Particles": [lambda dice: dice.pick("n.burst(20)", "n.burst(5, at=(30, 20))", "n.emitting = True", "n.clear()")],
    **{kind: [_play] for kind in ("Video", "Lottie")},
    "Form": [lambda dice: "n.validate()"],
    "StatusBar": [lambda dice: f"n.show_message({dice.text()}, .5)"],
    **{kind: [lambda dice: "n.open()"] for kind in ("DateField", "ColorField")},
}
