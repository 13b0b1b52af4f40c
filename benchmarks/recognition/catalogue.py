"""Reads the catalogue and the labelled requests."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import yaml

from intentctl.api import outcomes as built_in
from intentctl.api.base import Json
from intentctl.api.capability import CapabilitySpec
from intentctl.compiler.offers import Offer
from intentctl.language.menu import Menu, menu

BINDING = {
    "apiVersion": "rbac.authorization.k8s.io/v1",
    "kind": "RoleBinding",
    "metadata": {"name": "granted"},
}
PARTS = {
    "apply": {"outcome": built_in.APPLIED, "inputs": {"objects": []}},
    "grant": {"outcome": built_in.APPLIED, "inputs": {"objects": [BINDING]}},
    "patch": {"outcome": built_in.PATCHED, "inputs": {"objects": []}},
    "delete": {"outcome": built_in.DELETED, "inputs": {"objects": []}},
    "evict": {"outcome": built_in.EVICTED, "inputs": {"objects": []}},
    "observe": {"outcome": built_in.OBSERVED, "inputs": {"objects": []}},
    "job": {"outcome": built_in.JOB, "inputs": {"image": "registry.example/tools:1"}},
}
_LEFT_OUT = {built_in.VERIFIED}  # no request is labelled with it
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


def by_language(scores: list[tuple[Request, Counter[str]]]) -> dict[str, Counter[str]]:
    return {
        language: sum((n for r, n in scores if language in (r.language, "all")), Counter())
        for language in ("en", "zh-Hant", "zh-Hans", "all")
    }


def parameter(written: str) -> Json:
    declared, _, default = written.partition("=")
    name, _, kind = declared.partition(":")
    value = yaml.safe_load(default) if kind else default
    return {"name": name, "type": kind or "string"} | ({"default": value} if default else {})


def catalogue(size: int = 100) -> Menu:
    """Past 100, the outcomes repeat under other teams' names. The Recipes compile, but their goals
    only say what they are made of."""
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
        spec["goals"] = [{"id": part} | PARTS[part] for part in parts.split()]
        recipes.append({"namespace": "shop", "name": name, "spec": spec})
    whole = menu("shop", recipes, offers)
    return replace(whole, outcomes={n: o for n, o in whole.outcomes.items() if n not in _LEFT_OUT})
