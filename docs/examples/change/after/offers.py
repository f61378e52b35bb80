RATES = {"TEA10": 0.1}
LEAST_ORDER = 50


def discount_rate(code, amount):
    if amount <= LEAST_ORDER:
        return 0
    return RATES.get(code, 0)
