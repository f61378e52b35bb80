import json

import jsonschema
import pytest

from scripts.generate_reference import ROOT, pages
from tests.projects import NOISY_TEST


@pytest.mark.parametrize(("name", "text"), pages().items(), ids=pages())
def test_the_reference_is_fresh(name, text):
    assert (ROOT / name).read_text("utf-8") == text, "Run: python -m scripts.generate_reference"


def test_a_real_report_meets_the_schema_and_a_wrong_one_does_not(project):
    report = project.regress({"test_calc.py": NOISY_TEST}).minimize("test_calc.py").report
    schema = json.loads((ROOT / "docs/report.schema.json").read_text())
    jsonschema.validate(report | {"from_a_later_release": 1}, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(report | {"candidates": "many"}, schema)
