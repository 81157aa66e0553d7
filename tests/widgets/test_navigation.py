import clutterpy as cp
from clutterpy.widgets import Button, Column, Row, Slider, TextField


def keypad(**properties):
    return Column(*(Row(*map(Button, keys)) for keys in ("123", "456", "789")), **properties)


def visit(stage, driver, keys):
    seen = ""
    for key in keys.split():
        driver.press(key)
        seen += stage.key_focus.accessible_name
    return seen


def test_tab_follows_the_tree_past_what_is_hidden_or_disabled(show, cp_stage, cp_driver):
    pad = show(keypad())
    pad.children[1].enabled = pad.children[0].children[1].visible = False
    assert visit(cp_stage, cp_driver, "tab tab tab shift+tab shift+tab shift+tab") == "137319"


def test_arrows_go_by_position_and_stop_at_the_edges(show, cp_stage, cp_driver):
    pad = show(keypad())
    assert visit(cp_stage, cp_driver, "tab left right down down down right right up left") == "1125889965"
    pad.children[0].children[1].enabled = False
    assert visit(cp_stage, cp_driver, "left up right") == "413"


def test_arrows_mean_the_screen_from_right_to_left(show, cp_stage, cp_driver):
    show(keypad(text_direction="rtl"))
    assert visit(cp_stage, cp_driver, "tab right left down") == "1125"


def test_arrows_stay_within_a_grab(show, cp_stage, cp_driver):
    cp_stage.grab(show(keypad()).children[1])
    cp_stage.key_focus = cp_driver.find(role="button", text="4")
    assert visit(cp_stage, cp_driver, "up right down") == "455"


def test_controls_keep_the_arrows_along_them_and_let_the_others_through(show, cp_stage, cp_driver):
    slider = Slider(accessible_name="s")
    show(Row(TextField("text", accessible_name="t"), Button("a")), Row(slider, Button("b")), Button("c"))
    assert visit(cp_stage, cp_driver, "tab right right down right down") == "tttssc"
    assert slider.value == 0.01


def test_an_arrow_that_a_shortcut_takes_moves_nothing(show, cp_stage, cp_driver):
    show(keypad())
    cp_stage.shortcut("right").connect(lambda: None)
    assert visit(cp_stage, cp_driver, "tab right shift+down") == "111"


def test_the_ring_shows_for_the_keyboard_only(show, cp_stage, cp_driver, variable):
    button = show(Button("A"))

    def has_ring():
        return cp.Color(*map(int, cp_stage.snapshot()[26, 6])) == variable("--focus-ring")

    cp_driver.click(button)
    assert button.has_focus and not has_ring()
    cp_driver.press("tab")
    assert has_ring()
    button.parent.remove_child(button)
    assert button.state == set()
