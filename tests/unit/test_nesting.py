import json

import orjson
from hypothesis import given, settings
from hypothesis import strategies as st

from intentctl.cluster.nesting import DEEPEST, shallow


@settings(derandomize=True, deadline=None)
@given(st.text(alphabet='[]{}"\\a'), st.sampled_from([1, DEEPEST, 300, 5000]))
def test_only_what_is_too_deep_is_cut_and_brackets_in_text_do_not_count(text, depth):
    quoted = json.dumps(text)
    whole = f'{{"a": {quoted}, "deep": {"[" * depth}{quoted}{"]" * depth}, "z": {quoted}}}'.encode()
    kept = orjson.loads(shallow(whole))
    assert (kept["a"], kept["z"]) == (text, text)
    assert (shallow(whole) == whole) == (depth <= DEEPEST)
    assert orjson.dumps(kept)
