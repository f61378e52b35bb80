"""Files of records, which are reduced by record and then by column. No value is altered."""

from collections.abc import Iterator

from paredown.analysis.subject import Subject
from paredown.passes.rows import delimited, json_lines
from paredown.syntax.edit import Batch


def batches(subject: Subject) -> Iterator[Batch]:
    if separator := subject.file.language.separator:
        return delimited.batches(subject, separator)
    return json_lines.batches(subject)
