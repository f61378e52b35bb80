import json
import os
import shutil
import time
from pathlib import Path

import pytest

from paredown.results.state import new_result_folder, results_home
from tests.faults.subjects import CHECK, COMMAND, FRUIT
from tests.projects import NOISY_TEST

FORMAT_1 = Path(__file__).parents[1] / "faults/format-1"


@pytest.fixture
def shop(project, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", project.env["XDG_STATE_HOME"])
    return project.write({"check.sh": CHECK, "fruit.txt": FRUIT})


def result_of(shop, kind, *arguments):
    return Path(json.loads(shop.run(kind, "--json", *arguments).output)["path"])


def aged(path, days):
    for each in (path, *path.rglob("*")):
        os.utime(each, (time.time() - days * 86400,) * 2)
    return path


def left_after_pruning(*folders):
    new_result_folder("next")
    return [folder.exists() for folder in folders]


def test_a_result_goes_when_nothing_in_it_has_changed_for_a_month(shop):
    old = result_of(shop, "file", "fruit.txt", *COMMAND)
    recent, edited = (shutil.copytree(old, old.with_name(name)) for name in ("recent", "edited"))
    chosen = result_of(shop, "file", "fruit.txt", "--out", old.with_name("chosen"), *COMMAND)
    for folder, days in ((old, 31), (recent, 29), (edited, 31), (chosen, 31)):
        aged(folder, days)
    aged(edited / "files/fruit.txt", 29)
    shop.write({"fruit.txt": "work has gone on"})
    assert left_after_pruning(old, recent, edited, chosen) == [False, True, True, True]


def test_the_newest_200_are_counted_by_their_last_change(shop):
    folders = [new_result_folder("job") for _ in range(202)]
    for number, folder in enumerate(folders):
        aged(folder, 2 + number / 100)
    aged(folders[-1] / ".prunable", 1.5)
    assert left_after_pruning(*folders) == [True] * 199 + [False, False, True]


@pytest.mark.parametrize(
    "arguments",
    [
        ("file", "fruit.txt", "--apply", "replace", *COMMAND),
        ("test", "test_calc.py::test_double", "--apply", "replace", "--max-candidates", "2"),
        ("project", "--max-candidates", "0", *COMMAND),
    ],
    ids=lambda arguments: arguments[0],
)
def test_the_old_text_of_a_replaced_file_and_an_export_stay(shop, arguments):
    result = aged(result_of(shop.regress({"test_calc.py": NOISY_TEST}), *arguments), 31)
    shutil.rmtree(shop.root)
    assert left_after_pruning(result) == [True]


def test_the_old_text_of_a_file_that_was_replaced_by_hand_stays(shop):
    result = aged(result_of(shop, "file", "fruit.txt", *COMMAND), 31)
    shutil.copy(result / "files/fruit.txt", shop.root)
    assert left_after_pruning(result) == [True]


@pytest.mark.parametrize(("today", "stays"), [(FRUIT, False), ("apple\n", True), (None, True)])
def test_a_result_of_the_first_release_stays_unless_its_original_is_in_place(shop, today, stays):
    result = shutil.copytree(FORMAT_1, results_home() / "old")
    (result / ".prunable").touch()
    journal = result / "journal.jsonl"
    journal.write_text(journal.read_text().replace('"PROJECT"', json.dumps(str(shop.root))))
    (shop.root / "fruit.txt").unlink()
    shop.write({"fruit.txt": today} if today else {})
    assert left_after_pruning(aged(result, 31)) == [stays]
