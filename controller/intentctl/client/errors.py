"""The client layer's one error. Cheap to import."""


class ClientError(Exception):
    """What was asked cannot be done. The message names the cause, and may hold users' text."""
