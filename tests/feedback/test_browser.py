import shutil
import socket
import subprocess
import time
import urllib.error
import urllib.request

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright
from support import LINDA, ROOT, SENTENCE, SHADOWER, lines, say

from espnet_shadower.data.audio import write_audio

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@pytest.fixture
def browser(tmp_path):
    """Its microphone says SENTENCE."""
    write_audio(tmp_path / "voice.wav", np.pad(say(SENTENCE, LINDA), 12000))
    microphone = [
        "--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={tmp_path / 'voice.wav'}",
    ]  # fmt: skip
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET + microphone
        )


@pytest.fixture
def server():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    process = subprocess.Popen([SHADOWER, "serve", "--port", str(port)], cwd=ROOT)
    listening = []
    while not listening:
        assert process.poll() is None
        time.sleep(0.5)
        listening = [
            c.laddr for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"
        ]
    yield listening
    process.terminate()
    process.wait(30)


def test_a_click_plays_the_word_in_either_voice(browser, command, tmp_path):
    command("feedback", tmp_path / "voice.wav", "--script", SENTENCE, "--out", tmp_path / "out")
    page = browser.new_context(offline=True).new_page()
    page.goto((tmp_path / "out/index.html").as_uri())
    word = page.get_by_role("button", name="river")
    for voice in ("learner", "shadower"):
        page.get_by_role("radio", name=voice).check()
        word.click()
        audio = f"document.querySelector('[data-voice={voice}]')"
        page.wait_for_function(f"{audio}.played.length && {audio}.paused")
        start, end = map(float, word.get_attribute(f"data-{voice}").split())
        assert page.evaluate(f"{audio}.played.start(0)") == pytest.approx(start, abs=0.05)
        assert page.evaluate(f"{audio}.played.end(0)") > end
    assert (
        float(word.get_attribute("data-learner").split()[0])
        == lines(tmp_path / "out/words.jsonl")[0]["words"][6]["start"]
    )


def test_practising_with_a_microphone_and_an_upload(browser, server, tmp_path):
    ((host, port),) = server
    assert host == "127.0.0.1"
    address, elsewhere = f"http://{host}:{port}", []
    page, stranger = (browser.new_context(permissions=["microphone"]).new_page() for _ in range(2))
    for tab in (page, stranger):
        tab.route(lambda url: url.startswith("http") and not url.startswith(address),
                  lambda route: (elsewhere.append(route.request.url), route.abort()))  # fmt: skip
        tab.set_default_timeout(120_000)
    page.goto(address)
    page.get_by_label("Or type your own").fill(SENTENCE)
    page.get_by_role("button", name="Record", exact=True).click()
    page.get_by_role("button", name="Stop", exact=True).wait_for()
    page.wait_for_timeout(6000)
    page.get_by_role("button", name="Stop", exact=True).click()
    page.get_by_role("button", name="Listen").click()
    expect(page.get_by_role("button", name="river, clear")).to_be_visible(timeout=120_000)

    expect(page.get_by_role("button", name="Listen")).to_be_disabled(timeout=120_000)
    page.get_by_role("button", name="Upload file").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "voice.wav")
    page.get_by_role("button", name="Listen").click()
    expect(page.locator(".card h3")).to_contain_text(["Try 2", "Try 1"], timeout=120_000)

    stranger.goto(address)
    expect(stranger.get_by_role("button", name="Listen")).to_be_disabled(timeout=120_000)
    assert stranger.locator(".card").count() == 0
    assert elsewhere == []
    for path in (ROOT / "setup.py", tmp_path / "voice.wav"):
        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.urlopen(f"{address}/gradio_api/file={path}")
    body = b'--b\r\nContent-Disposition: form-data; name="files"; filename="a.wav"\r\n\r\n'
    upload = urllib.request.Request(
        f"{address}/gradio_api/upload", body + bytes(27_000_000) + b"\r\n--b--\r\n",
        {"Content-Type": "multipart/form-data; boundary=b"},
    )  # fmt: skip
    with pytest.raises(OSError, match="413|reset|Broken pipe"):
        urllib.request.urlopen(upload)
