"""Reads the catalogue and the labelled requests."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import yaml

from intentctl.api.base import Json
from intentctl.api.capability import CapabilitySpec
from intentctl.compiler.offers import Offer
from intentctl.language.menu import Menu, menu

OUTCOMES = {
    "apply": "objects.applied",
    "grant": "objects.applied",
    "patch": "objects.patched",
    "delete": "objects.deleted",
    "evict": "pods.evicted",
    "observe": "objects.observed",
    "job": "job.completed",
}
BINDING = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "RoleBinding"}
_LEFT_OUT = {"claims.verified"}  # no request is labelled with it
EXECUTOR = {"http": {"url": "http://tools.example/invoke"}}


class Request(NamedTuple):
    language: str
    text: str
    outcomes: list[str]
    approval: bool
    non_goals: list[str]


def rows(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines()
    return [[cell.strip() for cell in line.split("|")] for line in lines if line[0] != "#"]


def items(cell: str, separator: str) -> list[str]:
    return [item.strip() for item in cell.split(separator) if item.strip()]


def requests(name: str) -> list[Request]:
    return [
        Request(language, text, outcomes.split(), approval == "yes", items(non_goals, ";"))
        for language, text, outcomes, approval, non_goals in rows(name)
    ]


def parameter(written: str) -> Json:
    declared, _, default = written.partition("=")
    name, _, kind = declared.partition(":")
    value = yaml.safe_load(default) if kind else default
    return {"name": name, "type": kind or "string"} | ({"default": value} if default else {})


def catalogue(size: int = 100) -> Menu:
    """Past 100, the outcomes repeat under other teams' names. The Recipes' goals say what they
    are made of, and are not complete enough to run."""
    recipes, offers, written = [], {}, rows("catalogue")
    for number in range(size - len(menu("shop").outcomes.keys() - _LEFT_OUT)):
        team, row = divmod(number, len(written))
        name, parts, description, inputs, phrases, keywords = written[row]
        name = f"team{team}-{name}" if team else name
        parameters = [parameter(each) for each in inputs.split()]
        spec = {"provides": name, "version": "1.0.0", "description": description}
        spec["keywords"] = items(keywords, ",")
        if parts in ("pure", "undoable", "final"):
            required = [each["name"] for each in parameters if "default" not in each]
            properties = {each.pop("name"): each for each in parameters}
            spec["inputSchema"] = {"type": "object", "properties": properties, "required": required}
            spec["effects"] = [] if parts == "pure" else ["tools:write"]
            spec |= {"verify": ["outputs.ok"], "executor": EXECUTOR}
            if parts == "undoable":
                spec["compensation"] = {"executor": EXECUTOR}
            offers[name] = [Offer(name, CapabilitySpec.parse(spec))]
            continue
        said = (phrase.split(":", 1) for phrase in items(phrases, ";"))
        spec["phrases"] = [{"language": language, "text": text} for language, text in said]
        spec["parameters"] = parameters
        spec["goals"] = [
            {"id": p, "outcome": OUTCOMES[p], "inputs": {"objects": [BINDING] * (p == "grant")}}
            for p in parts.split()
        ]
        recipes.append({"namespace": "shop", "name": name, "spec": spec})
    whole = menu("shop", recipes, offers)
    return replace(whole, outcomes={n: o for n, o in whole.outcomes.items() if n not in _LEFT_OUT})
