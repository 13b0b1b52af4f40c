"""Controlled intent: a short form in English or Chinese that compiles with no model."""

from intentctl.language.controlled.form import language_of, looks_controlled
from intentctl.language.controlled.reading import parse
from intentctl.language.controlled.rendering import render
from intentctl.language.controlled.sentences import prohibitions

__all__ = ["language_of", "looks_controlled", "parse", "prohibitions", "render"]
