"""YAML means to us what it means to the real kubectl, in both directions."""

import json

from intentctl.client import dialect

HEAD = "apiVersion: v1\nkind: Sample\nmetadata: {name: a}\n"
WORDS = """
2024-01-02 2024-01-02T03:04:05Z 2024-1-2 = 12:30 190:20:30.15 0644 0o644 0O17 089 0x1F 0X1f -0x1f
0b101 -0b11 1_000 1__0 _1 +1 -0 +.5 .5 5. 1.0 1.10 1e3 1E3 1e-7 1.5e+3 1e21 1e999 1e 0.1 0x 00 0_7
9223372036854775807 9223372036854775808 18446744073709551616 -9223372036854775808 1234567e10 1.2.3
y Y n N yes Yes YES yEs no on On OFF true True tRue ~ null Null nUll NaN inf .Inff << 1,000 ١٢ 5Gi
._5 .5_5 +_1 1_.5 -.5e1 0.0 007 1e+
""".split()  # noqa: SIM905
KEYS = ["1", "0x10", "0644", "1.5", "2.0", "1e9", "1234567.0", "yes", "off", "2024-01-02", "="]
STRUCTURES = """
base: &base {a: 1, b: 2}
other: &other {b: 3, c: 4}
merged: {<<: *base, b: 9}
mergedLast: {b: 9, <<: *base}
mergedBoth: {<<: [*base, *other]}
notMerged: {"<<": *base}
tagged: [!!str 1, !!int "2", !!float 3, !!bool "yes", !!null "", !!binary aGk=, !other 5]
quoted: ['1', "yes", 'it''s', "\\u00e9\\t"]
empty:
folded: >
  one
  two
kept: |+
  one

"""
TEXTS = [
    *("", " a", "a ", "a: b", "a #b", "- a", "---", "*a", "&a", "!a", "'", '"', "\\", "%", "@"),
    *("a\nb", "a\n", "a\n\n", "\n", "\na", " a\nb", "a \nb", "a\n---\nb", "a\r\nb", "\ta\nb"),
    *("é🙂", "\x1b\x85\u2028\u202e\ufeff", "a\n b\n", "long words " * 40),
]


def by_kubectl(api, text):
    command = "patch", "--local", "-f", "-", "--type=merge", "-p", "{}", "-o", "json"
    return json.loads(api.kubectl(*command, stdin=text).stdout)


def typed(value):
    """Tells 1 from 1.0 and from true."""
    return json.dumps(value, sort_keys=True, indent=1)


def test_yaml_is_read_as_kubectl_reads_it(api):
    words = "".join(f"  word {word}: {word}\n" for word in WORDS)
    keys = "".join(f"- {key}: v\n" for key in KEYS)
    text = f"{HEAD}words:\n{words}keys:\n{keys}{STRUCTURES}"
    ours, theirs = dialect.load(text, "")[0][1], by_kubectl(api, text)
    for word, value in ours["words"].items():  # kubectl prints large floats with no exponent
        if isinstance(value, float) and 2**63 <= value < 1e21:
            theirs["words"][word] = float(theirs["words"][word])
    assert typed(ours) == typed(theirs)


def test_kubectl_reads_back_what_is_written(api):
    value = dialect.load(HEAD, "")[0][1] | {
        "texts": {text: text for text in (*WORDS, *TEXTS)},
        "others": [1, -1.5, 1e-7, 1e21, True, None, {}, [], 2**63 - 1],
    }
    text = dialect.dump(value)
    assert typed(by_kubectl(api, text)) == typed(value)
    assert typed(dialect.load(text, "")[0][1]) == typed(value)
