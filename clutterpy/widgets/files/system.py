"""The system's own file dialogs: the desktop portal's on Linux, and those of macOS and Windows.

Each function blocks until the user has answered or `stop` is set, so it runs on a thread. It returns no paths for a
cancelled dialog, and raises `OSError` if the system has none to show.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from threading import Event
from typing import Any
from urllib.parse import unquote_to_bytes, urlsplit

from .request import FileMode, Request

# Seconds between looks at `stop`, and for the portal to say that it is there.
_POLL, _PATIENCE = 0.1, 10.0
_PORTAL, _DESKTOP = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
_REQUEST = "org.freedesktop.portal.Request"

# Both scripts are constant. The request reaches them as JSON in the environment, so no name can become code.
_MACOS = """
ObjC.import("stdlib");
const request = JSON.parse($.getenv("CLUTTERPY_REQUEST")), app = Application.currentApplication();
app.includeStandardAdditions = true;
app.activate();
const options = {withPrompt: request.title, defaultLocation: Path(request.folder)};
let chosen = [];
try {
  if (request.mode == "save") chosen = app.chooseFileName({...options, defaultName: request.name});
  else if (request.mode == "folder") chosen = app.chooseFolder(options);
  else {
    if (request.suffixes.length) options.ofType = request.suffixes;
    chosen = app.chooseFile({...options, multipleSelectionsAllowed: request.multiple});
  }
} catch (error) {
  if (error.errorNumber != -128) throw error;
}
JSON.stringify([].concat(chosen).map(String));
"""
_WINDOWS = """
$ErrorActionPreference = 'Stop'
Add-Type -AssemblyName System.Windows.Forms
[System.Windows.Forms.Application]::EnableVisualStyles()
$request = $env:CLUTTERPY_REQUEST | ConvertFrom-Json
if ($request.mode -eq 'folder') {
  $dialog = New-Object System.Windows.Forms.FolderBrowserDialog
  $dialog.Description = $request.title; $dialog.SelectedPath = $request.folder
} else {
  if ($request.mode -eq 'save') { $dialog = New-Object System.Windows.Forms.SaveFileDialog }
  else { $dialog = New-Object System.Windows.Forms.OpenFileDialog; $dialog.Multiselect = $request.multiple }
  $dialog.Title = $request.title; $dialog.InitialDirectory = $request.folder
  $dialog.FileName = $request.name; $dialog.Filter = $request.filter
}
$chosen = @()
if ($dialog.ShowDialog((New-Object System.Windows.Forms.Form -Property @{TopMost = $true})) -eq 'OK') {
  if ($request.mode -eq 'folder') { $chosen = @($dialog.SelectedPath) } else { $chosen = @($dialog.FileNames) }
}
$bytes = [System.Text.Encoding]::UTF8.GetBytes((ConvertTo-Json -InputObject $chosen))
[System.Console]::OpenStandardOutput().Write($bytes, 0, $bytes.Length)
"""


def choose(request: Request, stop: Event) -> list[Path]:
    system: str = sys.platform
    if system == "darwin":
        return _ask_script(["osascript", "-l", "JavaScript", "-e", _MACOS], request, stop)
    if system == "win32":
        return _ask_script(["powershell", "-NoProfile", "-NonInteractive", "-STA", "-Command", _WINDOWS], request, stop)
    return _ask_portal(request, stop)


def _ask_script(command: list[str], request: Request, stop: Event) -> list[Path]:
    patterns = [each for group in request.filters.values() for each in group]
    are_suffixes = all(each.startswith("*.") and each[2:].isalnum() for each in patterns)
    told = request._asdict() | {
        "folder": str(request.folder),
        "suffixes": [each[2:] for each in patterns] if are_suffixes else [],
        "filter": "|".join(f"{name.replace('|', ' ')}|{';'.join(group)}" for name, group in request.filters.items()),
    }
    with subprocess.Popen(
        command,
        env={**os.environ, "CLUTTERPY_REQUEST": json.dumps(told)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as process:
        while not stop.is_set():
            with suppress(subprocess.TimeoutExpired):
                output = process.communicate(timeout=_POLL)[0]
                try:
                    return [*map(Path, json.loads(output))]
                except (TypeError, ValueError):
                    raise OSError(f"{command[0]} showed no dialog") from None
        process.kill()
    return []


def _portal_options(request: Request, token: str) -> dict[str, tuple[str, Any]]:
    def either_case(pattern: str) -> str:
        return (
            pattern if "[" in pattern else "".join(f"[{c.lower()}{c.upper()}]" if c.isalpha() else c for c in pattern)
        )

    options: dict[str, tuple[str, Any]] = {"handle_token": ("s", token)}
    options["current_folder"] = "ay", os.fsencode(request.folder) + b"\0"
    if request.mode is FileMode.SAVE:
        options["current_name"] = "s", request.name
    else:
        options |= {"multiple": ("b", request.multiple), "directory": ("b", request.mode is FileMode.FOLDER)}
    if request.filters:
        kinds = [(name, [(0, either_case(each)) for each in group]) for name, group in request.filters.items()]
        options["filters"] = "a(sa(us))", kinds
    return options


def _ask_portal(request: Request, stop: Event) -> list[Path]:
    from jeepney import DBusAddress, DBusErrorResponse, MatchRule, message_bus, new_method_call
    from jeepney.io.blocking import open_dbus_connection
    from jeepney.wrappers import unwrap_msg

    chooser = DBusAddress(_DESKTOP, _PORTAL, "org.freedesktop.portal.FileChooser")
    method = "SaveFile" if request.mode is FileMode.SAVE else "OpenFile"
    options = _portal_options(request, f"clutterpy{token_hex(8)}")
    parent = f"x11:{request.window:x}" if request.window else ""
    answers = MatchRule(type="signal", interface=_REQUEST, member="Response")
    ends = MatchRule(type="signal", interface="org.freedesktop.DBus", member="NameOwnerChanged")
    ends.add_arg_condition(0, _PORTAL)
    ends.add_arg_condition(2, "")
    try:
        # It listens before it asks, since the answer may come before the reply that names its handle.
        with open_dbus_connection() as bus, bus.filter(answers, bufsize=16) as heard, bus.filter(ends, queue=heard):

            def call(message: Any) -> Any:
                return unwrap_msg(bus.send_and_get_reply(message, timeout=_PATIENCE))

            for rule in (answers, ends):
                call(message_bus.AddMatch(rule))
            (handle,) = call(new_method_call(chooser, method, "ssa{sv}", (parent, request.title, options)))
            while not stop.is_set():
                with suppress(TimeoutError):
                    message = bus.recv_until_filtered(heard, timeout=_POLL)
                    if ends.matches(message):
                        raise OSError("the desktop portal has quit")
                    if MatchRule(path=handle).matches(message):
                        code, results = message.body
                        # Some desktops answer 2, "ended in another way", when the dialog's window is closed.
                        uris = results.get("uris", ("as", []))[1] if code == 0 else []
                        return [Path(os.fsdecode(unquote_to_bytes(urlsplit(each).path))) for each in uris]
            bus.send(new_method_call(DBusAddress(handle, _PORTAL, _REQUEST), "Close"))
    except (DBusErrorResponse, KeyError, RuntimeError, ValueError) as error:  # no portal, or no session bus
        raise OSError(f"there is no desktop portal: {error}") from error
    return []
