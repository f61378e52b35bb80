"""Uses a VS Code window as a person would: by keys, clicks and what is on the screen."""

import json
import os
import re

from playwright.sync_api import TimeoutError as NotInTime

from tests.editor.tools import ROOT, until

SOURCE = ".editor-instance > .monaco-editor"
REDUCED = ".editor-instance .monaco-diff-editor .editor.modified"
ORIGINAL = ".editor-instance .monaco-diff-editor .editor.original"
LENS = ".codelens-decoration[monaco-visible-content-widget]"
ROW = ".part.sidebar .customview-tree .monaco-list-row"
MESSAGE = ".notification-toast .notification-list-item-message"

# Each reading is one call, since the screen is redrawn between calls while a job runs.
_LINES = """editor => [...document.querySelectorAll(
        editor + ' .lines-content > .view-lines > .view-line')]
    .map(line => ({
        top: line.getBoundingClientRect().top,
        text: line.textContent.replaceAll('\\u00a0', ' '),
        dimmed: [...line.querySelectorAll('span > span')]
            .filter(span => span.textContent.trim())
            .every(span => getComputedStyle(span).opacity < 0.5),
    }))
    .sort((a, b) => a.top - b.top)"""
_LENSES = f"""([editor, lens]) => {{
    const lines = ({_LINES})(editor);
    return [...document.querySelectorAll(editor + ' ' + lens)].map(row => [
        lines.find(line => line.top > row.getBoundingClientRect().top)?.text.trim() ?? '',
        row.textContent.replaceAll('\\u00a0', ' ').split('|').map(title => title.trim()),
    ]);
}}"""
_HIDDEN = """lens => [...document.querySelectorAll(lens + ' > *')]
    .filter(each => each.getBoundingClientRect().right
        > each.closest('.monaco-editor').getBoundingClientRect().right)
    .map(each => each.textContent)"""


def change_settings(profile, settings):
    """None removes one. code-server reads some settings from one file and some from the other."""
    for file in (profile / "data" / scope / "settings.json" for scope in ("User", "Machine")):
        merged = (json.loads(file.read_text()) if file.exists() else {}) | settings
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps({k: v for k, v in merged.items() if v is not None}))


