import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from _mparith import limbs as thresholds

COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("brief", derandomize=True, max_examples=30, **COMMON)
settings.register_profile("quick", derandomize=True, max_examples=100, **COMMON)
settings.register_profile("long", derandomize=False, max_examples=3000, **COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

if hasattr(sys, "set_int_max_str_digits"):
    sys.set_int_max_str_digits(0)


@pytest.fixture
def move_thresholds():
    before = thresholds.current()
    yield thresholds.override
    thresholds.override(**before)


@pytest.fixture(params=["tuned", "smallest"])
def any_thresholds(request, move_thresholds):
    """Also run with every algorithm starting as early as it can, which recurses deeply."""
    if request.param == "smallest":
        move_thresholds(**thresholds.SMALLEST)
