"""Small inputs that ask for much work, and large ones. Each function gives a file's content."""

import base64
import json
import zlib

from intentctl.compiler.hashing import digest_bytes
from tests.support.histories import OWNER, run_of, written
from tests.support.manifests import intent
from tests.support.recipes import recipe
from tests.support.workbooks import parts_of, pausing, zip_of
from tests.support.world import computed, goal

TEN = str(list(range(10)))
REPLACES = "size('aaaaaaaaaa'" + ".replace('a', 'aaaaaaaaaa')" * 10 + ") > 0"
LOOPS = "".join(f"{TEN}.all(x{n}, " for n in range(10)) + "true" + ")" * 10
TYPES = "size([1]" + ".map(x, {x: x})" * 28 + ") > 0"


def stream(*objects):
    return "\n".join(map(json.dumps, objects))


def aliases():
    levels = (f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 30))
    return "l0: &l0 x\n" + "\n".join(levels)


def merges():
    levels = (f"l{n}: &l{n} {{<<: [*l{n - 1}, *l{n - 1}]}}" for n in range(1, 60))
    return "l0: &l0 {a: b}\n" + "\n".join(levels)


def deep_yaml():
    return "a: " + "[" * 100_000


def deep_json():
    return '{"a":' * 100_000


def many_values():
    return '{"a": [' + "{}," * 2_700_000 + "{}]}"


def long_keys():
    """Each value's path is as long as half the file."""
    return json.dumps(intent("it", computed("a", {"k" * 600_000: [0] * 300_000})))


def unknown_fields():
    return json.dumps(intent("it", computed("a", {}), **{f"goal{n}": 1 for n in range(90_000)}))


def evaluating(source):
    return intent("it", computed("a", {"x": f"${{{{ {source} }}}}"}))


def costly_types():
    return stream(evaluating(TYPES))


def recipes(calls, depth):
    """Each uses the next `calls` times. With no `depth`, the only one uses itself."""
    chain = [
        recipe(f"r{n}", *(goal(f"g{i}", f"r{n + bool(depth)}", {}) for i in range(calls)))
        for n in range(depth or 1)
    ]
    last = [recipe(f"r{depth}", computed("a", {}))] * bool(depth)
    return [*chain, *last, intent("it", goal("g", "r0", {}))]


def costly_recipe():
    return stream(recipe("r", computed("a", {}, when=REPLACES)))


def export(**changes):
    return json.dumps({"histories": [written(run_of(1)) | changes]})


def evidence(content, copies, hashed=None):
    """An export in which so many entries name this evidence."""
    hashed, owner = hashed or digest_bytes(content), {"intent": OWNER.name, "intentUid": OWNER.uid}
    entry = {"n": 0, "run": 1, "at": 1, "prev": "", "event": "", "actor": "", "attached": hashed}
    piece = {"digest": hashed, "data": base64.b64encode(zlib.compress(content)).decode()}
    specs = {"entries": stream(*[entry] * copies)}, piece
    return export(records=[{"name": "r", "spec": owner | {"first": 0} | spec} for spec in specs])


def workbook(part, old, new):
    parts = parts_of(pausing())
    assert old in parts[part]
    return zip_of(parts | {part: parts[part].replace(old, new + old, 1)})


def sheet(old, new):
    return workbook("xl/worksheets/sheet1.xml", old, new)


def shared_text(length, cells):
    """One text, which every cell of many rows refers to."""
    parts = parts_of(
        sheet(
            b"</sheetData>", (b"<row>" + b'<c t="s"><v>0</v></c>' * 20 + b"</row>") * (cells // 20)
        )
    )
    space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(
        b"</Types>", listed.encode()
    )
    parts["xl/sharedStrings.xml"] = f'<sst xmlns="{space}"><si><t> {"a" * length}</t></si></sst>'
    return zip_of(parts)
