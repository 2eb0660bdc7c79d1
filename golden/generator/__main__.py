"""Writes the golden files, or confirms that it reproduces them. It shares no code with lib/."""

import argparse
import sys
from pathlib import Path

import approximate_filters
import bounds
import darcy
import filtering
import hypotheses
import regression
import sampling
import spectra
import stability

TOPICS = (approximate_filters, bounds, darcy, filtering, hypotheses, regression, sampling, spectra,
          stability)


def differences(folder: Path, texts: dict[str, str]) -> list[str]:
    found = {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.json")}
    problems = [f"{name}: the generator does not write this file" for name in found.keys() - texts]
    for name, text in texts.items():
        if name not in found:
            problems.append(f"{name}: is missing")
        elif found[name] != text:
            pairs = zip(found[name].split("\n") + [""], text.split("\n") + [""])
            line = next((n for n, (a, b) in enumerate(pairs, 1) if a != b), text.count("\n") + 1)
            problems.append(f"{name}: differs from the generator's output at line {line}")
    return sorted(problems)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 golden/generator", description=__doc__)
    parser.add_argument("action", choices=["write", "check"])
    parser.add_argument("folder", type=Path, nargs="?", default=Path(__file__).parent.parent)
    arguments = parser.parse_args()

    texts = {f"{table.name}.json": table.text() for topic in TOPICS for table in topic.tables()}
    if arguments.action == "write":
        arguments.folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (arguments.folder / name).write_text(text, encoding="utf-8")
        return 0
    problems = differences(arguments.folder, texts)
    print("\n".join(problems) or f"the generator reproduces all {len(texts)} files")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
