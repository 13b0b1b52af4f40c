"""Keys, exports and workbooks: any input gives a result or a refusal."""

import json
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import strategies as st
from typer.testing import CliRunner

from intentctl.cli.main import app
from intentctl.client.errors import ClientError
from intentctl.compiler.hashing import digest_bytes
from intentctl.governance import ledger, packing
from intentctl.governance.dsse import Keys
from intentctl.workbook import reading, text
from intentctl.workbook.keys import Key, mark
from tests.support.fuzzing import fuzz, mangled, reshaped, values, words
from tests.support.histories import KEYS, run_of, written
from tests.support.workbooks import parts_of, pausing, zip_of


@fuzz(mangled([KEYS.pem()], ["-----", "BEGIN PUBLIC KEY", "AAAA"]))
def test_a_file_of_keys(pem):
    with suppress(ValueError):
        found = Keys.from_pem(pem)
        assert Keys.from_pem(found.pem()).by_id == found.by_id


@fuzz(words, st.dictionaries(words, values), st.integers(0, 400))
def test_an_entry_is_read_back_with_its_evidence(cause, evidence, room):
    line, bulky = ledger.link(ledger.Entry(1.5, 1, "A", cause, evidence=evidence), 0, "head", room)
    entry = ledger.read(line)
    attached = json.loads(packing.unpack([packing.pack(bulky)], entry["attached"])) if bulky else {}
    assert (entry["cause"], entry["evidence"] | attached) == (cause, evidence)
    assert ledger.follow([line], "head") == digest_bytes(line.encode())


HISTORY = written([*run_of(1), *run_of(2)], unsealed=2)
ENTRIES = [json.loads(line) for line in HISTORY["records"][0]["spec"]["entries"].split("\n")]


def holding(entries):
    first, *others = HISTORY["records"]
    spec = first["spec"] | {"entries": "\n".join(map(json.dumps, entries))}
    return HISTORY | {"records": [first | {"spec": spec}, *others]}


@fuzz(reshaped([HISTORY]) | reshaped([ENTRIES]).map(holding), cost=20)
def test_each_command_has_an_answer_to_any_export(tmp_path_factory, history):
    (trusted := tmp_path_factory.getbasetemp() / "keys.pem").write_text(KEYS.pem())
    export = json.dumps({"histories": [history, HISTORY | {"intentUid": "other"}]})
    for command in ("history", "history --all -o json", "attest", f"verify --keys {trusted}"):
        for uid in ([], ["--uid", "1"]):
            given = [*command.split(), *uid, "-f", "-"]
            assert CliRunner().invoke(app, given, export, catch_exceptions=False).output


PARTS = parts_of(pausing())
XML = ['<row r="9"/>', ' hidden="1"', ' t="n"', ' t="d"', "1e999", "-1", "&#0;", "<f/>", "XFE"]
READ = ["xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/styles.xml", "[Content_Types].xml"]


def with_mangled(part):
    return mangled([PARTS[part].decode()], XML).map(lambda new: zip_of(PARTS | {part: new}))


@fuzz(st.one_of(*map(with_mangled, [READ[0], *READ]), mangled([zip_of(PARTS)])), cost=10)
def test_a_workbook_gives_no_command_that_was_not_written(content):
    with tempfile.TemporaryDirectory() as folder, suppress(ClientError):
        (file := Path(folder, "ops.xlsx")).write_bytes(content)
        taken = [(o.command, o.key.name) for o in reading.read(file).orders if not o.fault]
        assert taken in ([], [("pause", "a")])


KEY = Key("intents", "0a1b2c", namespace="shop", name="web", uid="u", generation="2")


@fuzz(mangled([str(KEY)], ["v2", "::"]) | values)
def test_a_row_key_is_the_one_exported_or_none(cell):
    assert Key.parse(cell) in (KEY, None) and Key.among_text(cell) is None


@fuzz(mangled(["a _x0041_ b\nc"], ["_x005F_", "_x", "a" * 60]))
def test_any_text_fits_a_cell_and_keeps_its_mark_in_other_spacing(said):
    cell = text.stored(said)
    assert len(cell) <= text.LONGEST and cell.replace("\n", "").isprintable()
    assert mark(f" {cell}\r\n") == mark(cell)
