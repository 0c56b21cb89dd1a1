import math
import sys

import pytest

from examples import spanning_trees

pytestmark = pytest.mark.once


@pytest.mark.parametrize("rows, columns", [(1, 1), (1, 5), (2, 2), (3, 4), (9, 12)])
def test_the_count_is_the_product_of_the_eigenvalues(rows, columns):
    down, across = ([2 - 2 * math.cos(math.pi * i / n) for i in range(n)] for n in (rows, columns))
    expected = math.prod([x + y for x in down for y in across][1:]) / (rows * columns)
    assert float(spanning_trees.spanning_trees(rows, columns)) == pytest.approx(expected, rel=1e-11)


def test_the_program(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["spanning_trees.py", "4"])
    spanning_trees.main()
    assert capsys.readouterr().out == "The 4 by 4 grid has 100352 spanning trees.\n"


def test_the_program_refuses_an_empty_grid(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["spanning_trees.py", "3", "0"])
    with pytest.raises(SystemExit):
        spanning_trees.main()
    assert "at least one row" in capsys.readouterr().err
