"""One kind of goods."""

import json


class Shelf:
    def __init__(self, count, minimum, capacity):
        self.count, self.minimum, self.capacity = count, minimum, capacity

    def take(self, count):
        self.count -= count

    def order(self):
        """How many to order."""
        if self.count < self.minimum:
            return self.room()
        return 0

    def room(self):
        return self.capacity - self.count

    def to_json(self):
        return json.dumps(vars(self))
