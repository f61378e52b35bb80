exports.Tickets = class Tickets {
  #next = 1;
  #holders = new Map();

  issue(name) {
    this.#holders.set(this.#next, name);
    return this.#next++;
  }

  cancel(number) {
    this.#holders.delete(number);
    this.#next--;
  }

  holder(number) {
    return this.#holders.get(number).trim();
  }
};

exports.price = (age) => (age < 12 || age > 65 ? 5 : 10);
