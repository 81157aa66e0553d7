"""`clutterpy accept`, and what a report cannot make it do."""

import dataclasses
import os
import shutil
import zipfile

import pytest

from clutterpy.testing.review import report
from clutterpy.testing.review.failure import Change, Failure
from clutterpy.testing.review.groups import by_cause

ACCENT = "background_color, border_color changed from #ff0000 to #0000ff"


def test_one_colour_is_one_decision_and_accepting_writes_what_an_update_would(shop):
    assert shop.command("accept", "--list")[1].splitlines() == [
        f"{ACCENT} (3 goldens)",
        "  open     goldens/test_shop/test_border.png",
        "  open     goldens/test_shop/test_fill-10.png",
        "  open     goldens/test_shop/test_fill-20.png",
        "background_color changed from #ff0000 to #0000ff; moved 1 px right (1 golden)",
        "  open     goldens/test_shop/test_fill_and_move.png",
        "1 px wider (1 golden)",
        "  open     goldens/test_shop/test_filled.png",
    ]
    assert shop.files() == shop.before
    status, said = shop.command("accept", "--cause", "border_color")
    assert status == 0 and said.endswith("3 goldens accepted, 2 left to review.\n")
    assert shop.changed(shop.before) == ["test_border", "test_fill-10", "test_fill-20"]
    assert "test_border" not in "".join(path.name + path.read_text("latin-1") for path in shop.report.iterdir())

    assert shop.command("accept")[0] == 0
    assert [path.name for path in shop.report.iterdir()] == [".gitignore"]
    assert shop.command("accept") == (0, f"There is nothing to review in {shop.report}.\n")
    accepted = shop.files()
    shutil.rmtree("goldens")
    shop.test("--cp-update", NEW=1)
    assert shop.files() == accepted


def test_patterns(shop, monkeypatch):
    def listed(*patterns):
        lines = shop.command("accept", "--list", *patterns)[1].splitlines()
        return sorted(line.rpartition("/test_")[2].removesuffix(".png") for line in lines if line.startswith("  "))

    assert listed("fill") == ["fill-10", "fill-20", "fill_and_move"]
    assert listed("test_shop.py::test_fill[10]") == listed("./goldens/test_shop/test_fill-10.png") == ["fill-10"]
    assert listed("fill*d", "border") == ["border", "fill_and_move", "filled"]
    assert shop.command("accept", "border", "nope") == (
        1,
        "clutterpy: no failed golden matches 'nope'; --list shows them\n",
    )
    assert shop.command("accept", "")[0] == shop.command("accept", "--cause", "nope")[0] == 1
    assert "--report" in shop.command("accept", shop.report)[1]
    assert shop.files() == shop.before
    monkeypatch.chdir("goldens/test_shop")
    assert shop.command("accept", "filled")[0] == 0
    assert shop.changed(shop.before) == ["test_filled"]


def test_a_rejection_lasts_while_the_picture_is_the_same(shop):
    shop.command("accept", "--reject", "border", "filled")
    shop.test(NEW=1)
    assert "only with --force" in shop.command("accept")[1]
    assert shop.changed(shop.before) == ["test_fill-10", "test_fill-20", "test_fill_and_move"]
    shop.test("-k", "border", NEW=2)
    shop.command("accept")
    assert "test_border" in shop.changed(shop.before) and "test_filled" not in shop.changed(shop.before)
    shop.command("accept", "--force")
    assert len(shop.changed(shop.before)) == 5


def test_a_report_from_ci_in_each_form_is_only_read(shop, tmp_path):
    download = shutil.move(shop.report, tmp_path / "download")
    archive = shutil.make_archive(tmp_path / "artifact", "zip", tmp_path, "download")
    page = (download / "index.html").read_bytes()
    (tmp_path / "saved.html").write_bytes(b"\xef\xbb\xbf" + page.replace(b"\n", b"\r\n"))
    for source, pattern in (download, "border"), (archive, "filled"), (tmp_path / "saved.html", "move"):
        assert shop.command("accept", "--report", source, pattern)[0] == 0
    assert shop.command("accept", "--report", download)[1].endswith("2 goldens accepted, 0 left to review.\n")
    assert (download / "index.html").read_bytes() == page and not shop.report.exists()
    assert shop.test(NEW=1)[0] == 0


