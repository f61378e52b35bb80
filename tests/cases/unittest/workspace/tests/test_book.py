import json
import unittest

from grades.book import Book, letter


class AverageTest(unittest.TestCase):
    def setUp(self):
        self.book = Book()
        self.term = json.loads('{"name": "spring"}')

    def test_one_mark(self):
        self.book.add("Ada", 80)
        self.assertEqual(self.book.average("Ada"), 80)

    def test_two_marks(self):
        self.assertEqual(self.term["name"], "spring")
        self.book.add("Ada", 80)
        self.assertIn("Ada", self.book.marks)
        self.book.add("Ada", 85)
        self.assertEqual(self.book.average("Ada"), 82.5)


class LoadedTest(unittest.TestCase):
    def setUp(self):
        self.book = Book()
        self.book.load("Ada 80\nBo 70")
        self.book.load("Mary Ann 95")

    def test_everyone_is_there(self):
        self.assertEqual(letter(95), "A")
        self.assertEqual(len(self.book.marks), 3)


class LetterTest(unittest.TestCase):
    def test_letters(self):
        for mark, expected in [(100, "A"), (89, "B"), (75, "B"), (12, "F")]:
            with self.subTest(mark=mark):
                self.assertIsInstance(letter(mark), str)
                self.assertEqual(letter(mark), expected)
