"""Breaks the library one line at a time, and sees what turns red. The checkout is never changed."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import blind
from faulty import LIBRARY, ROOT, build


class Mutation:
    """An entry of mutations.txt."""

    def __init__(self, entry):
        self.entry = entry
        heading, old, new = entry.splitlines()
        name, *self.guards = heading.split()
        self.path, self.old, self.new = LIBRARY / name, old[2:], new[2:]

    def apply(self):
        text, count = re.subn(r"\s+".join(map(re.escape, self.old.split())), lambda _: self.new,
                              self.path.read_text())
        assert count == 1, f"{self.path} holds this {count} times: {self.old}"
        return text


def mutations():
    entries = Path(__file__).with_name("mutations.txt").read_text().strip().split("\n\n")
    return [Mutation(entry) for entry in entries if not entry.startswith("#")]


def red_claims(program, pattern):
    done = subprocess.run([program, "verify", pattern, "--json", "--golden", ROOT / "golden"],
                          capture_output=True, timeout=600)
    claims = json.loads(done.stdout)["claims"]
    return {claim["id"] for claim in claims if claim["verdict"] == "fail"}


def try_out(mutation):
    with tempfile.TemporaryDirectory() as folder:
        built = build(mutation.path, mutation.apply(), Path(folder), ["bayescheck"])
        assert built, f"this does not compile:\n{mutation.entry}"
        program = f"{folder}/bayescheck"
        unseen = sorted(set(mutation.guards) - red_claims(program, ":".join(mutation.guards)))
        verdict = f"UNSEEN by {unseen}, seen by {red_claims(program, '*')}" if unseen else "caught"
    print(f"{mutation.path.name}: {mutation.old} → {mutation.new}: {verdict}", flush=True)
    return not unseen


def run_listed(pool, texts):
    chosen = [mutation for mutation in mutations()
              if not texts or any(text in mutation.entry for text in texts)]
    caught = sum(pool.map(try_out, chosen))
    print(f"{caught} of {len(chosen)} faults are caught by every claim that guards them")
    return 0 < caught == len(chosen)


def main():
    parser = argparse.ArgumentParser(prog="./run mutate", description=__doc__)
    parser.add_argument("texts", nargs="*", metavar="TEXT",
                        help="only the faults whose entry, or whose FILE:LINE, holds one of these")
    parser.add_argument("--random", type=int, metavar="N",
                        help="try N blind faults, in place of those in mutations.txt")
    parser.add_argument("--seed", type=int, default=1, help="chooses the blind faults")
    parser.add_argument("--folders", nargs="+", default=blind.FOLDERS, metavar="FOLDER",
                        choices=[*blind.FOLDERS, *blind.GATES],
                        help="where the blind faults go, such as stats or check/density")
    given = parser.parse_args()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        if given.random is None:
            return run_listed(pool, given.texts)
        return blind.run(pool, given.random, given.seed, given.folders, given.texts)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