def test_a_golden_that_changed_since_the_report_is_kept(shop):
    shutil.copy("goldens/test_shop/test_filled.png", "goldens/test_shop/test_border.png")
    before = shop.files()
    status, said = shop.command("accept", "border", "move")
    assert status == 2 and "test_border.png: it has changed since the report was made" in said
    assert shop.changed(before) == ["test_fill_and_move"]
    assert shop.command("accept", "border", "--force")[0] == 0


def test_a_record_that_cannot_be_written_leaves_the_picture_as_it_was(shop):
    os.chmod("goldens/test_shop/test_border.scene.json", 0o444)
    status, said = shop.command("accept", "border")
    assert status == 2 and "it is read-only" in said and shop.files() == shop.before


def forge(shop, folder, changes):
    real = report.read(shop.report / "index.html")[0]
    report.write(folder, [dataclasses.replace(real, **each) for each in changes])


def test_a_forged_report_writes_nothing(shop, tmp_path):
    for name in "../test_shop.py", "../other/test_shop.py", "src/test_shop.py":
        shop.write(name, "")
    outside = ["../goldens/test_shop/a", f"{tmp_path}/goldens/test_shop/a", "goldens/test_shop/../../../a"]
    outside += ["../other/goldens/test_shop/a", "C:/goldens/test_shop/a", "goldens/test_shop/..\\..\\..\\a"]
    outside += [".. /goldens/test_shop/a", "goldens/../a", "goldens//a", "goldens/test_shop/a\0", "goldens/x/\x1b[2J"]
    inside = ["", "logo", "src/test_shop/logo", "goldens/logo", "goldens/test_shop/deeper/a", ".git/goldens/config/a"]
    inside += ["goldens/test_shop/" + "a" * 300, "goldens/test_shop/\ud800"]
    cut = report.read(shop.report / "index.html")[0].images["actual"][:-20]
    contents = [{"images": {"actual": b"import os"}}, {"images": {"actual": cut}}, {"record": "import os"}]
    contents = [each | {"base": f"goldens/test_shop/new{number}"} for number, each in enumerate(contents)]
    forge(shop, tmp_path / "forged", [*({"base": each} for each in outside + inside), *contents])
    before = shop.files("..")
    status, said = shop.command("accept", "--force", "--report", tmp_path / "forged")
    assert status == 2 and shop.files("..") == before
    assert said.count("it is not inside the project") == len(outside)
    assert said.count("cannot accept") == len(outside + inside + contents) and "\x1b" not in said


def test_links_lead_no_write_astray(shop, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "kept.png").write_text("mine")
    shop.write("test_away.py", "")
    os.symlink(tmp_path / "elsewhere", "goldens/test_away")
    os.symlink(tmp_path / "kept.png", "goldens/test_shop/out.png")
    os.symlink(shop.path / "test_shop.py", "goldens/test_shop/code.scene.json")
    forge(shop, shop.report, [{"base": f"goldens/test_{each}"} for each in ("away/a", "shop/out", "shop/code")])
    shutil.rmtree(shop.report / "more")
    os.symlink(tmp_path / "elsewhere", shop.report / "more")
    os.unlink(shop.report / "1-a.actual.png")
    os.symlink(tmp_path / "kept.png", shop.report / "1-a.actual.png")
    before = shop.files("..")
    status, said = shop.command("accept", "--force")
    assert status == 2 and said.count("a link leads it out") == 2 and said.count("it is not a golden") == 1
    assert shop.command("accept", "--reject")[0] == 0
    changed = [name for name, data in shop.files("..").items() if data != before.get(name)]
    assert changed and all(name.startswith("../site/clutterpy-report/") for name in changed)


