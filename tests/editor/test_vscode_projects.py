"""Go and Vitest in the window; and the view, with jobs that have no diff."""

import subprocess

from tests.editor.shop import line_of
from tests.editor.tools import until
from tests.editor.window import REDUCED, SOURCE
from tests.toolchains import need, need_file

GO = "package cart\n\nfunc Total(price, quantity int) int {\n\treturn price * quantity\n}\n"
GO_TESTS = """\
package cart

import "testing"

func TestTotal(t *testing.T) {
	tests := []struct {
		name     string
		remark   string
		quantity int
		want     int
	}{
		{name: "one", quantity: 1, want: 2},
		{name: "ten", quantity: 10, want: 20},
		{name: "dozen", remark: "boxed", quantity: 12, want: 24},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Log(tt.remark)
			if got := Total(2, tt.quantity); got != tt.want {
				t.Errorf("got %d, want %d", got, tt.want)
			}
		})
	}
}
"""
SCRIPT = "export function total(price, quantity) {\n  return price * quantity;\n}\n"
VITEST = """\
import { expect, it } from "vitest";
import { total } from "./cart.js";

it.each([
  [1, 2],
  [10, 20],
  [12, 24],
])("prices %i pens", (quantity, expected) => {
  const unused = [1, 2, 3];
  expect(unused).toHaveLength(3);
  expect(total(2, quantity)).toBe(expected);
});
"""


def test_a_row_of_a_go_table_is_minimized_and_added(window, project):
    need("go")
    files = {"go.mod": "module cart\n\ngo 1.21\n", "cart.go": GO, "cart_test.go": GO_TESTS}
    root = project(files, ("cart.go", "* quantity", "* min(quantity, 9)"))
    window.open(root / "cart_test.go")
    window.go_to(line_of('"dozen"', GO_TESTS))
    window.right_click(window.cursor(), "Minimize failing test")
    window.message("TestTotal::dozen: 24 →")
    window.photograph("go")
    window.click_lens("Add to file", REDUCED)
    assert "${" not in window.message("Added TestTotal")
    added = window.whole_text()
    gofmt = subprocess.run([need("gofmt")], input=added, capture_output=True, text=True)
    assert gofmt.stdout == added and added.count('"dozen"') == 2 and added.count('"ten"') == 1


def test_a_vitest_row_is_picked_and_leads_to_its_change(window, project):
    files = {"package.json": '{"type": "module"}', "cart.js": SCRIPT, "cart.test.js": VITEST}
    root = project(files, ("cart.js", "* quantity", "* Math.min(quantity, 9)"))
    (root / "node_modules").symlink_to(need_file(".tools/javascript/node_modules").resolve())
    window.open(root / "cart.test.js")
    window.go_to(line_of("const unused", VITEST))
    window.palette("paredown: Minimize failing test")
    assert until(window.choices, lambda rows: "pens" in str(rows)) == [
        "prices 10 pens",
        "prices 12 pens",
    ]
    window.photograph("cases")
    window.choose("prices 12 pens")
    window.message("prices 12 pens: 12 →")
    window.page.wait_for_selector(f"{REDUCED} .view-line span.mtk1 ~ span:not(.mtk1)")

    window.palette("View: Close Editors in Other Groups")
    window.go_to(line_of("[12, 24]", VITEST))
    window.palette("paredown: Which change broke this?")
    window.message("prices 12 pens was broken by cart.js:2.")
    until(window.lenses, lambda rows: ["Broke prices 12 pens", "Show the patch"] in rows.values())
    assert (window.active_tab(), window.has_the_keys()) == ("cart.test.js",) * 2
    window.page.wait_for_selector(f"{SOURCE} .squiggly-warning")
    until(window.lenses, lambda rows: "Add to file" in str(rows))
    window.photograph("change")
    window.click_lens("Show the patch")
    report = window.page.frame_locator("iframe.webview.ready").frame_locator("#active-frame")
    assert "Math.min" in report.locator("pre", has_text="+++").inner_text()
    window.photograph("patch")


def test_the_view_has_a_triage_and_an_export_after_a_reload(window, open_shop):
    shop = open_shop()
    window.go_to(line_of("ring twice"))
    for name in "first", "second":
        window.palette("paredown: Export minimal project…")
        box = window.page.locator(".quick-input-box input")
        until(box.input_value, lambda path: path.endswith("-minimal"))
        box.fill(str(out := shop.root.parents[1] / f"{name}-export"))
        box.press("Enter")
        window.message(f"The project is in {out}")
        assert (out / "files/shop.py").exists()
    until(window.tabs, lambda tabs: sum("report.md" in tab for tab in tabs) == 1)
    window.photograph("export")

    window.tidy()
    window.open(shop.file)
    window.palette("View: Show Explorer")
    folder = window.page.locator(".explorer-folders-view .label-name", has_text=shop.root.name)
    window.right_click(folder.first, "Triage failing tests")
    until(window.rows, lambda rows: "3 tests: " in str(rows))
    window.photograph("triaging")
    window.message("1 cause for 3 tests.")

    window.reload()
    until(window.rows, lambda rows: "Project for test_bulk_order" in str(rows))
    window.click_row("3 tests: ")
    until(lambda: window.text(REDUCED), lambda text: "cart.total()" in text)
    until(window.lenses, lambda rows: "and 2 other tests" in str(rows))
    window.photograph("triage")
    window.palette("View: Show Explorer")
