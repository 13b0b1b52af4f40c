"""The local stack's one error."""


class StackError(Exception):
    """The stack cannot do what was asked. The message says why, and what to do."""
