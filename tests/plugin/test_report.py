import shutil

from .browser import browse

MARKUP = "</li><img src=x onerror=alert(1)><b>&amp;"


def test_the_report_in_a_browser(project, tmp_path):
    project.makepyfile(test_page=f"""
        import os, pytest, clutterpy as cp

        @pytest.mark.parametrize("markup", [{MARKUP!r}])
        def test_page(markup, cp_golden):
            color = os.environ["COLOR"]
            card = cp.Actor(id=markup, width=200, height=100, background_color=color)
            card.add_child(cp.Text(color + markup))
            with cp.Stage(200, 100, children=[card]) as stage:
                cp_golden(stage)
    """)  # fmt: skip
    project.test("--cp-update", COLOR="red").assert_outcomes(passed=1)
    project.test(COLOR="blue").assert_outcomes(failed=1)
    alone = shutil.copy(project.path / "clutterpy-report/index.html", tmp_path / "alone.html")
    red, blue = [255, 0, 0], [0, 0, 255]

    with browse(alone.as_uri(), tmp_path / "profile") as page:

        def colors(*places):
            pixels = page.screenshot()
            return [pixels[page.point(selector, across, 0.8)[::-1]][:3].tolist() for selector, across in places]

        assert MARKUP in page.evaluate("document.querySelector('h2').textContent")
        assert page.evaluate("document.querySelector('li').textContent").startswith(f"'{MARKUP}' changed: its back")
        assert page.evaluate("[document.images.length, document.querySelectorAll('b').length]") == [3, 0]
        assert colors((".expected img", 0.5), (".actual img", 0.5), (".diff img", 0.5)) == [red, blue, [230, 0, 70]]

        page.click("button[data-view=slider]")
        places = [(".actual img", across) for across in (0.1, 0.4, 0.6)]
        assert colors(*places) == [red, red, blue]
        page.click(".pictures", 0.25)
        assert colors(*places) == [red, blue, blue]

        page.click("button[data-view=blink]")
        seen = []
        for moment in 250, 750:
            page.evaluate(
                f"for (const each of document.getAnimations()) {{ each.pause(); each.currentTime = {moment} }}"
            )
            seen += colors(places[0])
        assert seen == [red, blue]

        methods = {event["method"] for event in page.events}
        assert not methods & {"Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening"}
        fetched = [each["params"]["request"]["url"] for each in page.events if "request" in each["params"]]
        assert [url for url in fetched if not url.startswith("data:")] == [alone.as_uri()]
