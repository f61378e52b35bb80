from dataclasses import dataclass


@dataclass
class Customer:
    name: str
    city: str

    @property
    def greeting(self):
        return f"Dear {self.name}"


def receipt(cart, customer):
    rows = [f"{line.quantity} x {line.name}" for line in cart.lines]
    return "\n".join([customer.greeting, *rows, f"{cart.total() / 100:.2f} {cart.currency}"])
