"""Exit statuses. docs/cli.md says which command gives which."""

from enum import IntEnum

from intentctl.client.errors import ClientError


class Status(IntEnum):
    """2 is a wrong command line. A crash gives 1, and so is never taken for a verdict."""

    OK = 0
    ERROR = 1
    """The command could not do its work."""
    FAULT = 3
    """It did, and the answer is no."""
    NEEDS_PERSON = 4
    UNKNOWN = 5


class StatusError(ClientError):
    def __init__(self, message: str, status: Status) -> None:
        super().__init__(message)
        self.status = status
