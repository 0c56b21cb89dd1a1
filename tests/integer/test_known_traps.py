"""Small inputs that big-integer libraries have got wrong."""

import pytest

from mparith import Integer
from tests.support import outcome

Z = Integer

CASES = {
    "Z(1) >> 2**70": 0,
    "Z(-1) >> 2**70": -1,
    "Z(0) << 2**70": 0,
    "Z(-1) ** (2**70 + 1)": -1,
    "Z(0) ** 2**70": 0,
    "pow(Z(2), -1, 10)": ValueError,
    "pow(Z(0), -1, 1)": 0,
    "pow(2, 5, Z(1000))": 32,
    "pow(*[Z(2**128 - 159)] * 3)": 0,
    "pow(Z(0), 0, 100)": 1,
    "pow(Z(104), 1, 10)": 4,
    "pow(Z(5), 0, -3)": -2,
    "divmod(Z(2**191), 2**127 + 1)": (2**64 - 1, 2**127 - 2**64 + 1),
    "divmod(Z(4 * 10**96320), 2 * 10**96320)": (2, 0),
    "Z(-(2**128 - 1)) >> 64": -(2**64),
    "int(float(Z(225188150488381457)))": 225188150488381472,
    "format(Z(-5), '05d')": "-0005",
    "format(Z(123), 'x<10b')": "1111011xxx",
    "Z('1 2 3')": ValueError,
    r"Z('12\x003')": ValueError,
    "Z('1_2_3')": 123,
    "Z(-1).to_bytes(0, 'big', signed=True)": OverflowError,
}


@pytest.mark.parametrize(("expression", "expected"), CASES.items(), ids=CASES)
def test_case(expression, expected):
    result = outcome(eval, expression, {"Z": Z})
    assert result == (expected if isinstance(expected, type) else (type(expected), expected))
