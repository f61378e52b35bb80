class Stock:
    def __init__(self):
        self.counts, self.total = {}, 0

    def add(self, item, count):
        self.counts[item] = self.counts.get(item, 0) + count
        self.total += count

    def discard(self, item):
        del self.counts[item]

    def drop_empty(self):
        for item in self.counts:
            if not self.counts[item]:
                del self.counts[item]
