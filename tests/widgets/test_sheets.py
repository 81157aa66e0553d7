import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clutterpy as cp
from clutterpy.widgets import Button, Label, Slider, StyleError, StyleSheet, TextField
from clutterpy.widgets.style import values

CLEAN = """/* é */
:root { --Ink: #aa0000; }
Label.café:not(:hover) { color: color-mix(in srgb, var(--Ink), rgb(0, 0, 170));
  padding: 2px; transition: all 1s ease-in }
"""
SHOUTED = """/* é */
:ROOT { --Ink: #AA0000; }
LABEL.café:NOT(:Hover) { COLOR: Color-Mix(IN sRGB, VAR(--Ink), RGB(0, 0, 170));
  Padding: 2PX; TRANSITION: ALL 1S EASE-IN }
"""


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        SHOUTED.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").replace(" ", "\t").rstrip().encode(),
        CLEAN.encode("utf-16"),
        codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
        ('@charset "iso-8859-1";' + CLEAN).encode("latin-1"),
    ],
    ids=range(7),
)
def test_a_file_gives_the_same_however_it_was_saved(data, tmp_path, show, cp_stage):
    (path := tmp_path / "my style.CSS").write_bytes(data)
    label = show(Label("A", classes="café"))
    StyleSheet.from_file(path).attach(cp_stage)
    assert (label.color, label.padding) == (cp.Color(85, 0, 85), (2, 2, 2, 2))


DOUBLING = "".join(f"--v{n + 1}: var(--v{n}) var(--v{n});" for n in range(60))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Label { colour: red }", "there is no property 'colour'; did you mean 'color'?"),
        ("Label { color: rde }", "color: 'rde' is not a colour"),
        ("Label { color: }", "the value is missing"),
        ("Label { color red }", "expected 'name: value;'"),
        ("Label { color: red\n gap: 1px }", "a ';' is missing"),
        ("Label { border-width: 50% }", "expected a length such as 8px, not '50%'"),
        ("Label { padding: -1px }", "padding: a length must be"),
        ("Label { font-size: 1e999px }", "font-size: a length must be"),
        ("Label { width: " + "9" * 400 + "px }", "width: a length must be"),
        ("Label { opacity: 2 }", "opacity: the value must be"),
        ("Label { border: 1px dashed red }", "expected a width and a colour"),
        ("Label { transition: color 100 }", "expected a time such as 150ms"),
        ("Label { transition: colr 1s }", "did you mean 'color'"),
        ("Label { transition: color 1s wobble }", "wobble"),
        ("Label { color: var(--acent) }", "the variable --acent is not defined; did you mean '--accent'?"),
        ("Label { color: var(accent) }", "expected var(--name)"),
        ("Label { gap: var(--accent) }", "gap: expected a length"),
        (":root { --a: var(--b); --b: var(--a) }", "depends on itself"),
        (":root { --v0: 1px;" + DOUBLING + "}", "at most 1000 tokens"),
        ("Label { color: " + "rgb(" * 5000, "brackets nest at most 16 deep"),
        ("Label " * 40 + "{}", "at most 32 steps"),
        ("Buton { color: red }", "no class of actor is named 'buton'; did you mean 'button'?"),
        ("Label:hovr {}", "there is no state :hovr; did you mean 'hover'?"),
        ("Label + Label {}", "'+' is not a selector"),
        ("Label[a] {}", "is not a selector"),
        ("Label, {}", "a selector is missing"),
        ("> Label {}", "needs a selector before it"),
        ("Label { Button { color: red } }", "is a } missing?"),
        ("Label {} } Label {}", "this } closes nothing"),
        ("Label { font-family: 'Sans }", "a quotation is not closed"),
        ("Label color: red", "between { and }"),
        ("@import 'other.css';", "@import is not supported"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_gives_file_line_and_cause(text, cause, tmp_path, cp_stage):
    (path := tmp_path / "app.css").write_bytes(("/* two\nlines */\n" + text).replace("\n", "\r\n").encode("utf-8-sig"))
    with pytest.raises(StyleError) as caught:
        StyleSheet.from_file(path).attach(cp_stage)
    assert str(caught.value).startswith(f"{path}:3: ") and cause in caught.value.cause


def test_a_mistake_in_a_variable_is_traced_to_the_users_file(cp_stage):
    with pytest.raises(StyleError, match=r"^app\.css:2: --accent: .*'bleu' is not a colour"):
        StyleSheet(":root {\n--accent: bleu }", name="app.css").attach(cp_stage)


def test_files_that_cannot_be_sheets(tmp_path):
    (tmp_path / "big.css").write_text(" " * 1_000_001)
    (tmp_path / "picture.css").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    (tmp_path / "digits.css").write_text("Label { width: " + "9" * 5000 + " }")
    causes = {
        "none.css": "No such file",
        "": "Is a directory",
        "big.css": "1,000,000",
        "picture.css": "picture.css:",
        "digits.css": "digits",
    }
    for name, cause in causes.items():
        with pytest.raises(StyleError, match=cause) as caught:
            StyleSheet.from_file(tmp_path / name)
        assert caught.value.file == str(tmp_path / name)


def phrases(words, most):
    return st.lists(st.sampled_from(words.split("|")), min_size=1, max_size=most).map(" ".join)


VALUES = phrases(
    "0|1|2px|-3px|0.5|50%|1e9|99999px|1s|20ms|red|#12|#1234|none|auto|inherit|solid|bold|center|all|ease|spring|"
    "2em|1rem|-5%|currentColor|/|!important|calc(|calc(1em - 20px)|calc(50% + 1px)|min(|*|+|linear-gradient(|"
    "linear-gradient(red, blue)|radial-gradient(at|light-dark(|"
    ",|(|)|'a'|\\|steps(0)|steps(2)|"
    "var(--a)|var(--b, 1px)|var(--accent)|var(|rgb(1,2,3)|rgb(|hsl(1e99,1%,1%)|color-mix(in srgb,|color-mix(,,)",
    4,
)
DECLARATIONS = st.builds("{}: {}".format, st.sampled_from([*values._PROPERTIES, "--a", "--b", "--accent"]), VALUES)
SELECTORS = phrases(
    "Label|Button|Slider|TextField|*|*|:root|.a|#b|>|,|:hover|:not(.a)|:not(|::|.|-|:last-child|:nth-child(|@media", 2
)
RULES = st.builds("{} {{ {} }}\n".format, SELECTORS, st.lists(DECLARATIONS, min_size=1, max_size=2).map(";".join))


@pytest.mark.filterwarnings("ignore::clutterpy.FontWarning")
@settings(max_examples=160, deadline=None, derandomize=True, database=None)
@given(
    st.one_of(RULES, st.builds("* {{ {} }}".format, DECLARATIONS), st.builds(str.__add__, RULES, st.text(max_size=8)))
)
def test_any_sheet_works_or_is_refused_with_a_place(text):
    button = Button("A")
    with cp.Stage(40, 40, children=[button, Slider(), TextField("A")]) as stage, cp.collect_errors() as errors:
        try:
            StyleSheet(text, name="any.css").attach(stage)
        except StyleError as error:
            assert error.file == "any.css" and error.line >= 1 and error.cause
        button.classes = "a"
        stage.advance(0.5)
        assert stage.render_list is not None and not stage._stage_host.errors
    assert all(isinstance(error, StyleError) for error in errors)
