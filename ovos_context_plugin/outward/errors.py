"""The one exception of a call that fails."""


class ServiceError(RuntimeError):
    """A server gave no usable answer. The message never quotes a request or a reply."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        """The HTTP status, if that was the fault."""
