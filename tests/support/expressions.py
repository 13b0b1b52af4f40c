"""Random CEL that mostly passes the type checker, as each operand is `dyn`."""

import re

TEXTS = ["''", "'a'", "'é'", "'é😀a'", "'😀'", "'a\\x00b'", "' a '", "'(a'", "'1h'", "'1'", "'UTC'"]
TEXTS += ["'%s'", "'%d'", "'%.999999999f'", "'%x'", "'%e'", "'%b'", "'%'", "'+99:99'"]
NUMBERS = ["0", "1", "2", "3", "-1", "9223372036854775807", "-9223372036854775808"]
OTHERS = ["1u", "1.5", "1e308", "0.0/0.0", "true", "null", "b'\\xff'", "[]", "{}", "int", "goals.a"]
OTHERS += ["timestamp(0)", "timestamp('9999-12-31T23:59:59Z')", "duration('1h')", "optional.none()"]
# T is an operand that is mostly text, N mostly a number, and X anything.
FORMS = """
    T.charAt(N) T.indexOf(T) T.indexOf(T,N) T.lastIndexOf(T) T.lastIndexOf(T,N) T.substring(N)
    T.substring(N,N) T.replace(T,T) T.replace(T,T,N) T.split(T) T.split(T,N) T.trim() T.reverse()
    T.lowerAscii() T.upperAscii() strings.quote(T) T.format([X]) T.format(X) [T,X].join(T)
    T.matches(T) T.contains(T) T.startsWith(T) T+T N+N N-N N*N N/N N%N -N X+X X-X X<X X==X X[X]
    X[?X] X.?a has(X.a) X.outputs [X,X] [?X] {T:X} {X:X} {?T:X} X?X:X X||X size(X) int(X) uint(X)
    double(X) string(X) bytes(X) bool(X) type(X) timestamp(X) duration(X) X.getHours(T)
    X.getDayOfYear() optional.of(X) optional.ofNonZeroValue(X) X.orValue(X) X.or(X) X.value()
    X.optMap(v,[v]) X.map(v,{v:X}) X.filter(v,X) X.all(v,X) X.exists_one(v,v==X)
    google.protobuf.Value{string_value:X} google.protobuf.Struct{fields:X}
    google.protobuf.ListValue{values:X} google.protobuf.Duration{seconds:N}
    google.protobuf.Timestamp{seconds:N} google.protobuf.StringValue{value:X}
    google.protobuf.Any{type_url:T,value:X}
"""
_OPERANDS = {"T": TEXTS, "N": NUMBERS, "X": [*TEXTS[:4], *NUMBERS[:3], *OTHERS]}
_SLOT = re.compile(r"\b[TNX]\b")


def expression(chance, depth=3):
    def operand(slot):
        if depth > 1 and chance.random() < 0.3:
            return f"dyn({expression(chance, depth - 1)})"
        return f"dyn({chance.choice(_OPERANDS[slot[0]])})"

    return _SLOT.sub(operand, chance.choice(FORMS.split()))
