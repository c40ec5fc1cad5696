import os
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest

from tests.history.stock import NEW, START, save, swapped

HOSTILE = "<img src=x onerror=alert(1)></pre><script>document.title='run'</script>\u202e"
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)

# Opens the page in a frame, as it is, and reports what the browser made of it.
PROBE = """<!doctype html><iframe src="log.html" width="420" onload="
const page = this.contentDocument, links = [...page.querySelectorAll('a, summary')];
const reached = links.filter(link => (link.focus(), page.activeElement === link)).length;
document.body.textContent = [
  'active=' + page.querySelectorAll('script, img').length,
  'unreachable=' + (links.length - reached),
  'overflow=' + (page.documentElement.scrollWidth > page.documentElement.clientWidth),
  'text=' + page.querySelector('.before').textContent.includes('<script>'),
  'background=' + getComputedStyle(page.body).backgroundColor.match(/\\d+/)[0],
].join(' ')"></iframe>"""


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


@pytest.fixture
def page(repo, tmp_path):
    rows, path = [f"{HOSTILE},deck,2025-01-01,1.25", *START], "a&b'c.csv"
    save(repo, "Start", rows, path)
    save(repo, f"Add the lantern row\n\n{HOSTILE[:28]}", [*swapped(START, "88.75", "88.57"), NEW[0]], path)
    assert repo.delegit("log", "--html", tmp_path / "log.html").code == 1
    return tmp_path / "log.html"


def test_the_page_is_self_contained_and_content_stays_text(page):
    text = page.read_text(encoding="utf-8")
    tags = Tags(text).found
    assert {"svg", "polyline", "table", "mark"} <= {tag for tag, _ in tags}
    assert not {"script", "img"} & {tag for tag, _ in tags}
    targets = {f"#{attrs['id']}" for _, attrs in tags if "id" in attrs}
    assert {attrs["href"] for tag, attrs in tags if tag == "a"} <= targets
    assert "98% floor" in text and "<mark>88.57</mark>" in text and "\u202e" not in text


def test_an_empty_range_gives_a_page(repo, good, tmp_path):
    assert repo.delegit("log", "HEAD..", "--html", tmp_path / "log.html").code == 0
    assert "No commit has a finding" in (tmp_path / "log.html").read_text(encoding="utf-8")


@pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium")
@pytest.mark.parametrize("dark", [False, True])
def test_in_a_browser(page, tmp_path, dark):
    (tmp_path / "probe.html").write_text(PROBE)
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking"]
    flags += ["disable-component-update", "disable-sync", "allow-file-access-from-files", "dump-dom"]
    flags += [f"user-data-dir={tmp_path / 'profile'}", f"blink-settings=preferredColorScheme={int(not dark)}"]
    flags += ["no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [CHROMIUM, *(f"--{flag}" for flag in flags), (tmp_path / "probe.html").as_uri()]
    seen = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    assert "active=0 unreachable=0 overflow=false text=true" in seen
    assert (int(re.search(r"background=(\d+)", seen)[1]) < 128) == dark
