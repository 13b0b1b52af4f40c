"""The whole system, judged from outside. docs/evaluation.md has the method."""
