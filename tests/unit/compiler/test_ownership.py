from hypothesis import given, settings
from hypothesis import strategies as st

from intentctl.compiler import ownership

US = "intentctl/home/it"


def entry(manager, keys, operation="Apply", **more):
    owned = {"f:data": {f"f:{key}": {} for key in keys}}
    return {"manager": manager, "operation": operation, "fieldsV1": owned, **more}


def entries(**keys):
    return [entry(US if name == "us" else name, owned) for name, owned in keys.items() if owned]


def live(listed):
    return {"metadata": {"uid": "new", "managedFields": listed}}


def by_manager(listed):
    return {found["manager"]: found for found in listed}


@settings(derandomize=True, database=None, deadline=None)
@given(*[st.sets(st.sampled_from("abcd"))] * 4)
def test_restoring_returns_what_was_taken_and_keeps_what_others_gained(helm, ours, taken, gained):
    before, after = entries(helm=helm, us=ours), entries(helm=helm - taken, us=taken)
    gained = {key.upper() for key in gained}
    now = entries(helm=helm - taken | gained, us=taken, late="z")
    result = ownership.restored(live(now), before, after, US)
    assert by_manager(result) == by_manager(entries(helm=helm | gained, us=ours, late="z"))


def test_a_field_that_its_manager_has_dropped_since_is_not_returned():
    before, after = entries(helm="ab"), entries(helm="b", us="a")
    assert ownership.restored(live(entries(us="a")), before, after, US) == entries(helm="a")


def test_losses_name_only_the_fields_that_were_taken():
    before, after = entries(helm="ab", hpa="c"), entries(helm="b", hpa="c", us="a")
    assert ownership.losses(before, after) == entries(helm="a")


def test_long_names_still_give_each_intent_its_own_manager():
    one, other = (ownership.manager_name("n" * 63, "i" * 62 + last) for last in "ab")
    assert one != other and len(one) == len(other) == 128


def test_only_another_intents_manager_is_a_rival():
    listed = [*entries(helm="a", us="b"), entry("intentctl/home/patcher", "c", "Update")]
    assert ownership.other_intents(listed, US) == {"intentctl/home/patcher"}


def test_an_object_is_ours_by_its_uid_or_our_mark_on_its_content():
    assert ownership.made_by(live([]), US, "new")
    assert ownership.made_by(live(entries(us="a")), US, "old")
    assert not ownership.made_by(live([entry(US, "a", subresource="status")]), US, "old")
