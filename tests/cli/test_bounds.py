"""Files that may be anyone's: a policy or a Capability to lint, and an archive."""

import pytest

from intentctl.api.names import API_VERSION
from intentctl.client import archive
from tests.support import manifest, policy

DOUBLING = "[1]" + ".map(x, {x: x})" * 30 + " == []"
"""Its type doubles with each step."""
OFFER = {
    "version": "1.0.0",
    "provides": "done",
    "effects": [],
    "executor": {"http": {"url": "http://a.test/"}},
}


@pytest.mark.parametrize(
    "hostile",
    [
        policy("p", nonGoals=[{"id": "a", "match": DOUBLING}]),
        pytest.param(
            manifest(API_VERSION, "Capability", "c", spec=OFFER | {"verify": [DOUBLING]}),
            marks=pytest.mark.slow,
        ),
    ],
    ids=["policy", "capability"],
)
def test_lint_stops_a_costly_expression(cli, hostile):
    assert "2s of CPU or 256 MiB" in cli(None, "lint", manifest=hostile, exits=3)


def test_an_archive_past_its_size_is_refused_before_a_file_is_read(cli, tmp_path):
    for intent, files in ("big", 129), ("small", 1):
        (folder := tmp_path / "shop" / intent / "1").mkdir(parents=True)
        for number in range(files):
            with (folder / f"{number}.json").open("wb") as file:
                file.truncate(8 << 20 if intent == "big" else 1)
    assert "over the limit of 1,024 MiB" in cli(None, "history", "-f", tmp_path, exits=1)
    assert "not as intentctl wrote it" in cli(None, "history", "small", "-f", tmp_path, exits=1)


def test_the_values_of_an_archive_count_together(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MOST_VALUES", 100)
    (folder := tmp_path / "shop/web/1").mkdir(parents=True)
    for number in range(2):
        (folder / f"{number}.json").write_text("," * 60)
    monkeypatch.setattr(archive, "parse", lambda model, *_: model.model_construct())
    assert "or 100 values" in cli(None, "history", "-f", tmp_path, exits=1)
    monkeypatch.setattr(archive, "merged", list)
    monkeypatch.setenv("INTENTCTL_ARCHIVE_GIB", "2")
    assert len(archive.Archive(str(tmp_path)).read(None, None)) == 2
