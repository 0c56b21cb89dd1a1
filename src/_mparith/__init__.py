"""The private compiled core of mparith. Import `mparith` instead."""


def publish(namespace: dict[str, object], names: list[str]) -> None:
    """Make these functions report the public module, so that a pickle of one names it there."""
    for member in map(namespace.get, names):
        if member.__module__.startswith(("_mparith.", f"{namespace['__name__']}._")):
            member.__module__ = str(namespace["__name__"])
