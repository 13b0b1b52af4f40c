"""Gathers the facts that the pure parts need, and carries out their commands."""