class Window:
    def __init__(self, page, profile):
        self.page = page
        self.profile = profile
        self.keys = page.keyboard

    def set(self, settings):
        change_settings(self.profile, settings)

    def palette(self, title):
        self._pick(f">{title}", title)

    def commands_like(self, title):
        self.keys.press("F1")
        self.page.locator(".quick-input-box input").fill(f">{title}")
        self.page.wait_for_selector(".quick-input-list :is(:text('similar commands'), .highlight)")
        titles = self.page.locator(".quick-input-list .label-name").all_inner_texts()
        self.keys.press("Escape")
        return titles

    def open(self, path):
        self._pick(str(path), path.name)
        self.page.wait_for_selector(
            f'{SOURCE}.focused[data-uri$="/{path.parents[1].name}/{path.parent.name}/{path.name}"]'
        )

    def go_to(self, line):
        """Put the cursor at the end of a line of the user's file, counted from 0."""
        self.focus(SOURCE)
        self.keys.press("Control+g")
        self.page.locator(".quick-input-box input").fill(f":{line + 1}:999")
        self.page.wait_for_selector(f".quick-input-list :text('line {line + 1}')")
        self.keys.press("Enter")

    def focus(self, editor):
        self.page.locator(f"{editor} .native-edit-context").first.focus()

    def right_click(self, target, item, linger=0):
        """Open the context menu of a locator, and choose an item."""
        box = target.bounding_box()
        self.page.mouse.click(
            box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, button="right"
        )
        self._click_in_menu(self.page.locator(".monaco-menu .action-label", has_text=item), linger)

    def cursor(self):
        return self.page.locator(f"{SOURCE} .cursor").first

    def light_bulb(self, title):
        """Choose a code action at the cursor. Returns all that were offered."""
        self.page.wait_for_selector(
            f"{SOURCE} :is(.lightBulbWidget, [class*=codicon-gutter-lightbulb])"
        )
        self.keys.press("Control+.")
        rows = self.page.locator(".action-widget .monaco-list-row.action .title")
        offered = until(rows.all_inner_texts)
        self._click_in_menu(rows.nth(offered.index(title)))
        return offered

    def lines(self, editor):
        """Those on the screen."""
        return [line["text"] for line in self.page.evaluate(_LINES, editor)]

    def dimmed(self, editor=SOURCE):
        lines = self.page.evaluate(_LINES, editor)
        return [line["text"].strip() for line in lines if line["dimmed"] and line["text"].strip()]

    def text(self, editor=SOURCE):
        return "\n".join(self.lines(editor))

    def whole_text(self):
        """Of the user's file, on the screen or not."""
        self.focus(SOURCE)
        self.keys.press("Control+a")
        self.keys.press("Control+c")
        self.keys.press("Control+u")  # put the cursor back
        return self.clipboard()

    def hover(self, words, editor):
        """Rest the mouse on the words, and return what comes up."""
        popup = self.page.locator(f"{editor} .monaco-hover:visible")

        def point():
            self.page.mouse.move(0, 0)
            self.page.locator(f"{editor} .view-line span span", has_text=words).last.hover()
            self.page.wait_for_timeout(1000)

        def read():
            return "".join(popup.all_inner_texts()).replace("Loading...", "").replace("\xa0", " ")

        return until(read, meanwhile=point)

    def lenses(self, editor=SOURCE):
        """The titles in each row of lenses, by the line below the row."""
        return dict(self.page.evaluate(_LENSES, [editor, LENS]))

    def click_lens(self, title, editor=SOURCE):
        lens = self.page.locator(
            f"{editor} {LENS} > a", has_text=re.compile(title.replace(" ", r"\s"))
        )
        lens.first.click()

    def hidden_lenses(self):
        """Those that end beyond the edge of their editor."""
        return self.page.evaluate(_HIDDEN, LENS)

    def choices(self):
        rows = self.page.locator(".quick-input-widget:visible .quick-input-list .label-name")
        return rows.all_inner_texts()

    def choose(self, label):
        until(self.choices, lambda labels: label in labels)
        self.page.locator(".quick-input-list .label-name").get_by_text(label, exact=True).click()

    def rows(self):
        """Those of the paredown view, each with its description."""
        return [
            text.replace("\n", " ").strip() for text in self.page.locator(ROW).all_inner_texts()
        ]

    def click_row(self, words):
        self.page.locator(ROW, has_text=words).first.click()

    def has_the_keys(self):
        """The name of the file into which keystrokes go."""
        uri = self.page.evaluate("document.activeElement.closest('[data-uri]')?.dataset.uri")
        return uri and uri.rpartition("/")[2]

    def reload(self):
        self.page.reload()
        self.page.wait_for_selector(".statusbar-item")

    def photograph(self, name):
        """For a person to look at, in dist/screenshots, if PAREDOWN_PHOTOGRAPHS is set."""
        for theme in ("Dark", "Light") if os.environ.get("PAREDOWN_PHOTOGRAPHS") else ():
            self.set({"workbench.colorTheme": f"{theme} Modern"})
            self.page.wait_for_selector(f".monaco-workbench.vs{'-dark' * (theme == 'Dark')}")
            self.page.wait_for_timeout(700)
            self.page.screenshot(path=ROOT / "dist/screenshots" / f"{name}-{theme.lower()}.png")

    def messages(self):
        return self.page.locator(MESSAGE).all_inner_texts()

    def message(self, words):
        """Wait for a message with these words, and return all of it."""
        seen = until(self.messages, lambda messages: any(words in each for each in messages))
        return next(each for each in seen if words in each)

    def click_button(self, title):
        self.page.locator(".notification-toast .monaco-button").get_by_text(
            title, exact=True
        ).first.click()

    def tabs(self):
        return self.page.locator(".tabs-container .tab .label-name").all_inner_texts()

    def active_tab(self):
        """The one that Ctrl+S saves, which need not be where the keys go."""
        return self.page.inner_text(".editor-group-container.active .tab.active .label-name")

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def tidy(self):
        """Close everything, for the next test."""
        self.keys.press("Escape")
        if self.page.locator(".tab.dirty").count():
            self.palette("File: Save All Files")
            until(lambda: not self.page.locator(".tab.dirty").count())
        self.palette("View: Close All Editor Groups")
        self.palette("Notifications: Clear All Notifications")

    def _pick(self, typed, label):
        rows = self.page.locator(".quick-input-list .label-name")
        row = rows.filter(has_text=re.compile(f"^{re.escape(label)}$")).first

        def attempt():  # the list is not refreshed when a command becomes available
            self.keys.press("Escape")
            self.keys.press("F1")
            try:
                self.page.locator(".quick-input-box input").fill(typed, timeout=3000)
                row.click(timeout=3000)
            except NotInTime:
                return False
            return True

        until(attempt)

    def _click_in_menu(self, item, linger=0):
        # A menu ignores the mouse until it has moved, and for a moment after it opens.
        item.wait_for()
        self.page.wait_for_timeout(300)
        box = item.bounding_box()
        self.page.mouse.move(box["x"] + 10, box["y"] + box["height"] / 2, steps=3)
        self.page.wait_for_timeout(linger)
        self.page.mouse.down()
        self.page.mouse.up()
