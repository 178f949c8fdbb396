"""The package's one family of errors."""


class SmartReplyError(Exception):
    """Something the user can mend. The message is one line that names the cause."""
