"""Markdown, and the links and selection that it shares with labels."""

import base64
import codecs
import dataclasses
import io
import socket

import numpy as np
import pytest
from PIL import Image

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.widgets import Label, Markdown
from clutterpy.widgets.accessibility import describe, perform

PAGE = """\
# Help
Open a **table**, or read [the manual, which has to wrap round](docs/é.md) and ~~skip~~ `F1`.

- One

  3. Three
- [x] Done

> Quoted

| Key | N |
| --- | --: |
| *a* | 1 |
| | [22](n) |

```py
if a:
    b
```
---
"""
PLAIN = """\
Help

Open a table, or read the manual, which has to wrap round and skip F1.

• One
3. Three
☑ Done

Quoted

Key\tN
a\t1
\t22

if a:
    b"""


@pytest.fixture
def followed():
    return []


@pytest.fixture
def page(show, followed):
    return show(Markdown(PAGE, width=300, on_link=followed.append))


def point(label, words, share=0.5):
    start = label.text.index(words)
    x, y, width, height = label.range_rectangles(start, start + len(words))[0]
    return label.to_stage(x + width * share, y + height / 2)


def labels(view):
    return [each for each in view.walk() if isinstance(each, Label)]


def has_color(stage, color):
    return (np.abs(stage.snapshot()[..., :3].astype(int) - color[:3]).max(2) < 12).any()


@pytest.mark.parametrize(("theme", "direction"), [("light", "ltr"), ("dark", "rtl")])
def test_looks(theme, direction, cp_stage, cp_driver, cp_golden):
    cp_stage.width, cp_stage.height, cp_stage.theme, cp_stage.text_direction = 300, 400, theme, direction
    cp_stage.add_child(view := Markdown(PAGE, width=300))
    w.StyleSheet(":root { font-family: Inter }").attach(cp_stage)
    view.select(2, 16)
    cp_driver.press("tab", "tab")
    cp_golden(cp_stage)


def test_all_is_copied_as_it_reads(page, cp_driver, cp_stage):
    cp_driver.press("tab", "ctrl+a", "ctrl+c")
    assert cp_stage.clipboard == page.plain_text == PLAIN


def test_a_drag_selects_across_blocks_in_either_direction(page, cp_driver, followed):
    _, words, _, one, *_ = labels(page)
    for ends in ([point(words, "manual", 0), point(one, "On", 1)], [point(one, "On", 1), point(words, "manual", 0)]):
        cp_driver.pointer_down(ends[0])
        cp_driver.hover(ends[1])
        cp_driver.pointer_up()
        assert page.selected_text == "manual, which has to wrap round and skip F1.\n\n• On"
    assert page.has_focus and followed == []
    cp_driver.click(point(words, "table"), count=2)
    assert page.selected_text == "table"
    cp_driver.click(point(one, "One", 1), modifiers=["shift"])
    assert page.selected_text.startswith("table") and page.selected_text.endswith("One")
    cp_driver.click(point(words, "table"), count=3)
    assert page.selected_text == words.text


def test_the_keyboard_extends_a_selection(page, cp_driver):
    cp_driver.press("tab")
    for key, selected in [
        ("shift+right", "H"),
        ("shift+end", "Help"),
        ("shift+down", PLAIN[: PLAIN.index("which")]),
        ("ctrl+shift+end", PLAIN),
        ("ctrl+shift+left", PLAIN[:-1]),
        ("ctrl+shift+home", ""),
    ]:
        cp_driver.press(key)
        assert page.selected_text.startswith(selected) if key == "shift+down" else page.selected_text == selected


def test_a_held_drag_and_the_keys_scroll_the_view(cp_stage, cp_driver):
    cp_stage.add_child(view := w.ScrollView(text := Markdown("line\n\n" * 40), width=200, height=100))
    cp_driver.pointer_down((20, 20))
    cp_driver.hover((60, 130))
    cp_driver.wait(0.5)
    cp_driver.pointer_up()
    assert view.scroll_y > 150 and text.selected_text.count("line") > 7 and not cp_stage.timers
    cp_driver.press("home", "down")
    assert view.scroll_y == 40
    cp_driver.press("end")
    assert view.scroll_y == view.max_scroll[1]


def test_a_right_click_offers_to_copy(page, cp_driver, cp_stage):
    page.select(0, 4)
    cp_driver.click(point(labels(page)[0], "Help"), button="right")
    cp_driver.click(cp_driver.find(role="menu-item", text="Copy"))
    assert cp_stage.clipboard == "Help"