def test_what_is_no_report(shop, monkeypatch):
    page = (shop.report / "index.html").read_text("utf-8")
    cases = {
        "empty.html": ("", "it is not a report of clutterpy's"),
        "cut.html": (page[:-900], "it is cut short"),
        "older.html": (page.replace('name="format"', ""), "another version of clutterpy wrote it"),
        "list.html": (page.replace("data-failure='", "data-failure='[]' "), "it is damaged"),
        "blind.html": (page.replace("base64,", "base64,?"), "it is damaged"),
        "page.zip": (page, "not a zip file"),
    }
    for name, (text, reason) in cases.items():
        shop.write(name, text)
        status, said = shop.command("accept", "--report", name)
        assert status == 2 and said.startswith(f"clutterpy: cannot read {name}: ") and reason in said
    assert "holds no report" in shop.command("accept", "--report", shutil.make_archive("g", "zip", "goldens"))[1]
    assert "No such file" in shop.command("review", "--report", "goldens")[1]
    assert "name it with --root" in shop.command("accept", "--report", shop.report, "--root", "goldens")[1]
    archive = shutil.make_archive("r", "zip", shop.report)
    monkeypatch.setattr(report, "MAX_BYTES", len(page) - 1)
    for source in shop.report, archive:
        assert "a report has at most" in shop.command("accept", "--report", source)[1]
    assert shop.files() == shop.before


def test_the_limits_of_a_report(shop, monkeypatch):
    for name, limit, reason in [
        ("MAX_FAILURES", 5, "at most 4 failures"),
        ("MAX_CAUSES", sum(max(len(each.causes), len(each.changes)) for each in report.read(shop.index)), "causes"),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(report.page, name, limit)
            assert shop.command("accept", "--list")[0] == 0
            patch.setattr(report.page, name, limit - 1)
            assert reason in shop.command("accept")[1]
    shop.write("long.html", shop.index.read_text("utf-8").replace("data-failure='", "data-failure='" + " " * 2**23, 1))
    assert "at most 8 MiB besides its pictures" in shop.command("accept", "--report", "long.html")[1]
    with zipfile.ZipFile("bzip2.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.write(shop.index, "index.html")
    assert "not compressed with deflate" in shop.command("accept", "--report", "bzip2.zip")[1]
    assert shop.files() == shop.before


def color(old, new):
    return "color", "Text", old, new


TEAL, TEAL_TITLE = color("#2d5bdb", "#008080"), "color changed from #2d5bdb to #008080"
GREY_TITLES = ["color changed from #000000 to #202020", "color changed from #808080 to #909090"]
FONT_TITLE = "font_size changed from 14 to 15"
FONT, WIDER, PUSHED = (
    ("font_size", "Text", "14", "15"),
    ("resized", "Text", "40x20", "42x20"),
    ("moved", "", "", "2 px up"),
)


@pytest.mark.parametrize(
    ("first", "second", "titles"),
    [
        ([FONT, WIDER, PUSHED], [FONT], [FONT_TITLE]),
        ([WIDER, PUSHED], [("resized", "Button", "7x7", "9x7")], ["2 px wider"]),
        ([FONT], [("added", "Image", "", ""), FONT], [FONT_TITLE, f"an Image is new; {FONT_TITLE}"]),
        ([TEAL], [color("#2b54c6", "#037476"), color("#2d5bdb47", "#00808047")], [f"{TEAL_TITLE}, with shades"]),
        ([TEAL], [("color", "", "Gradient(#2d5bdb, #ffffff)", "Gradient(#008080, #ffffff)")], [TEAL_TITLE]),
        ([TEAL], [color("#e2e8fa", "#dbeded")], [f"{TEAL_TITLE}, with shades"]),
        ([TEAL], [color("#e220fa", "#db25ed")], [TEAL_TITLE, "color changed from #e220fa to #db25ed"]),
        ([color("#000000", "#202020")], [color("#808080", "#909090")], GREY_TITLES),
        ([], [], ["no cause is known"] * 2),
    ],
)
def test_what_follows_from_a_cause_does_not_split_its_group(first, second, titles):
    def failure(base, changes):
        images = {"expected": b"", "actual": b""}
        return Failure(base, "", "", [], [Change(*each) for each in changes], images, "", "", "", "", [], "open")

    assert [group.title for group in by_cause([failure("a", first), failure("b", second)])] == titles
