"""The errors that users are shown."""


class ThrongError(Exception):
    """Something the user can put right. The message is one sentence naming the cause, shown without a traceback."""
