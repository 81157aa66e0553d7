import contextlib
import json

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st
from PIL import Image

import clutterpy as cp
from clutterpy import cli
from clutterpy.script.catalog import KINDS
from tests.script.files import define, load


def bound_to(source):
    return [define("BindConstraint", source=source)]


@pytest.mark.parametrize(
    ("objects", "message"),
    [
        ([define("Actr", "a")], "object 'a', member 'type': unknown type 'ClutterActr'; did you mean 'ClutterActor'"),
        ([define("Actor", "a", widht=1)], "object 'a', member 'widht': .*did you mean 'width'"),
        ([define("Actor", "a", x_align="centre")], "member 'x-align': .*did you mean 'center'"),
        ([define("Actor", "a", opacity=300)], "member 'opacity': expected a number from 0 to 255, not 300"),
        ([define("Actor", "a", width="1,000")], "member 'width': the comma"),
        ([define("Actor", "a", x=float("nan"))], "member 'x': expected a number"),
        ([define("Actor", "abc", "abd")], "member 'children': there is no object 'abd'; did you mean 'abc'"),
        ([define("Actor", "a", constraints=bound_to("z"))], "an unnamed ClutterBindConstraint in 'a', member 'source'"),
        ([define("Actor", "a", constraints=bound_to("a"))], "member 'constraints': .*cycle"),
        ([define("Actor", "a", "b"), define("Actor", "b", "a")], "cycle"),
        ([define("Actor", "a", define("Clone", "c", source="a"))], "cycle"),
        ([define("Actor", "a"), define("Actor", "a")], "another object has this id"),
        ([define("Actor", "a", "c"), define("Actor", "b", "c"), define("Actor", "c")], "already a child of object 'a'"),
        ([define("Actor", "a", layout_manager="a")], "is a ClutterActor, which is no LayoutManager"),
        ([define("Actor", "a", {"id": "b", "x": 1})], "'b' has no member 'type'"),
        ([define("Actor", "a", define("Actor", "b", layout__expand=True))], "fixed layout has no child property"),
        ([define("Actor", "a", signals=[{"name": "destory", "handler": "f"}])], "did you mean 'destroy'"),
        ([define("Actor", "a", type_func="system")], "cannot name a function"),
        ([define("Actor", "a", behaviours=[])], "use a ClutterPropertyTransition"),
        ([define("BehaviourPath", "a")], "use a PathTransition"),
        ([define("Texture", "a", filename="missing.png")], "member 'filename': there is no image file"),
        ([define("Stage", "a", width=1e6)], "from 1 to 16384"),
        ([define("State", "s", transitions=[{"target": "t", "keys": [["s"]]}])], "member 'transitions': expected"),
        ([1], "item 1 must be an object"),
    ],
)
def test_an_error_names_the_file_the_object_and_the_member(objects, message):
    with pytest.raises(cp.ScriptError, match=f"^ui.json: .*{message}"):
        load(*objects)


def test_limits():
    doubling = [define("Actor", "0")]
    doubling += [define("Actor", str(n + 1), *[define("Clone", source=str(n))] * 2) for n in range(60)]
    with pytest.raises(cp.ScriptError, match="clones would show more than 250,000"):
        load(*doubling)
    with pytest.raises(cp.ScriptError, match="more than 400 deep"):
        load(*(define("Actor", str(n), str(n + 1)) for n in range(500)), define("Actor", "500"))
    for depth in (401, 50_000):
        with pytest.raises(cp.ScriptError, match="more than 400 deep"):
            cp.Script('{"type": "ClutterActor", "children": [' * depth + "]}" * depth)
    with pytest.raises(cp.ScriptError, match="span more than 20,000"):
        load(define("Actor", "a", *[define("Actor", layout__width=1000)] * 21, layout_manager=define("GridLayout")))
    with pytest.raises(cp.ScriptError, match="larger than 32 MiB"):
        cp.Script(b" " * (33 << 20))
    assert len(cp.Script('{"type": "ClutterActor", "children": [' * 400 + "]}" * 400).objects) == 400


SOURCE = '/* a "note" */\n{"A name": {"type": "ClutterText", "id": "a", // more\n"text": "é /* \\" // */"}}\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_load_however_they_were_saved(tmp_path, encoding, newline):
    (tmp_path / "ui.json").write_text(SOURCE, encoding, newline=newline)
    assert cp.Script.from_file(tmp_path / "ui.json")["a"].text == 'é /* " // */'


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"/*\n\n*/ [1,]", "line 3, column"), (b"[] /*", "never closed"), (b" \n", "empty"), (b'["\xe9"]', "UTF-8")],
)
def test_text_that_is_not_a_script(data, message):
    with pytest.raises(cp.ScriptError, match=message):
        cp.Script(data)


def test_render_draws_a_file_with_no_stage_and_fails_in_one_line(tmp_path, capsys):
    scene, picture = tmp_path / "ui.json", tmp_path / "out.png"
    scene.write_text(json.dumps(define("Rectangle", x=2, size=[8, 6], color="red")))
    assert cli.main(["render", str(scene), "-o", str(picture), "--scale", "2"]) == 0
    (tmp_path / "bad.json").write_text(json.dumps(define("Actor", "a\nb", colour="red")))
    failures = [(tmp_path / "bad.json", picture), (tmp_path / "none", picture), (tmp_path, picture), (scene, scene)]
    for source, output in [*failures, (scene, tmp_path / "no" / "out.png")]:
        assert cli.main(["render", str(source), "-o", str(output)]) == 2
        (line,) = capsys.readouterr().err.splitlines()
        assert line.startswith("clutterpy: ")
    with Image.open(picture) as image:
        assert (image.size, image.getpixel((5, 5))) == ((20, 12), (255, 0, 0, 255))


WORDS = ["a", "b", "red", "center", "linear", "x", "opacity", "3 em", "vertical", "destroy", "left", "notify::x", ""]
FIELDS = ["name", "handler", "target", "source", "keys", "object", "states", "target-state", "final", "time", "z-axis"]
SCALARS = st.sampled_from([*WORDS, None, True, False, 0, 1, -1, 0.5, 40, 1e9, 1e300, 10**400, float("nan")])
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(FIELDS), inner, max_size=3)
)


@st.composite
def definitions(draw, id):
    type = draw(st.sampled_from(sorted(KINDS)))
    names = st.sampled_from([*KINDS[type].names(), "signals", "layout::x-align", "layout::width"])
    return {"type": type, "id": id, **draw(st.dictionaries(names, SCALARS | VALUES, max_size=2))}


@seed(3)
@settings(max_examples=400, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(definitions("a"), definitions("b") | st.just(define("Actor", "b")))
def test_a_file_either_loads_or_raises_a_script_error(first, second):
    with contextlib.suppress(cp.ScriptError):
        script = load(first, second)
        assert list(script) == ["a", "b"]
        assert all(each.width >= 0 for each in script.values() if isinstance(each, cp.Actor))


def test_what_is_not_text_is_refused(tmp_path):
    for source in ({"type": "ClutterActor"}, tmp_path):
        with pytest.raises(cp.ScriptError, match="expected JSON as a string or bytes"):
            cp.Script(source)
