"""The guards of the review's server, tried on one that the test starts."""

import http.client
import json
import math
import threading
from contextlib import closing, contextmanager

from clutterpy.testing.review import report
from clutterpy.testing.review.decisions import Review
from clutterpy.testing.review.server import MAX_REQUEST, Server


@contextmanager
def serving(site):
    with Server(Review(site.path, site.report)) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


def ask(server, path="/decide", body=None, token=None, **headers):
    """As the page would, but for what is given. A header of None is left out."""
    headers = {"Host": server.hosts[0], "Origin": f"http://{server.hosts[0]}"} | headers
    headers = {"Content-Length": str(len(body or ""))} | {
        name.replace("_", "-"): each for name, each in headers.items()
    }
    with closing(http.client.HTTPConnection(*server.server_address, timeout=30)) as connection:
        target = f"{path}?token={server.token if token is None else token}"
        connection.putrequest("GET" if body is None else "POST", target, skip_host=True)
        for name, value in headers.items():
            if value is not None:
                connection.putheader(name, value)
        connection.endheaders(body and body.encode())
        response = connection.getresponse()
        return response.status, response.read().decode()


def deciding(server, decision, ids=None):
    return json.dumps({"ids": ids or list(server.review.failures), "decision": decision})


def test_only_our_own_page_with_the_token_is_answered(shop):
    with serving(shop) as server:
        address, port = server.server_address
        assert address == "127.0.0.1" and len(server.token) >= 32
        everything = deciding(server, "accepted")
        strangers = [{"token": each} for each in ("", "wrong", server.token[:-1], "%C3%A9%ff")]
        strangers += [{"Host": each} for each in (None, "127.0.0.1", f"localhost.test:{port}", f"localhost:{port + 1}")]
        strangers += [{"Origin": each} for each in ("null", "http://other.test", f"http://127.0.0.1:{port + 1}")]
        strangers += [{"Host": f"rebound.test:{port}", "Origin": f"http://rebound.test:{port}"}]
        for stranger in strangers:
            for path, body in ("/", None), ("/decide", everything), ("/finish", ""):
                status, text = ask(server, path, body, **stranger)
                assert status == 403 and server.token not in text and "test_shop" not in text, stranger
        assert ask(server, body=everything, Origin=None)[0] == 403
        for path in "/decide", "/finish", "/index.html", "/../pytest.ini", "/goldens/test_shop/test_border.png":
            assert ask(server, path)[0] == 404
        for body in "", "[]", "[" * 9999, '{"ids": "a", "decision": "accepted"}', deciding(server, "deleted"):
            assert ask(server, body=body)[0] == 400
        assert ask(server, body="", Content_Length=str(MAX_REQUEST + 1))[0] == 413
        assert "errors" in ask(server, body=deciding(server, "accepted", ["goldens/test_shop/test_border"]))[1]
        assert shop.files() == shop.before

        assert "test_border" in ask(server, "/", Host=f"localhost:{port}", Origin=None)[1]
        assert ask(server, body=everything) == (200, '{"errors": {}}')
        assert len(shop.changed(shop.before)) == 5
        assert f"cannot listen on port {port}" in shop.test(NEW=2)[1] + shop.command("review", "--port", port)[1]


def test_a_picture_that_a_later_run_replaced_is_not_accepted_unseen(shop):
    with serving(shop) as server:
        seen = deciding(server, "accepted")
        shop.test("-k", "not filled", NEW=2)
        errors = json.loads(ask(server, body=seen)[1])["errors"]
        assert len(errors) == 4 and all("the tests have run again" in each for each in errors.values())
        assert shop.changed(shop.before) == ["test_filled"] and "#00ff00" in ask(server, "/")[1]


def test_undoing_a_new_golden_removes_it_and_undoing_spares_a_later_one(shop):
    for path in (shop.path / "goldens/test_shop").glob("test_border.*"):
        path.unlink()
    shop.test(NEW=1)
    before = shop.files()
    with serving(shop) as server:
        ask(server, body=deciding(server, "accepted"))
        shop.write("goldens/test_shop/test_filled.png", "later")
        assert ask(server, body=deciding(server, "open"))[1].count("cannot undo it") == 1
    assert shop.changed(before) == ["test_filled"] and shop.files().keys() == before.keys()


def test_the_report_is_saved_in_a_pause_and_keeps_what_a_run_has_added(shop):
    with Server(review := Review(shop.path, shop.report)) as server:
        border, fill = (each.id for each in list(review.failures.values())[:2])
        assert review.decide([border], "rejected") == review.decide([fill], "accepted") == {}
        shop.test("-k", "filled", NEW=2)
        server.decided_at = -math.inf
        server.service_actions()
    saved = report.read(shop.report / "index.html")
    assert [each.decision for each in saved] == ["rejected", "open", "open", "open"]
    assert "the size is 32x20" in saved[-1].headline
