"""Builds the program once for each fault in mutations.txt, and sees that its guards turn red.

The checkout is never changed: the faulty file is compiled from a copy, and linked ahead of the
library. usage: mutate.py [TEXT]    only the faults whose entry holds TEXT
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build/release"


class Mutation:
    def __init__(self, entry):
        self.entry = entry
        heading, old, new = entry.splitlines()
        name, *self.guards = heading.split()
        self.path, self.old, self.new = ROOT / "lib/bayescheck" / name, old[2:], new[2:]

    def apply(self):
        text, count = re.subn(r"\s+".join(map(re.escape, self.old.split())), lambda _: self.new,
                              self.path.read_text())
        assert count == 1, f"{self.path} holds this {count} times: {self.old}"
        return text


def mutations():
    entries = Path(__file__).with_name("mutations.txt").read_text().strip().split("\n\n")
    return [Mutation(entry) for entry in entries if not entry.startswith("#")]


def build(mutation, folder):
    source, compiled, program = (f"{folder}/faulty{suffix}" for suffix in (".cpp", ".o", ""))
    Path(source).write_text(mutation.apply())
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    words = shlex.split(next(c["command"] for c in commands if c["file"] == str(mutation.path)))
    subprocess.run([*words[:words.index("-o")], "-w", "-o", compiled, "-c", source], check=True)
    link = subprocess.check_output(["ninja", "-t", "commands", "-s", "bayescheck"], cwd=BUILD)
    subprocess.run(link.decode().replace("-o bayescheck", shlex.join([compiled, "-o", program])),
                   shell=True, cwd=BUILD, check=True)
    return program


def red_claims(program, pattern):
    done = subprocess.run([program, "verify", pattern, "--json", "--golden", ROOT / "golden"],
                          capture_output=True, timeout=600)
    claims = json.loads(done.stdout)["claims"]
    return {claim["id"] for claim in claims if claim["verdict"] == "fail"}


def try_out(mutation):
    with tempfile.TemporaryDirectory() as folder:
        program = build(mutation, Path(folder))
        blind = sorted(set(mutation.guards) - red_claims(program, ":".join(mutation.guards)))
        verdict = f"UNSEEN by {blind}, seen by {red_claims(program, '*')}" if blind else "caught"
    print(f"{mutation.path.name}: {mutation.old} → {mutation.new}: {verdict}", flush=True)
    return not blind


if __name__ == "__main__":
    chosen = [mutation for mutation in mutations() if "".join(sys.argv[1:]) in mutation.entry]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        caught = sum(pool.map(try_out, chosen))
    print(f"{caught} of {len(chosen)} faults are caught by every claim that guards them")
    sys.exit(0 if caught == len(chosen) else 1)
