"""Holds a trial to its case's contract, and writes it down as a golden does."""

import json

_LARGEST_UPDATE = 64 * 2**10


def breaches(case, trial):
    return [
        *_of_the_failure(case, trial),
        *_of_the_text(case, trial),
        *_of_the_job(case, trial),
        *_of_the_stream(trial),
    ]


def as_golden(trial):
    report = trial.report
    fields = ("runner", "test", "reduced_test", "status", "evidence", "candidates")
    facts = {name: report[name] for name in fields} | report["failure"]
    lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}\n" for name, value in facts.items()]
    files = [f"\n--- {path}\n".encode() + text for path, text in trial.files.items()]
    return "".join(lines).encode() + b"".join(files)


def _of_the_failure(case, trial):
    expect, failure = case.contract.expect, trial.report["failure"]
    if failure["type"] != expect.type:
        yield f"The failure's type is {failure['type']!r}, not {expect.type!r}."
    if expect.message not in failure["message"]:
        yield f"The message is {failure['message']!r}, without {expect.message!r}."
    frames = trial.outcome.failure.frames if trial.outcome.failure else ()
    file, line = (frames[-1].path, _line(case, trial, frames[-1])) if frames else ("", "")
    place = expect.place
    if not (file == place.file and place.text in line if place else not frames):
        yield f"It fails in {file or 'no file'} at {line!r}, which is not the expected place."
    for wrapper in expect.wrappers:
        if wrapper in f"{failure['type']} {failure['raised_in']} {file} {line}":
            yield f"The wrapper {wrapper!r} has displaced the root cause."


def _line(case, trial, frame):
    files = case.files if frame.beside_tests else case.files | trial.files
    lines = files[frame.path].split(b"\n")
    return lines[frame.line - 1].decode(errors="replace").strip()


def _of_the_text(case, trial):
    expect, text = case.contract.expect, b"".join(trial.files.values())
    original = b"".join(case.files[path] for path in trial.files)
    yield from (f"{part!r} has gone." for part in expect.stays if part.encode() not in text)
    for part in expect.goes:
        if part.encode() in text:
            yield f"{part!r} is still there."
        elif part.encode() not in original:
            yield f"{part!r} must go, but the original does not hold it."
    if len(text) > expect.max_bytes:
        yield f"It has {len(text)} bytes, more than {expect.max_bytes}."


def _of_the_job(case, trial):
    expect, report = case.contract.expect, trial.report
    wanted = {"runner": case.runner, "status": "minimal", "evidence": expect.evidence}
    for name, value in wanted.items():
        if report[name] != value:
            yield f"Its {name} is {report[name]}, not {value}."
    if report["candidates"] > expect.max_candidates:
        yield f"It took {report['candidates']} candidates, more than {expect.max_candidates}."


def _of_the_stream(trial):
    """The finished update is read from the result folder, so the one before it is what counts."""
    saved = {text.decode("utf-8-sig", errors="replace") for text in trial.files.values()}
    if not all(
        saved <= {file["text"] for file in update["files"]} for update in trial.updates[-2:]
    ):
        yield "The last streamed update differs from the result."
    if (size := max(len(json.dumps(update)) for update in trial.updates)) > _LARGEST_UPDATE:
        yield f"An update has {size} bytes, more than {_LARGEST_UPDATE}."
