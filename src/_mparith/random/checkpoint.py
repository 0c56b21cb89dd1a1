"""A pause for long loops. This file must stay interpreted."""


def checkpoint() -> None:
    """Do nothing. Entering it, the interpreter runs signal handlers and lets other threads in."""
