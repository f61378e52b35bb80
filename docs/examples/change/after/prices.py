from offers import discount_rate


def total(prices, code=None):
    """In euros, after any discount."""
    subtotal = sum(prices)
    return round(subtotal * (1 - discount_rate(code, subtotal)), 2)
