"""What holds whatever the input and whatever the oracle."""

import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.passes.inputs.reducing import as_bytes, reduce
from tests.passes.inputs.samples import SAMPLES

seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None)
VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=30),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=12,
)


def is_subsequence(short, long):
    remaining = iter(long)
    return all(item in remaining for item in short)


@seeded
@given(st.data(), st.sampled_from(sorted(SAMPLES)))
def test_a_damaged_sample_ends_with_what_is_needed_and_no_new_word(data, name):
    whole = as_bytes(SAMPLES[name])
    start = data.draw(st.integers(0, len(whole)))
    before = whole[:start] + whole[start + data.draw(st.integers(0, 20)) :]
    needed = data.draw(
        st.sets(st.sampled_from(re.findall(rb"\w+", before)), min_size=1, max_size=3)
    )
    reduced = reduce(name, before, lambda content: needed <= set(re.findall(rb"\w+", content)))
    assert len(reduced.text) < len(before) / 2
    assert is_subsequence(re.sub(rb"\b(?:0|int|pass)\b|[\s;,]", b"", reduced.text), before)


@seeded
@given(VALUES, VALUES, st.sampled_from([None, 2]), st.booleans())
def test_every_candidate_of_json_is_json(left, right, indent, ascii_only):
    before = json.dumps({"a": left, "b": ["spy!", right]}, indent=indent, ensure_ascii=ascii_only)
    reduced = reduce("a.json", before.encode(), lambda content: b"spy!" in content)
    assert [json.loads(candidate) for candidate in reduced.texts if candidate.strip()]
    assert json.loads(reduced.text) == "spy!"


@seeded
@given(st.data(), st.text("ab é😀\n(){},", min_size=1, max_size=40))
def test_no_single_character_of_reduced_text_can_go(data, before):
    needed = [c for c in before if data.draw(st.booleans())]
    reduced = reduce("a.txt", before.encode(), lambda c: is_subsequence(needed, c.decode()))
    assert reduced.text.decode() == "".join(needed)
