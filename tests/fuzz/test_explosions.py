"""Each command that reads a file refuses an explosive one by naming the limit.

It runs in a process that the kernel ends at a gibibyte of memory, or at its share of CPU time.
"""

import resource
import subprocess
import sys

import pytest

from tests.support import explosives as x
from tests.support.histories import KEYS

pytestmark = pytest.mark.slow

MEMORY, CPU_SECONDS = 1 << 30, 20
NAMED = "--name it --service-account deployer"
MANIFEST_READERS = (
    f"wrap {NAMED} -f",
    "lint -f",
    "plan -f",
    "apply -f",
    "graph -f",
    "render -f",
    "diff -f",
    "propose it -f",
)
HISTORY_READERS = "history -f", "attest -f", "verify --keys keys.pem -f"


def confine():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


@pytest.fixture
def refusal(tmp_path):
    """What a command says of a file. For a number, the file has that many bytes."""
    (tmp_path / "keys.pem").write_text(KEYS.pem())

    def run(command, content, name="given"):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            if isinstance(content, int):
                file.truncate(content)
            else:
                file.write(content.encode() if isinstance(content, str) else content)
        words = [sys.executable, "-m", "intentctl", *command.split(), "given"]
        done = subprocess.run(
            words, cwd=tmp_path, preexec_fn=confine, capture_output=True, text=True
        )
        path.unlink()
        said = " ".join((done.stdout + done.stderr).split())
        assert done.returncode in (1, 3) and "Traceback" not in said, said[-500:]
        return said[:2000] + said[-2000:]

    return run


@pytest.mark.parametrize(
    "command",
    [
        *MANIFEST_READERS,
        *HISTORY_READERS,
        f"compile {NAMED} -f",
        "capability import-mcp http://127.0.0.1:0 --token-file",
    ],
)
def test_a_huge_file(refusal, command):
    assert "over the limit of" in refusal(command, 8 << 30)


@pytest.mark.parametrize("command", MANIFEST_READERS)
def test_aliases(refusal, command):
    assert "more than 8 MiB" in refusal(command, x.aliases())


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (x.merges, "more than 8 MiB"),
        (x.deep_yaml, "more than 100 levels"),
        (x.deep_json, "more than 100 levels"),
        (x.many_values, "more than 8 MiB"),
        (x.unknown_fields, "there is no field"),
        (x.costly_types, "simplify it"),
        (x.costly_recipe, "simplify it"),
        (lambda: x.stream(*x.recipes(1, 0)), "in a cycle"),
        (lambda: x.stream(*x.recipes(1, 50)), "at most 8 deep"),
        (lambda: x.stream(*x.recipes(200, 7)), "at most 2000 goals"),
    ],
)
def test_lint(refusal, make, said):
    assert said in refusal("lint -f", make())


def test_long_keys_over_many_values(refusal):
    assert "no field" in refusal("lint -f", x.long_keys() + x.stream(x.intent("b", nope=1)))


@pytest.mark.parametrize(
    ("command", "make", "said"),
    [
        ("graph -f", x.costly_types, "simplify it"),
        (f"compile {NAMED} -f", lambda: f"Constraint: `{x.TYPES}`", "simplify it"),
        (f"compile {NAMED} -f", lambda: "Goal: a\n" * 20_000, "10000 lines"),
        (f"compile {NAMED} -f", lambda: "Goal: " + "a, " * 600_000, "200000 words"),
        (f"compile {NAMED} -f", lambda: "Goal: " + "[" * 2_000_000, "200000 words"),
    ],
)
def test_other_compilers(refusal, command, make, said):
    assert said in refusal(command, make())


EXPORTS = {
    "deep": (x.deep_json, "nested too deeply"),
    "many-values": (
        lambda: x.export(records="@").replace('"@"', "[" + "{}," * (9 << 20) + "{}]"),
        "values",
    ),
    "many-faults": (lambda: x.export(records=[{}] * 1_500_000), "not as intentctl wrote it"),
    "one-bomb": (lambda: x.evidence(b'{"a":[' + b"{}," * (60 << 20) + b"{}]}", 1), "values"),
    "named-often": (lambda: x.evidence(b'{"a":"' + b"a" * (20 << 20) + b'"}', 5000), "256 MiB"),
    "wrong-hash": (lambda: x.evidence(b"a" * (20 << 20), 5000, "sha256:0"), "256 MiB"),
}


@pytest.mark.parametrize("command", HISTORY_READERS[:2])
@pytest.mark.parametrize("name", EXPORTS)
def test_an_export(refusal, command, name):
    make, said = EXPORTS[name]
    assert said in refusal(command, make())


def test_verify_inflates_nothing_that_is_not_signed(refusal):
    assert "is not signed" in refusal(HISTORY_READERS[2], EXPORTS["named-often"][0]())


def test_a_huge_file_in_an_archive(refusal):
    assert "over the limit of" in refusal("history -f", 8 << 30, "given/shop/web/1/record.json")


SHEET = b'<sheet name="a" sheetId="9" r:id="rId1"/>'
END = b"</sheetData>"
WORKBOOKS = {
    "zip-bomb": (lambda: x.sheet(END, b" " * (300 << 20)), "256 MiB"),
    "rows": (lambda: x.sheet(END, b"<row/>" * 1_000_000), "50,000 rows"),
    "one-long-row": (lambda: x.sheet(END, b"<row>" + b"<c/>" * 2_900_000 + b"</row>"), "too large"),
    "attributes": (
        lambda: x.sheet(
            END, (b"<a " + b" ".join(b'a%d=""' % n for n in range(1000)) + b"/>") * 25_000
        ),
        "or attributes",
    ),
    "styles": (
        lambda: x.workbook("xl/styles.xml", b"</cellXfs>", b"<xf/>" * 2_900_000),
        "its styles, names and charts",
    ),
    "one-sheet-often": (
        lambda: x.workbook("xl/workbook.xml", b"</sheets>", SHEET * 50_000),
        "only one sheet",
    ),
    "merged": (
        lambda: x.sheet(
            b"<autoFilter", b"<mergeCells>%b</mergeCells>" % (b'<mergeCell ref="A9:B9"/>' * 5000)
        ),
        "1,000 merged",
    ),
    "long-text": (lambda: x.shared_text(50 << 20, 500_000), "MiB of text"),
    "one-text-often": (lambda: x.shared_text(32_000, 500_000), "MiB of text"),
}


@pytest.mark.parametrize("name", WORKBOOKS)
def test_a_workbook(refusal, name):
    make, said = WORKBOOKS[name]
    assert said in refusal("sheet import", make())


def test_reading_a_workbook_limits_its_own_memory(tmp_path):
    """Unconfined, as the kernel's limit would cause the same refusal."""
    (tmp_path / "given").write_bytes(x.sheet(END, b"<row>" + b"<c/>" * 300_000 + b"</row>"))
    program = (
        "from pathlib import Path; from intentctl.workbook import opening, reading\n"
        "opening.MOST_MEMORY = 16 << 20; reading.read(Path('given'))"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True
    )
    assert "reading it may take 16 MiB of memory" in done.stderr
