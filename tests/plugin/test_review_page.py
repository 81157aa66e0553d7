"""`clutterpy review` as a person uses it: the command in a process of its own, and its page in a browser."""

import os
import subprocess
import sys

from tests.conftest import ROOT

from .browser import browse

VARIANTS = """
import os, clutterpy as cp

def test_card(cp_stage, cp_golden):
    cp_stage.width, cp_stage.height = 300, 100
    x = 250 + int(os.environ.get("NEW", 0))
    cp_stage.add_child(cp.Actor(x=x, y=70, width=4, height=4, background_color="teal"))
    cp_golden(cp_stage, scales=[1, 2, 3])
"""


def test_a_review_by_keys_and_buttons(shop, tmp_path):
    shop.write("test_variants.py", VARIANTS)
    shop.test("--cp-update", "test_variants.py")
    before = shop.files()
    shop.test("test_variants.py", NEW=1)
    accent, cards = ["test_border", "test_fill-10", "test_fill-20"], [f"test_card@{scale}x" for scale in (1, 2, 3)]
    # The browser that the command opens is one that writes down the address.
    environment = os.environ | {"PYTHONPATH": str(ROOT), "BROWSER": f"sh -c 'echo \"$0\" > {tmp_path}/opened' %s"}
    command = [sys.executable, "-m", "clutterpy", "review"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline().startswith("8 goldens to review.")
            with browse(url := process.stdout.readline().strip(), tmp_path / "profile") as page:

                def changed():
                    page.evaluate("queue")
                    return shop.changed(before)

                def texts(selector):
                    return page.evaluate(f"queue.then(() => all({selector!r}).map(each => each.textContent))")

                assert texts("aside output") == ["3", "3", "1", "1"]
                assert texts(".variants h4") == ["1x", "2x", "3x"] and len(texts(".card")) == 6
                page.press("A")
                assert changed() == accent
                page.press("u")
                assert changed() == [] and shop.files() == before
                page.press("rA")
                assert changed() == accent[1:] and texts(".current h2") == ["test_variants.py::test_card"]

                page.press("z")
                page.evaluate("queue")
                middle = page.point(".variants .diff .pane")[::-1]
                near = page.screenshot()[middle[0], middle[1] - 40 : middle[1] + 40, :3].tolist()
                assert near.count([230, 0, 70]) >= 16

                page.press("lla")
                assert changed() == [cards[1], *accent[1:]] and texts(".current h4") == ["3x"]
                page.click(".variants > header [data-decide=accepted]")
                assert changed() == [*cards, *accent[1:]]

                page.open(url)
                assert texts("#progress") == ["6 of 8 decided"]
                shop.write("goldens/test_shop/test_fill_and_move.png", "from elsewhere")
                page.press("a")
                assert "it has changed since the report was made" in texts(".current .error")[0]
                page.press("r")
                for expected in True, False, True:  # a second click takes a decision back
                    page.click("#cause-4 [data-decide=accepted]")
                    assert ("test_filled" in changed()) == expected
                assert texts("#notice") == ["6 accepted, 2 rejected. Press q to finish."]
                page.press("q")
                assert "You can close this tab" in texts("#notice")[0]
                assert not {event["method"] for event in page.events} & {"Runtime.exceptionThrown", "Log.entryAdded"}
            assert process.communicate(timeout=30)[0] == "6 accepted, 2 rejected, 0 left to review.\n"
        finally:
            process.kill()
    assert (tmp_path / "opened").read_text().strip() == url
    assert shop.command("accept", "--list")[1].count("  rejected ") == 2
    assert "2 failed, 4 passed" in shop.test(NEW=1)[1]
