"""Writes conflict.json, from the closed form and with none of the code that it checks."""

import json
from pathlib import Path

from mpmath import hypot, mp, mpf, sqrt

mp.dps = 50


def ratio(y: int) -> float:
    narrow, wide = mpf(1) / 2, mpf(4) / 5  # each is the posterior variance, and the weight of y
    return float(hypot((wide - narrow) * y, sqrt(wide) - sqrt(narrow)))


rows = [{"y": y, "ratio": ratio(y)} for y in (10, 100, 1000)]
table = {
    "format": 1,
    "formula": "hypot(3y/10, sqrt(4/5) - sqrt(1/2))",
    "origin": "generate.py, with mpmath at 50 digits",
    "parameters": {},
    "tolerances": {"ratio": {"relative": 1e-14}},
    "accuracy": "a few roundings",
    "row_count": len(rows),
    "rows": rows,
}
Path(__file__).with_name("conflict.json").write_text(json.dumps(table, indent=2) + "\n")
