class Conflict(Exception):
    """What was asked is well formed, but not possible in the present state. The message is for the user."""

    def __init__(self, message: str, code: str = "conflict") -> None:
        super().__init__(message)
        self.code = code
