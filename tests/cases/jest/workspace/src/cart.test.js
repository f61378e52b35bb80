const os = require("node:os");
const { Cart, price } = require("./cart");

const FRUIT = { apple: 40, pear: 55, plum: 20 };

function filled() {
  const cart = new Cart();
  for (const [name, cents] of Object.entries(FRUIT)) cart.add(name, cents);
  return cart;
}

describe("a cart", () => {
  test("starts empty", () => {
    expect(new Cart().total()).toBe(0);
  });

  describe("with lines (1+)", () => {
    test("sums them", () => {
      expect(filled().total()).toBe(115);
    });

    test("counts what's added twice", () => {
      const cart = new Cart();
      const receipt = ["thank you", os.EOL].join("");
      cart.add("bread", 250);
      expect(cart.total()).toBe(250);
      cart.remove("bread");
      cart.add("apple", 40);
      cart.add("apple", 40);
      expect(receipt).toContain("thank");
      expect(cart.total()).toBe(80);
    });
  });

  test("has no dearest line once emptied", () => {
    const full = filled();
    expect(full.dearest()).toBe("pear");
    const cart = new Cart();
    expect(price(cart.total())).toBe("$0.00");
    expect(cart.dearest()).toBeUndefined();
  });
});

test.each([
  [0, "$0.00"],
  [1250, "$12.50"],
  [305, "$3.05"],
  [99, "$0.99"],
])("prints price %#", (cents, text) => {
  expect(typeof price(cents)).toBe("string");
  expect(price(cents)).toBe(text);
});
