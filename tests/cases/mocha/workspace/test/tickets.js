const { Tickets, price } = require("../tickets");

describe("tickets", function () {
  let tickets;

  beforeEach(function () {
    tickets = new Tickets();
  });

  it("start at one", function () {
    assert.equal(tickets.issue("Ada"), 1);
  });

  context("once cancelled", function () {
    it("are not issued again", function (done) {
      const first = tickets.issue("Ada");
      assert.equal(tickets.holder(first), "Ada");
      tickets.cancel(first);
      setImmediate(function () {
        assert.equal(tickets.issue("Grace"), 2);
        done();
      });
    });
  });

  context("that are unknown", function () {
    let holder;

    beforeEach(function () {
      tickets.issue("Edsger");
      holder = tickets.holder(7);
    });

    it("have no holder", function () {
      assert.equal(holder, undefined);
    });
  });
});

describe("price", function () {
  for (const [age, euros] of [
    [11, 5],
    [12, 10],
    [65, 5],
    [80, 5],
  ]) {
    it(`at ${age} is ${euros}`, function () {
      assert.ok(price(age) > 0);
      assert.equal(price(age), euros);
    });
  }
});
