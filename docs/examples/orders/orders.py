def total(order):
    return sum(line["count"] * float(line["price"]) for line in order["lines"])