def test_links_by_pointer_keyboard_and_screen_reader(page, cp_driver, cp_stage, followed):
    words = labels(page)[1]
    cp_driver.click(point(words, "Open"))
    cp_driver.click(point(words, "skip"))  # it lies in the box round the wrapped link
    assert followed == []
    cp_driver.click(point(words, "round"), count=2)
    cp_driver.press("tab", "enter")
    assert followed == ["docs/é.md", "n"]
    items, widgets, _ = describe(cp_stage)
    told = [(item.role, item.name) for item in items.values()]
    assert {("document", ""), ("heading", "Help"), ("column-header", "Key"), ("cell", "a"), ("link", "22")} <= {*told}
    key = next(key for key, item in items.items() if item.description == "docs/é.md")
    perform(widgets[key], "click")
    page.enabled = False
    widgets[key].activate()
    assert followed[2:] == ["docs/é.md"]


def test_a_link_follows_its_words(show, cp_driver):
    label = show(Label(markup='Some words and <a href="a">a link</a>', wrap=True, width=200, padding=3))
    for name, value in [("width", 110), ("font_size", 9), ("text_align", "right"), ("text_direction", "rtl")]:
        setattr(label, name, value)
        link, (x, y, width, height) = cp_driver.find(role="link"), label.range_rectangles(15, 21)[0]
        assert link.allocation[:2] == pytest.approx((x, y)) or len(label.range_rectangles(15, 21)) > 1
        assert link.contains(x + width / 2 - link.x, y + height / 2 - link.y)


def test_a_labels_links_come_and_go_and_take_the_themes_colour(show, cp_stage, cp_driver, followed):
    label = show(Label("plain", font_size=30, on_link=followed.append))
    for give in (("markup", '<a href="a&amp;b">plain</a>'), ("spans", [cp.Span(0, 5, link="a&b")])):
        setattr(label, *give)
        assert label.spans == (cp.Span(0, 5, link="a&b"),)
        cp_driver.click(cp_driver.find(role="link"))
        for cp_stage.theme in ("dark", "light"):
            assert has_color(cp_stage, label.variable("--accent"))
        label.text = "plain"
        assert not label.children and not has_color(cp_stage, label.variable("--accent"))
    assert followed == ["a&b"] * 2
    for markup in ("<a>x</a>", '<span href="a">x</span>'):
        with pytest.raises(cp.MarkupError, match="a link is written"):
            Label(markup=markup)


def test_a_selectable_label(show, cp_stage, cp_driver):
    label = show(Label("Order 1234 sent", selectable=True))
    plain = cp_stage.snapshot()
    cp_driver.click(point(label, "1234"), count=2)
    selected = cp_stage.snapshot()
    cp_stage.options = dataclasses.replace(cp_stage.options, batched_text=False)
    assert (selected != plain).any() and (selected == cp_stage.snapshot()).all()
    cp_driver.press("ctrl+c")
    assert (label.selection, cp_stage.clipboard) == ((6, 10), "1234")
    label.text = "Other"
    assert label.selected_text == ""
    label.select_all()
    label.selectable, label.text = False, "Order 1234 sent"
    assert (cp_stage.snapshot() == plain).all() and not (label.reactive or label.focusable or label.cursor)


def test_a_plain_label_imports_none_of_it(python):
    assert (
        python("""
        import sys
        import clutterpy as cp
        from clutterpy import widgets as w

        cp.Stage(children=[w.Label(markup="<b>a</b>"), w.Icon("check")]).update()
        names = "links", "selecting", "icon_picture", "style.relative", "style.computing", "style.lacking"
        assert not any(f"clutterpy.widgets.{name}" in sys.modules for name in names)
        w.StyleSheet(":root { font-family: Inter } Label { gap: 1px }").attach(cp.Stage())
        assert "clutterpy.widgets.markdown" not in sys.modules
        w.StyleSheet("Markdown { color: red }").attach(cp.Stage())
        print("markdown_it" in sys.modules)
    """).strip()
        == "False"
    )


def test_html_and_markup_stay_text():
    source = '<script>a()</script> <b>b</b> <img src="c"> [d](javascript:e)'
    view = Markdown(source + " &lt;i&gt;")
    assert view.plain_text == source + " <i>" and [each.spans for each in labels(view)] == [()]


