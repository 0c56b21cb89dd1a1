"""Load the thresholds of the kernels in use, and let tuning and tests move them."""
from _mparith.kernels.select import chosen
from _mparith.limbs.tuned import SMALLEST, TUNED


def current() -> dict[str, int]:
    return thresholds


def override(**sizes: int) -> None:
    """Change thresholds for the whole process. No other thread may be computing."""
    global thresholds
    for name, size in sizes.items():
        if size < SMALLEST[name]:
            raise ValueError(f"{name} must be at least {SMALLEST[name]}")
    thresholds = current() | sizes


override(**TUNED[chosen])
