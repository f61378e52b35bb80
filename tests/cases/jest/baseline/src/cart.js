class Cart {
  constructor() {
    this.lines = new Map();
  }

  add(name, cents, count = 1) {
    const line = this.lines.get(name) ?? { cents, count: 0 };
    this.lines.set(name, { cents, count: line.count + count });
  }

  remove(name) {
    this.lines.delete(name);
  }

  total() {
    return [...this.lines.values()].reduce((sum, line) => sum + line.cents * line.count, 0);
  }

  dearest() {
    const lines = [...this.lines].sort(([, a], [, b]) => b.cents - a.cents);
    return lines[0]?.[0];
  }
}

function price(cents) {
  return `$${Math.floor(cents / 100)}.${String(cents % 100).padStart(2, "0")}`;
}

module.exports = { Cart, price };