def test_images_come_from_files_and_data_only(tmp_path, show, cp_driver, followed, monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    Image.new("RGB", (600, 300), "red").save(tmp_path / "a b.png")
    Image.new("RGB", (8, 4)).save(data := io.BytesIO(), "PNG")
    (tmp_path / "bad.png").write_text("no")
    (file := tmp_path / "page.md").write_text(
        f"**x ![wide](a%20b.png) y** [![small](data:image/png;base64,{base64.b64encode(data.getvalue()).decode()})](to)"
        "\n\n![web](https://example.invalid/a.png) ![share](//example.invalid/a.png) ![bad](bad.png) ![](none.png)"
    )
    view = show(Markdown.from_file(file, width=200, padding=0, on_link=followed.append))
    assert [(each.width, each.height) for each in view.walk() if isinstance(each, cp.Image)] == [(200, 100), (8, 4)]
    assert view.plain_text.split() == ["x", "y", "web", "share", "bad", "none.png"]
    assert [each.spans[0].font_weight for each in labels(view)[:2]] == [700, 700]
    cp_driver.click(cp_driver.find(role="link", text="small"))
    assert followed == ["to"] and cp_driver.find(role="image").accessible_name == "wide"


@pytest.mark.parametrize(
    "data",
    [
        PAGE.replace("\n", "\r\n").encode("utf-8-sig"),
        PAGE.replace("\n", "\r").rstrip().encode(),
        PAGE.encode("utf-16"),
        codecs.BOM_UTF16_BE + PAGE.encode("utf-16-be"),
    ],
    ids=range(4),
)
def test_a_file_gives_the_same_however_it_was_saved(data, tmp_path):
    (path := tmp_path / "help.md").write_bytes(data)
    assert Markdown.from_file(path).plain_text == PLAIN


def test_files_that_cannot_be_read(tmp_path):
    (tmp_path / "latin.md").write_bytes("é".encode("latin-1"))
    (tmp_path / "big.md").write_bytes(b"a" * 3_000_000)
    for name, cause in {"none.md": "No such file", "latin.md": "utf-8", "big.md": "500,000"}.items():
        with pytest.raises(cp.InvalidValueError, match=f"{name}: .*{cause}"):
            Markdown.from_file(tmp_path / name)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a" * 500_001, "the limit is 500,000"),
        ("a\n\n" + ">" * 5000 + " b", "line 3: it nests more than 16 deep"),
        ("- " * 17 + "a", "nests more than 16"),
        ("*a " * 17 + "b" + " c*" * 17, "nests more than 16"),
        ("***\n" * 20_001, "at most 20,000"),
        ("![](a)" * 201, "at most 200 images"),
    ],
    ids=range(6),
)
def test_a_text_past_the_limits_is_refused_and_the_old_one_stays(text, cause):
    view = Markdown("- " * 16 + "old")
    with pytest.raises(cp.InvalidValueError, match=cause):
        view.text = text
    assert view.plain_text.endswith("old")


def test_adding_text_keeps_the_blocks_and_the_selection(page, cp_stage):
    before = list(page.children)
    page.select(0, 4)
    page.text += "\nMore"
    assert page.children[:-1] == before and page.selected_text == "Help"
    page.text = "Other"
    assert [each.text for each in labels(page)] == ["Other"] and page.selected_text == ""
    page.text = ""
    assert not page.children and cp_stage.update()


def test_a_link_may_load_another_page(page, cp_driver):
    page.link_activated.connect(lambda target: setattr(page, "text", f"# {target}"))
    cp_driver.click(cp_driver.find(role="link", text="22"))
    assert page.plain_text == "n"


def test_a_finger_scrolls_and_taps(cp_stage, followed):
    cp_stage.add_child(view := w.ScrollView(text := Markdown("[link](a)\n\n" * 40), width=200, height=100))
    text.link_activated.connect(followed.append)
    x, y = point(text.children[2], "link")
    for path in ([y], [y, y - 20, y - 50]):
        cp_stage.dispatch(cp.PressEvent(x, y, pointer_kind="touch"))
        for each in path[1:]:
            cp_stage.dispatch(cp.MotionEvent(x, each, pointer_kind="touch"))
        cp_stage.dispatch(cp.ReleaseEvent(x, path[-1], pointer_kind="touch"))
        cp_stage.advance(1)
    assert followed == ["a"] and view.scroll_y > 20 and text.selected_text == ""


def test_a_link_in_a_button_does_not_press_it(show, cp_driver, followed):
    label = Label(markup='Accept the <a href="terms">terms</a>', on_link=followed.append)
    show(w.Pressable(children=[label], on_click=lambda: followed.append("pressed")))
    cp_driver.click(point(label, "terms"))
    cp_driver.press("enter")
    cp_driver.click(point(label, "Accept"))
    assert followed == ["terms", "terms", "pressed"]


def test_a_task_keeps_its_styles():
    marker, task = labels(Markdown("- [ ] To **do**"))
    assert (marker.text, task.text, task.spans) == ("☐", "To do", (cp.Span(3, 5, font_weight=700),))


@pytest.mark.parametrize("kind", [Label, Markdown, cp.EditableText, w.TextField])
def test_all_text_is_selected_in_the_same_ways(kind):
    text = kind("One two", selection=(0, 2))
    assert text.selected_text == "On"
    text.select(4, 99)
    assert text.selection == (4, 7)
    text.selection = 3, 0
    assert text.selected_text == "One"
    with pytest.raises(cp.InvalidValueError, match="two offsets"):
        text.selection = 3
