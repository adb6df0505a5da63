"""The one exception that users see."""


class CopyelimError(Exception):
    """Bad input, options or environment. The message names the cause; the command line exits 2."""
