"""The controller's own ledger code writes a history; every way of tampering with it is caught."""

import base64
import copy
import random

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from intentctl.governance import dsse, ledger, packing, seals
from intentctl.governance.dsse import Signer
from intentctl.governance.history import History, merged, prunable
from intentctl.governance.ledger import Entry
from intentctl.governance.verification import Kind, faults
from intentctl.runtime.chronicle import Chronicle
from intentctl.runtime.records import Owner
from tests.support.fuzzing import EXAMPLES
from tests.support.histories import KEYS, OWNER, SIGNER, run_of, written


def wrong(found):
    return [(fault.kind, fault.first, fault.last) for fault in faults(History.parse(found), KEYS)]


def edit(found, index, change):
    spec = found["records"][index]["spec"]
    spec["entries"] = "\n".join(change(spec["entries"].split("\n")))


THREE = [*run_of(1), *run_of(2), *run_of(3)]


def test_the_encoding_is_that_of_the_specification():
    encoded = dsse.pae("http://example.com/HelloWorld", b"hello world")
    assert encoded == b"DSSEv1 29 http://example.com/HelloWorld 11 hello world"


def test_a_signature_serves_only_its_own_type():
    signature = SIGNER.sign(seals.RECORD, b"{}")
    assert KEYS.fault(seals.RECORD, b"{}", signature) is None
    assert KEYS.fault(seals.CHECKPOINT, b"{}", signature)


def test_an_altered_entry_is_named():
    found = written(THREE)
    edit(found, 1, lambda lines: [lines[0], lines[1].replace("data.v", "data.w"), *lines[2:]])
    assert wrong(found) == [(Kind.SIGNATURE, 4, 7), (Kind.ALTERED, 5, 5)]


def test_reordered_entries_are_named():
    found = written(THREE)
    edit(found, 1, lambda lines: [lines[0], lines[2], lines[1], lines[3]])
    assert (Kind.MISPLACED, 5, 5) in wrong(found)


@pytest.mark.parametrize(
    ("index", "fault"),
    [(0, (Kind.PRUNED, 0, 3)), (1, (Kind.MISSING, 4, 7)), (3, (Kind.CUT_OFF, 11, 11))],
)
def test_a_missing_record_is_named(index, fault):
    found = written(THREE)
    del found["records"][index]
    assert wrong(found) == [fault]


def test_entries_cut_from_the_plan_are_named():
    found = written(THREE, unsealed=3)
    del found["tail"]["entries"][1:]
    assert wrong(found) == [(Kind.CUT_OFF, 10, 11)]


def test_an_old_checkpoint_does_not_end_a_longer_history():
    found = written(THREE, unsealed=1) | {"tail": written(THREE[:4], unsealed=1)["tail"]}
    assert wrong(found) == [(Kind.CUT_OFF, 10, 10)]


def test_a_deletion_added_after_the_checkpoint_is_caught():
    found = written(THREE, unsealed=1)
    found["tail"]["entries"].append(written(THREE)["records"][-1]["spec"]["entries"])
    assert (Kind.ALTERED, 12, 12) in wrong(found)


@pytest.mark.parametrize("unsealed", [0, 2])
def test_a_history_signed_again_with_another_key_is_refused(unsealed):
    found = wrong(written(THREE, unsealed, signer=Signer()))
    assert [kind for kind, *_ in found] == [Kind.SIGNATURE] * 4


@pytest.mark.parametrize(
    "other",
    [Owner("bank", "web", OWNER.uid), Owner("shop", "api", OWNER.uid), Owner("shop", "web", "2")],
    ids=["namespace", "name", "uid"],
)
@pytest.mark.parametrize("relabelled", [False, True])
def test_a_record_from_another_intent_is_refused(other, relabelled):
    found = written(THREE)
    found["records"][1] = written(THREE, owner=other)["records"][1]
    if relabelled:
        found["records"][1]["spec"] |= {"intent": OWNER.name, "intentUid": OWNER.uid}
    assert (Kind.SIGNATURE, 4, 7) in wrong(found)


def together(*copies):
    """Merged twice, as an export is when an archive is added to it."""
    (history,) = merged(merged(map(History.parse, copies)))
    return history.dump()


@pytest.mark.parametrize("length", [8, 12])
def test_a_second_tail_that_was_altered_is_caught(length):
    whole, other = written(THREE, unsealed=4), written(THREE[:length], unsealed=4)
    assert wrong(together(whole, other)) == []
    lines = other["tail"]["entries"]
    lines[-1] = lines[-1].replace('"controller"', '"mallory"')
    assert wrong(together(whole, other)) == [(Kind.ALTERED, length - 1, length - 1)]


def test_a_second_tail_holds_nothing_that_was_not_signed():
    whole = written(THREE, unsealed=4)
    backdated, replanned, prefixed = (written(THREE[:4], unsealed=4) for _ in range(3))
    backdated["tail"]["checkpoint"]["at"] = "2020-01-01T00:00:00Z"
    replanned["tail"]["plan"] = "sha256:0"
    prefixed["tail"] |= {"sealed": -1, "entries": ["forged", *prefixed["tail"]["entries"]]}
    assert wrong(together(whole, backdated)) == [(Kind.SIGNATURE, 0, 3)]
    assert wrong(together(whole, replanned)) == [(Kind.ALTERED, 3, 3)]
    assert wrong(together(whole, prefixed)) == [(Kind.ALTERED, -1, -1)]


def test_an_earlier_tail_whose_entries_were_pruned_is_no_forgery():
    pruned = written(THREE, unsealed=4)
    del pruned["records"][0]
    assert wrong(together(pruned, written(THREE[:4], unsealed=4))) == [(Kind.PRUNED, 0, 3)]


