import os

import pytest
from PIL import Image

from clutterpy.cli import main


@pytest.fixture(autouse=True)
def pictures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    image = Image.new("RGB", (8, 6), (50, 50, 50))
    image.save("a.png")
    image.convert("LA").save("grey.png")
    image.crop((0, 0, 4, 6)).save("narrow.png")
    image.putpixel((2, 1), (52, 50, 50))
    image.save("b.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "a.png").read_bytes()[:50])
    (tmp_path / "empty.png").touch()
    os.mkfifo("pipe.png")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("a.png grey.png", 0, "the pictures match"),
        ("a.png b.png", 1, "1 pixel of 48 differs, by up to 2 levels, within 1x1 at (2, 1)"),
        ("a.png b.png --tolerance 2", 0, "the pictures match"),
        ("a.png b.png --max-pixels 1", 0, "1 pixel of 48 differs"),
        ("a.png b.png --antialiasing", 1, "1 pixel"),
        ("a.png narrow.png -o d.png", 1, "the size is 4x6, expected 8x6"),
        ("a.png none.png", 2, "clutterpy: cannot read none.png: No such file or directory"),
        ("cut.png a.png", 2, "cannot read cut.png"),
        ("a.png empty.png", 2, "cannot read empty.png: it is not a picture"),
        ("a.png .", 2, "cannot read .: Is a directory"),
        ("a.png b.png --tolerance 300", 2, "from 0 to 255"),
        ("a.png b.png -o ./b.png", 2, "it is one of the pictures"),
        ("a.png b.png -o d.jpg", 2, "must end in .png"),
        ("a.png b.png -o pipe.png", 2, "not a plain file"),
        ("a.png b.png -o no/d.png", 2, "its folder does not exist"),
    ],
)
def test_status_and_message(arguments, status, message, capsys):
    assert main(["diff", *arguments.split()]) == status
    assert message in capsys.readouterr()[status == 2]


def test_the_picture_of_the_differences_is_written_through_a_link():
    os.symlink("real.png", "link.png")
    assert main(["diff", "a.png", "b.png", "-o", "link.png"]) == 1
    with Image.open("real.png") as image:
        assert image.getpixel((2, 1)) == (230, 0, 70) and image.getpixel((0, 0)) == (204, 204, 204)
