"""Recipe: how an outcome breaks into smaller ones."""

from typing import Any, Literal

from pydantic import Field

from intentctl.api.base import Json, Keywords, Model, Resource, Text
from intentctl.api.intent import Goal
from intentctl.api.outcomes import INPUTS

VERSION = r"^(0|[1-9][0-9]{0,5})(\.(0|[1-9][0-9]{0,5})){2}$"


class Parameter(Model):
    """One input that a goal may give."""

    name: str = Field(pattern=r"^[a-zA-Z][_a-zA-Z0-9]*$", max_length=63)
    """Its key in the goal's inputs. The Recipe's expressions read it as `params.<name>`."""
    description: Text | None = None
    """What it means."""
    type: Literal["string", "integer", "number", "boolean", "array", "object"] = "string"
    """The JSON type of its value."""
    default: Any = None
    """Its value if the goal gives none. Without one, the parameter is required."""


class Phrase(Model):
    """A way to ask for the outcome in a controlled intent."""

    language: Literal["en", "zh-Hant", "zh-Hans"]
    """English, or Traditional or Simplified Chinese."""
    text: str = Field(min_length=1, max_length=256)
    """The words, with `{name}` in the place of each parameter that they give, `(one|another)`
    for a choice and `[words]` for what may be left out. It must give every required parameter."""


class RecipeSpec(Model):
    """An outcome, and the goals that reach it."""

    rules = (
        (f"!(self.provides in {sorted(INPUTS)})", "a Recipe cannot replace a built-in outcome"),
    )

    provides: str = Field(pattern=r"^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$", max_length=200)
    """The outcome, such as deployment.released."""
    version: str = Field(pattern=VERSION, max_length=20)
    """Such as 1.2.0. The highest is used, unless a goal's outcome is `<provides>@<version>`."""
    description: Text | None = None
    """What it does."""
    phrases: list[Phrase] | None = Field(default=None, max_length=32)
    """Ways to ask for it in words."""
    keywords: Keywords | None = None
    """Further words, in any language, by which a request is recognised as being about it."""
    parameters: list[Parameter] = Field(default_factory=list, max_length=100)
    """The inputs that it takes."""
    goals: list[Goal] = Field(min_length=1, max_length=200)
    """As in an Intent. Their expressions read `params`, and each other through `goals`."""
    outputs: Json = Field(default_factory=dict)
    """The outputs of the goal that used the Recipe, written like inputs."""


class Recipe(Resource):
    """Breaks an outcome into smaller ones, for the Intents in its namespace. One in the
    controller's namespace serves all namespaces."""

    plural = "recipes"
    short_names = ("rcp",)
    written_by_users = True
    columns = (
        ("Provides", "string", ".spec.provides"),
        ("Version", "string", ".spec.version"),
        ("Description", "string", ".spec.description"),
    )

    spec: RecipeSpec
    """An outcome, and the goals that reach it."""
