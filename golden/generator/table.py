"""A golden file and its text. docs/suite.md describes the format."""

import json
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from mpmath import mp, mpf

# mpmath has no type stubs.
Real: TypeAlias = Any

mp.dps = 50
WRITTEN_DIGITS = 20
COMPUTED = f"golden/generator, with mpmath at {mp.dps} digits"


@dataclass(frozen=True)
class Table:
    """Inputs are Python numbers, which are the doubles that the library reads."""

    name: str
    formula: str
    tolerances: dict[str, dict[str, float]]
    accuracy: str
    rows: list[dict[str, Real]]
    parameters: dict[str, float] = field(default_factory=dict)
    origin: str = COMPUTED

    def text(self) -> str:
        header = {
            "format": 1,
            "formula": self.formula,
            "origin": self.origin,
            "parameters": self.parameters,
            "tolerances": self.tolerances,
            "accuracy": self.accuracy,
            "row_count": len(self.rows),
        }
        lines = [f'  "{key}": {json.dumps(value)},\n' for key, value in header.items()]
        rows = ",\n".join(f"    {{{_cells(row)}}}" for row in self.rows)
        return f'{{\n{"".join(lines)}  "rows": [\n{rows}\n  ]\n}}\n'


def _cells(row: dict[str, Real]) -> str:
    return ", ".join(f'"{name}": {_number(value)}' for name, value in row.items())


def _number(value: Real) -> str:
    return str(mp.nstr(value, WRITTEN_DIGITS)) if isinstance(value, mpf) else json.dumps(value)


def relative(tolerance: float, absolute: float = 0) -> dict[str, float]:
    return {"relative": tolerance} | ({"absolute": absolute} if absolute else {})
