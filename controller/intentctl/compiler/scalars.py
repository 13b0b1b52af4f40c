"""What an unquoted YAML word means to kubectl.

kubectl's YAML is neither 1.1 nor 1.2: `yes` is true and 0644 is octal, but dates, `=` and 12:30
are text. It then passes through JSON, where keys are text and 1.0 is 1.
"""

import math
import re
import struct
from decimal import Decimal

Scalar = str | int | float | bool | None


def _spellings(*words: str) -> list[str]:
    return [form for word in words for form in (word, word.title(), word.upper())]


_WORDS: dict[str, Scalar] = {
    **dict.fromkeys(_spellings("y", "yes", "true", "on"), True),
    **dict.fromkeys(_spellings("n", "no", "false", "off"), False),
    **dict.fromkeys(_spellings("", "~", "null")),
    **dict.fromkeys((".nan", ".NaN", ".NAN"), math.nan),
    **{f"{sign}.{word}": math.inf for sign in ("", "+", "-") for word in _spellings("inf")},
}
_INTEGER = re.compile(r"[-+]?(0x[0-9a-f]+|0o[0-7]+|0b[01]+|(?P<octal>0[0-7]*)|[1-9]\d{0,19})", re.A)
_STRAY_UNDERSCORE = re.compile(r"\D_|_\D|_$")
_FLOAT = re.compile(r"[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?", re.A)


def resolve(word: str) -> Scalar:
    if word in _WORDS:
        return _WORDS[word]
    if word[0] not in "+-.0123456789" or (word[0] == "." and _STRAY_UNDERSCORE.search(word)):
        return word
    digits = word.replace("_", "").lower()
    if whole := _INTEGER.fullmatch(digits):
        value = int(digits, 8 if whole["octal"] else 0)
        if -(2**63) <= value < 2**64:
            return value
    if _FLOAT.fullmatch(digits) and math.isfinite(float(digits)):
        return float(digits)
    return word


def number(value: float) -> float:
    """A number as it comes out of Go's JSON: a 64-bit integer if it can be one."""
    whole = int(Decimal(repr(value))) if value == int(value) else None
    return whole if whole is not None and -(2**63) <= whole < 2**63 else float(value)


def key(value: str | float) -> str:
    if not isinstance(value, float):
        return value if isinstance(value, str) else str(value).lower()
    if abs(value) > 3.4e38:
        return ".inf" if value > 0 else "-.inf"
    # The shortest text that gives the same 32-bit float.
    single = struct.pack("f", value)
    forms = (f"{value:.{digits}e}" for digits in range(17))
    form = next(form for form in forms if struct.pack("f", float(form)) == single)
    return f"{Decimal(form):f}" if -4 <= int(form.partition("e")[2]) < 6 else form
