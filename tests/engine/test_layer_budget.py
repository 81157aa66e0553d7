import renderlist as rl
from renderlist.gl import Renderer
from tests.pictures import assert_color


class FarReaching(rl.Filter):
    outset = 4000.0

    def __init__(self):
        self.sizes = []

    def apply(self, context, source):
        self.sizes.append(source.width * source.height)
        return source


def test_a_filter_that_is_zoomed_into_keeps_to_a_budget():
    render_list = rl.RenderList(64, 64)
    painter = rl.Painter(render_list)
    with painter.marker() as marker:
        painter.rectangle(0, 0, 9, 9, "red")
    marker.transform, marker.filters = rl.Matrix.scaling(50, 50), [far := FarReaching()]
    assert_color(Renderer(render_list).snapshot(), "red")
    assert 4000**2 < far.sizes[0] < 4200**2


def test_deeply_nested_layers_do_not_take_a_page_each():
    render_list = rl.RenderList(64, 64)
    marker = render_list.root
    for _ in range(40):
        marker = marker.add_child()
        marker.redirect = "always"
    painter, renderer = rl.Painter(render_list), Renderer(render_list)
    with painter.marker(marker):
        painter.rectangle(0, 0, 60, 60, "red")
    assert_color(renderer.snapshot()[:60, :60], "red")
    pages = renderer._plans.sole.layers.pages.values()
    assert len(pages) == 40 and sum(page.surface.width * page.surface.height for page in pages) < 9 * 1024**2