def test_a_certificate_in_a_record_without_entries_is_refused():
    found = written(THREE)
    spec = {key: found["records"][1]["spec"][key] for key in ("intent", "intentUid", "first")}
    bogus = {"digest": "sha256:0", "signature": {"keyid": "", "sig": ""}}
    found["records"].append({"name": "extra", "spec": spec | {"attestation": bogus}})
    assert list(map(str, faults(History.parse(found), KEYS))) == [
        "entry 4: Record extra is not signed"
    ]


def test_large_evidence_and_a_large_certificate_go_to_records_and_are_checked():
    whole = written(run_of(1, writes=1, size=600_000))
    evidence = [i for i, record in enumerate(whole["records"]) if "digest" in record["spec"]]
    assert (wrong(whole), len(evidence)) == ([], 4)
    assert max(map(len, History.parse(whole).lines.values())) < 1000
    for index in evidence:
        missing, altered = copy.deepcopy(whole), copy.deepcopy(whole)
        spec = missing["records"].pop(index)["spec"]
        altered["records"][index]["spec"]["data"] = spec["data"][::-1]
        assert wrong(missing) == wrong(altered) == [(Kind.EVIDENCE, spec["first"], spec["first"])]


@pytest.mark.parametrize("unsealed", [0, 3])
def test_nothing_is_inflated_for_a_history_that_is_not_signed(unsealed, monkeypatch):
    found = written(run_of(1, writes=1, size=20_000), unsealed, signer=Signer())
    assert any("digest" in record["spec"] for record in found["records"])
    monkeypatch.setattr(packing, "unpack", lambda *_: pytest.fail("evidence was inflated"))
    (history,) = merged([History.parse(found)])
    assert {fault.kind for fault in faults(history, KEYS)} == {Kind.SIGNATURE}


def test_the_evidence_of_a_pruned_history_is_still_checked():
    found = written([*run_of(1), *run_of(2, writes=1, size=20_000)])
    found["records"] = [r for r in found["records"] if r["spec"]["first"] not in (0, 5)]
    assert wrong(found) == [(Kind.PRUNED, 0, 3), (Kind.EVIDENCE, 5, 5)]


def test_a_congested_ledger_stays_small_enough_for_a_plan():
    chronicle, chance = Chronicle(OWNER, None), random.Random(1)
    for _ in range(400):
        noise = base64.b85encode(chance.randbytes(4000)).decode()  # which does not compress
        chronicle.append(Entry(1, 1, "Answered", evidence={"said": [noise]}))
    assert len(packing.pack_lines(chronicle.lines)) < 900 << 10


def test_an_entry_for_another_revision_is_caught_even_if_signed():
    entries = run_of(1)
    entries[2] = Entry(1, 1, "Performed", revision=run_of(2)[0].revision)
    assert wrong(written(entries)) == [(Kind.UNANCHORED, 2, 2)]
    entries = run_of(1)
    entries[0].evidence["spec"] = {"goals": []}
    assert wrong(written(entries)) == [(Kind.UNANCHORED, 0, 0)]


def test_a_lost_plan_is_a_gap():
    lost = Entry(2, 1, ledger.LOST, "its plan is missing", evidence={"gap": True})
    assert wrong(written([*run_of(1), lost])) == [(Kind.GAP, 4, 4)]


@pytest.mark.parametrize(("unsealed", "firsts"), [(0, [0, 4, 8, 12]), (1, [0, 4]), (5, [0])])
def test_pruning_spares_the_run_that_the_plan_has_not_finished_with(unsealed, firsts):
    history = History.parse(written(THREE, unsealed))
    assert [record.first for record in prunable(history, live=False)] == firsts


def test_pruning_spares_the_last_run_of_an_intent_whose_plan_is_lost():
    history = History.parse(written(THREE, unsealed=1) | {"tail": None})
    assert [record.first for record in prunable(history, live=True)] == [0, 4]


def test_a_history_without_its_plan_is_pruned_no_further_than_the_plan_would_allow():
    history = History.parse(written(THREE) | {"tail": None})
    firsts = [[r.first for r in prunable(history, live=True, held_from=n)] for n in (3, 5, 12)]
    assert firsts == [[], [0], [0, 4]]


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from leaves(value[key], (*path, key))


@seed(3)
@settings(max_examples=max(100, EXAMPLES), deadline=None, database=None)
@given(
    st.lists(st.integers(0, 3), min_size=1, max_size=4),
    st.integers(0, 2),
    st.randoms(use_true_random=True),
)
def test_no_change_to_what_a_history_says_goes_unnoticed(runs, unsealed, chance):
    entries = [e for n, w in enumerate(runs, 1) for e in run_of(n, w, chance.choice([5, 9000]))]
    found = written(entries, unsealed)
    before = History.parse(found)
    assert faults(before, KEYS) == []
    *route, key = chance.choice(list(leaves(found)))
    parent = found
    for step in route:
        parent = parent[step]
    value = parent[key]
    if isinstance(value, str) and chance.random() < 0.8:
        at = chance.randrange(len(value))
        parent[key] = value[:at] + chance.choice(["", "0", "x", "\n", '"']) + value[at + 1 :]
    elif isinstance(value, int):
        parent[key] += chance.choice([-1, 1])
    else:
        del parent[key]
    try:
        after = History.parse(found)
    except ValueError:
        return

    def said(history):
        attested = ((r, r.spec.attestation) for r in history.sealed)
        statements = [a and history.statement(record, a) for record, a in attested]
        when = history.tail and history.tail.checkpoint.at
        return history.subject, history.entries, statements, when

    assert faults(after, KEYS) or said(after) == said(before)
