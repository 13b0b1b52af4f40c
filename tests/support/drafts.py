"""A model's answers, and a menu with the chart's Recipes."""

import json
from pathlib import Path

import yaml

from intentctl.language.menu import menu

RECIPES = Path(__file__).parents[2] / "charts/intent-controller/recipes"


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


def completion(answer, finish="stop"):
    content = answer if isinstance(answer, str) else json.dumps(answer)
    return {"choices": [{"message": {"content": content}, "finish_reason": finish}]}


def saying(*readings):
    """An Operator's behaviour."""
    return lambda _: lambda handler: handler.say(200, completion({"readings": [*readings]}))
