const { expect, test } = require("@playwright/test");

test.describe("the basket", { tag: "@shop" }, () => {
  test.beforeEach(async ({ page }) => {
    await page.goto("/");
  });

  test("forgets what is undone", async ({ page }) => {
    await expect(page).toHaveTitle("Basket");
    await test.step("add one", async () => {
      await page.getByLabel("Item").fill("tea");
      await page.getByText("Add").click();
      await expect(page.getByRole("status")).toHaveText("1 item");
    });
    await page.getByText("Undo").click();
    await expect(page.getByRole("status")).toHaveText("0 items");
  });

  test("can be emptied", async ({ page }) => {
    await page.getByLabel("Item").fill("rice");
    await page.getByText("Empty").click();
    await expect(page.getByRole("status")).toHaveText("0 items");
  });

  for (const [kind, typed, shown] of [
    ["a word", "jam", "1 item"],
    ["spaces", "  ", "0 items"],
    ["nothing", "", "0 items"],
  ]) {
    test(`is given ${kind}`, async ({ page }) => {
      await page.getByLabel("Item").fill(typed);
      await page.getByText("Add").click();
      await expect(page.getByRole("status")).toHaveText(shown);
    });
  }
});
