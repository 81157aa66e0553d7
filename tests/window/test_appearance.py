"""The system's theme, from a stand-in for the desktop portal on a private bus."""

import threading

import clutterpy as cp
from tests.window.conftest import need, running
from tests.window.desktop import in_process, until

SETTING = "org.freedesktop.appearance", "color-scheme"
BUS = """<busconfig><listen>unix:path={}</listen><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""


def on_a_bus(body):
    def test(python, desktop, tmp_path):
        need("dbus-daemon")
        (tmp_path / "bus.conf").write_text(BUS.format(bus := tmp_path / "bus"))
        with running(["dbus-daemon", "--nofork", f"--config-file={tmp_path}/bus.conf"], bus.exists):
            in_process(body, python, DISPLAY=desktop, PORTAL=f"unix:path={bus}")

    test.body = body
    return test


@on_a_bus
def test_a_shown_stage_follows_the_desktop():
    import os

    import jeepney
    from jeepney.io.blocking import open_dbus_connection

    from clutterpy import widgets as w

    os.environ["DBUS_SESSION_BUS_ADDRESS"] = os.environ["PORTAL"]
    bus = open_dbus_connection()
    bus.send_and_get_reply(jeepney.message_bus.RequestName("org.freedesktop.portal.Desktop"))

    def answer():
        while (call := bus.receive()).body != SETTING:
            pass
        bus.send(jeepney.new_method_return(call, "v", (("v", ("u", 1)),)))

    def looks(theme):
        with cp.Stage(60, 40, theme=theme, children=[w.Button("OK")]) as other:
            return lambda picture=other.snapshot(): (stage.snapshot() == picture).all()  # noqa: B008

    threading.Thread(target=answer, daemon=True).start()
    stage, heard = cp.Stage(60, 40, theme="system", children=[w.Button("OK")]), []
    stage.notify("theme").connect(lambda theme: heard.append(stage.resolved_theme))
    stage.show()
    until(looks("dark"), stage)
    portal = jeepney.DBusAddress("/org/freedesktop/portal/desktop", interface="org.freedesktop.portal.Settings")
    bus.send(jeepney.new_signal(portal, "SettingChanged", "ssv", (*SETTING, ("u", 0))))
    until(looks("light"), stage)
    assert (stage.theme, heard) == ("system", ["dark", "light"])
