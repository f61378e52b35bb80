class Book:
    def __init__(self):
        self.marks = {}

    def add(self, pupil, mark):
        self.marks.setdefault(pupil, []).append(mark)

    def average(self, pupil):
        marks = self.marks[pupil]
        return sum(marks) // len(marks)

    def load(self, text):
        for line in text.splitlines():
            pupil, mark = line.split(" ")
            self.add(pupil, int(mark))


def letter(mark):
    return next(name for name, least in zip("ABCF", (90, 76, 60, 0)) if mark >= least)
