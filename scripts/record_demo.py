"""Records docs/images/demo.gif: a real run on docs/examples/cart, at its real speed.

Run from the repository's root, after scripts/setup-editors: python -m scripts.record_demo
"""

import base64
import io
import itertools
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from tests.editor.harness import package, vscode
from tests.editor.shop import commit_all, line_of
from tests.editor.tools import ROOT, SERVER, until
from tests.editor.window import REDUCED

SETTINGS = {
    "breadcrumbs.enabled": False,
    "editor.cursorBlinking": "solid",
    "editor.occurrencesHighlight": "off",
    "paredown.python": sys.executable,
    "paredown.serverPath": str(SERVER),
    "window.commandCenter": False,
    "window.title": "${activeEditorShort}",
    "workbench.activityBar.location": "hidden",
    "workbench.colorTheme": "Default Dark Modern",
}
SHORTEST_FRAME = 0.1


def commit_without_the_bug(project):
    """So that the example's bug is a change made since the last commit."""
    code = project / "shop/cart.py"
    with_bug = code.read_text()
    code.write_text(with_bug.replace("        self.clear()\n", "", 1))
    commit_all(project)
    code.write_text(with_bug)


def warm_up(window, text):
    """A window is slow to draw its first diff. A passing test opens one and leaves no result."""
    window.go_to(line_of("def test_an_empty", text))
    window.palette("paredown: Minimize failing test")
    window.message("no failure")
    window.palette("Notifications: Clear All Notifications")


def perform(window):
    pause = window.page.wait_for_timeout
    pause(1200)
    window.right_click(window.cursor(), "Minimize failing test", linger=1200)
    window.message("test_checkout: ")
    pause(2000)
    window.hover("use_coupon", REDUCED)
    pause(2500)


def film(window):
    """Each picture that the browser paints during the performance, with its time."""
    frames, camera = [], window.page.context.new_cdp_session(window.page)

    def keep(frame):
        frames.append((frame["metadata"]["timestamp"], frame["data"]))
        camera.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

    camera.on("Page.screencastFrame", keep)
    camera.send("Page.startScreencast", {"format": "png"})
    perform(window)
    camera.send("Page.stopScreencast")
    return frames


def save(frames, path):
    latest = {int(time / SHORTEST_FRAME): data for time, data in sorted(frames)}
    pictures = [
        Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB") for data in latest.values()
    ]
    lengths = [(b - a) * SHORTEST_FRAME * 1000 for a, b in itertools.pairwise(latest)]
    samples, (width, height) = pictures[::6], pictures[0].size
    strip = Image.new("RGB", (width, height * len(samples)))
    for number, sample in enumerate(samples):
        strip.paste(sample, (0, height * number))
    palette = strip.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    first.save(
        path, save_all=True, append_images=rest, duration=[*lengths, 3500], loop=0, optimize=True
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        project = Path(shutil.copytree(ROOT / "docs/examples/cart", Path(folder, "cart")))
        file = project / "tests/test_cart.py"
        commit_without_the_bug(project)
        subprocess.run([sys.executable, "-m", "pytest"], cwd=project, capture_output=True)
        with vscode(package(), project, settings=SETTINGS, size=(1280, 720)) as window:
            window.open(file)
            window.palette("View: Toggle Primary Side Bar Visibility")
            warm_up(window, file.read_text())
            window.go_to(line_of("cart.lines[0]", file.read_text()))
            until(window.lenses)
            frames = film(window)
    save(frames, ROOT / "docs/images/demo.gif")


if __name__ == "__main__":
    main()
