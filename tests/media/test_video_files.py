"""What a video opens, and what it says of a file that it cannot play."""

import io
import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import av
import numpy as np
import pytest

import clutterpy as cp
from clutterpy.media import video_file
from tests.media.films import counting, film, flat, shown

WHOLE = counting(40)


@pytest.fixture
def server(monkeypatch):
    """Serves `files` on the loopback interface, and lists the paths that were `asked` for."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.asked.append(path := self.path.partition("?")[0])
            if path == "/silent":
                return is_over.wait(20)
            if path not in served.files:
                return self.send_error(404)
            data, start = served.files[path], int(self.headers.get("Range", "bytes=0-")[6:].partition("-")[0])
            self.send_response(206)
            self.send_header("Content-Range", f"bytes {start}-{len(data) - 1}/{len(data)}")
            self.send_header("Content-Length", str(len(data) - start))
            self.end_headers()
            self.wfile.write(data[start:])

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "*")
    is_over = threading.Event()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.url, served.asked = f"http://127.0.0.1:{served.server_port}", []
        served.files = {"/a.mp4": counting(), "/a.ts": counting(20, "mpegts")}
        (thread := threading.Thread(target=served.serve_forever, args=(0.01,))).start()
        yield served
        is_over.set()
        served.shutdown()
        thread.join()


def playlist(target):
    return f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{target}\n#EXT-X-ENDLIST\n".encode()


def test_a_url_is_opened_only_if_the_program_asks(server, stage):
    url = f"{server.url}/a.mp4"
    for source in (url, url.upper(), f"async:{url}", f"concat:{url}", f"cache:{url}"):
        with pytest.raises(cp.MediaError):
            cp.Video(source)
    with pytest.raises(cp.MediaError, match="needs allow_urls=True"):
        cp.Video().source = url
    with pytest.raises(cp.MediaError, match="must start with http"):
        cp.Video(url.replace("http", "tcp"), allow_urls=True)
    with pytest.raises(cp.MediaError, match="it is a URL"):
        cp.Lottie(url)
    assert server.asked == []
    stage.add_child(cp.Video(url, allow_urls=True, loop=True))
    assert [(stage.advance(1.5), shown(stage))[1] for _ in range(3)] == [15, 10, 5]
    assert {*server.asked} == {"/a.mp4"}


def test_a_playlist_opens_nothing(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.ts").write_bytes(server.files["/a.ts"])
    target = f"{server.url}/a.ts"
    lists = {
        "remote.m3u8": playlist(target),
        "local.m3u8": playlist("a.ts"),
        "local.mp4": b"ffconcat version 1.0\nfile a.ts\n",
        "remote.mp4": f"ffconcat version 1.0\nfile {target}\n".encode(),
    }
    for name, data in lists.items():
        (tmp_path / name).write_bytes(data)
        server.files[f"/{name}"] = data
        with open(name, "rb") as file:
            for source in (name, data, file, f"{server.url}/{name}"):
                with pytest.raises(cp.MediaError, match="playlist"):
                    cp.Video(source, allow_urls=True)
    assert server.asked == [f"/{name}" for name in lists]
    # These are playlists that FFmpeg, left to itself, does follow.
    for source in ("local.m3u8", "local.mp4", f"{server.url}/remote.m3u8"):
        with av.open(source) as container:
            assert next(container.decode()).width == 32
    assert "/a.ts" in server.asked


def test_a_server_that_fails_gives_an_error_without_secrets(server, monkeypatch):
    with pytest.raises(cp.MediaError, match="404") as caught:
        cp.Video(f"{server.url}/none?token=secret".replace("//", "//me:secret@"), allow_urls=True)
    assert "secret" not in str(caught.value)
    monkeypatch.setattr(video_file, "TIMEOUT", 0.1)
    with pytest.raises(cp.MediaError, match=r"did not answer in 0\.1 s"):
        cp.Video(f"{server.url}/silent", allow_urls=True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs colons in names")
def test_a_name_is_only_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("pipe:0", "10:30 é %d.txt"):
        (tmp_path / name).write_bytes(WHOLE)
        assert cp.Video(name).duration == 4


def only_sound():
    with av.open(file := io.BytesIO(), "w", "matroska") as output:
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 800), np.int16), "s16", "mono")
        frame.sample_rate = 8000
        output.mux(output.add_stream("pcm_s16le", 8000, layout="mono").encode(frame))
    return file.getvalue()


class Pipe(io.RawIOBase):
    pass


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("no such.mp4", "'no such.mp4': No such file"),
        (".", "it is a folder"),
        (Pipe(), "it cannot seek"),
        (b"", "no known video format"),
        (np.random.default_rng(1).bytes(20_000), "no known video format"),
        (counting()[:-200], "damaged|no picture"),
        (only_sound(), "holds no video"),
        (film([flat(16, size=(8194, 2))], "nut", "rawvideo"), "8194x2, and the limits are 8192 a side"),
        (b"YUV4MPEG2 W8000 H8000 F1:1\nFRAME\n", "8000x8000.*35,651,584 pixels"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused_and_changes_nothing(stage, source, message):
    stage.add_child(video := cp.Video(WHOLE))
    stage.advance(1)
    with pytest.raises(cp.MediaError, match=message):
        video.source = source
    stage.advance(0.1)
    assert video.source is WHOLE and shown(stage) == 11


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "a.mp4")
    with pytest.raises(cp.MediaError, match="not a plain file"):
        cp.Video(tmp_path / "a.mp4")


@pytest.mark.parametrize("source", [3, io.StringIO("a")])
def test_a_source_of_the_wrong_type(source):
    with pytest.raises(cp.InvalidValueError, match="a path, bytes or a binary file object"):
        cp.Video(source)


@pytest.mark.parametrize("damage", ["cut", "overwritten"])
def test_it_plays_up_to_the_damage_and_fails_there(stage, damage):
    data = counting(40, "matroska" if damage == "cut" else "mp4")
    with av.open(io.BytesIO(data)) as container:
        place = [each.pos for each in container.demux()][20]
    data = data[:place] if damage == "cut" else data[:place] + b"\xff" * 40 + data[place + 40 :]
    stage.add_child(video := cp.Video(data))
    errors, ends = [], []
    video.failed.connect(errors.append)
    video.ended.connect(lambda: ends.append(1))
    stage.advance(1.5)
    assert errors == [] and shown(stage) == 15
    for _ in range(30):
        stage.advance(0.1)
    assert errors == [video.error] and ("cut short" if damage == "cut" else "damaged near 2") in str(video.error)
    assert not video.playing and ends == stage.timers == [] and 16 <= shown(stage) < 20
    video.seek(0.5)
    assert video.error is None and shown(stage) == 5
    video.failed.disconnect(errors.append)
    with cp.collect_errors() as logged:
        video.seek(2.5)
    assert logged == [video.error]


def test_a_missing_extra_is_named(python, tmp_path):
    code = f"""
        import sys
        sys.modules["av"] = None
        import clutterpy as cp
        from clutterpy.testing import export_animation
        for attempt in (lambda: cp.Video(b""), lambda: export_animation(cp.Stage(), {str(tmp_path / "a.mp4")!r}, 1)):
            try:
                attempt()
            except cp.MediaError as error:
                print(error)
    """
    assert python(code).count("pip install 'clutterpy[video]'") == 2


def test_the_zeros_of_an_unfinished_download_are_not_all_searched(monkeypatch):
    class Counted(io.BytesIO):
        taken = 0

        def read(self, count):
            self.taken += count
            return super().read(count)

    monkeypatch.setattr("clutterpy.media.sources.MAX_ZEROS", 2**18)
    file = Counted(counting(20, "flv") + bytes(2**24))
    assert cp.Video(file).natural_size == (32, 16)
    assert file.taken < 2**22
    with pytest.raises(cp.MediaError, match="a long stretch holds no packets"):
        cp.Video(counting(20, "mpegts") + bytes(2**24))
