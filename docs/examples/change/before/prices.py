from discounts import rate_for


def total(prices, code=None):
    amount = sum(prices)
    return round(amount * (1 - rate_for(code, amount)), 2)
