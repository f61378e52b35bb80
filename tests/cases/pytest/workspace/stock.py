class Stock:
    def __init__(self):
        self.counts = {}
        self.total = 0

    def add(self, name, count):
        self.counts[name] = self.counts.get(name, 0) + count
        self.total += count

    def take(self, name, count):
        self.counts[name] -= count
        if not self.counts[name]:
            del self.counts[name]
        else:
            self.total -= count

    def share(self, name):
        return self.counts.get(name, 0) / self.total


def boxes(count, size):
    return count // size + 1


def logged(action, log):
    try:
        return action()
    finally:
        log.append("done")
