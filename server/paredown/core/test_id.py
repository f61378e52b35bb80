"""The name of a test, a group of tests or a test file."""

from dataclasses import dataclass

_SEPARATOR = "::"


@dataclass(frozen=True)
class TestId:
    """People, reports and pytest spell it `FILE::GROUP::NAME[CASE]`."""

    __test__ = False  # pytest would collect it from every test that imports it

    file: str
    """From the project root."""
    name: str = ""
    """With its groups and its case. Empty for the whole file."""

    @classmethod
    def parse(cls, text: str) -> "TestId":
        file, _, name = text.partition(_SEPARATOR)
        return cls(file, name)

    @classmethod
    def of(cls, file: str, *parts: str) -> "TestId":
        return cls(file, _SEPARATOR.join(parts))

    def __str__(self) -> str:
        return f"{self.file}{_SEPARATOR}{self.name}" if self.name else self.file

    @property
    def parts(self) -> tuple[str, ...]:
        """The names of its groups, and then its own."""
        return tuple(self.name.split(_SEPARATOR))

    @property
    def without_case(self) -> "TestId":
        """For runners that put a case in brackets. A free title may have brackets of its own."""
        return TestId(self.file, self.name.partition("[")[0])

    def is_within(self, other: "TestId") -> bool:
        """Whether `other` is this test, a group that it is in, or its file."""
        is_inside = not other.name or self.parts[: len(other.parts)] == other.parts
        return self.file == other.file and is_inside
