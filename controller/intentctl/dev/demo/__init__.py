"""`intentctl demo`: one release, through real kubectl, on a temporary stack."""

from intentctl.dev.demo.story import play

__all__ = ["play"]
