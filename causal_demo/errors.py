"""The one error that users are meant to see."""


class DataError(ValueError):
    """Input that cannot be answered. The message names the cause and the next step."""
