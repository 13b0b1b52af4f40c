"""A model's answers, and a menu with the chart's Recipes."""

import json

import yaml

from intentctl.language.menu import menu
from tests.support.checkout import ROOT

RECIPES = ROOT / "charts/intent-controller/recipes"


def shipped(*more, offers=None):
    recipes = [*(yaml.safe_load(path.read_text()) for path in sorted(RECIPES.iterdir())), *more]
    listed = [
        {"namespace": "shop", "name": r["metadata"]["name"], "spec": r["spec"]} for r in recipes
    ]
    return menu("shop", listed, offers)


def step(outcome, **inputs):
    return {"outcome": outcome, "inputs": inputs}


def on(outcome, *objects, **inputs):
    return step(f"objects.{outcome}", objects=[*objects], **inputs)


def reading(*goals, **fields):
    return {"goals": [*goals], "forbid": [], "needsApproval": False, "leftOut": []} | fields


def completion(answer=None, finish="stop", **message):
    """A chat completion. An answer that is not text is written as JSON."""
    content = answer if isinstance(answer, str | None) else json.dumps(answer)
    return {
        "model": "small-0611",
        "choices": [{"message": {"content": content, **message}, "finish_reason": finish}],
        "usage": {"prompt_tokens": 20, "completion_tokens": 5, "total_tokens": 25},
    }


def saying(*readings):
    """An Operator's behaviour."""
    return lambda _: lambda handler: handler.say(200, completion({"readings": [*readings]}))
