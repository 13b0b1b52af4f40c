import dataclasses

import pytest

from intentctl.compiler.copying import replace
from intentctl.engine.state import Cause, Run
from intentctl.engine.transitions import Stage

RUN = Run(3, Cause.EDITED, "revision", "", ("author",), 10.0, spent=2)


def test_it_gives_what_the_standard_one_gives():
    for field in dataclasses.fields(Run):
        change = {field.name: "changed"}
        assert replace(RUN, **change) == dataclasses.replace(RUN, **change) != RUN


def test_an_unknown_field_is_refused():
    with pytest.raises(KeyError, match="stag"):
        replace(RUN, stag=Stage.FAILED)
