"""How long a user waits for each verdict, and how much evidence a fault takes.

usage: verdicts.py BUILD [SEEDS]
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

RIGHT = (Path(__file__).parents[2] / "docs/examples/sampler.py").read_text()


def timed(*arguments, program=()):
    started = time.monotonic()
    done = subprocess.run([BUILD / "bayescheck", *map(str, arguments), "--json", *program],
                          cwd=FOLDER, capture_output=True)
    return json.loads(done.stdout)["verdict"], time.monotonic() - started


def check(script, *options):
    (FOLDER / "sampler.py").write_text(script)
    return timed("check", "sampler", *options, program=["--", sys.executable, "sampler.py"])


def slow(seconds_a_step, states="u"):
    pause = f"time.sleep({seconds_a_step} * len(u) * request['steps'])"
    return "import time\n" + RIGHT.replace("    return u\n", f"    {pause}\n    return {states}\n")


def table(name, header, *columns):
    np.savetxt(FOLDER / name, np.column_stack(columns), delimiter=",", header=header, comments="")
    return name


def prior_draws(name, x):
    header = "".join(f"x{k}," for k in range(x.shape[1])) + "loglik"
    return table(name, header, x, -((x - 1) ** 2).sum(axis=1) / 100)


def long_chains(fits=1000):
    """The size of replies that cost their program nothing, and the time to judge them."""
    rng, lines = np.random.default_rng(1), []
    for _ in range(fits):
        truth, *chains = ({"x": x.tolist(), "loglik": (-x**2).sum(-1).tolist()}
                          for x in map(rng.standard_normal, [10, (1000, 10), (1000, 10)]))
        lines.append(json.dumps({"truth": truth, "chains": chains}))
    (FOLDER / "replies").write_text("\n".join(lines) + "\n")
    program = "import os\nfor line in open('replies', 'rb', 2**20): input(); os.write(1, line)"
    verdict, seconds = timed("check", "calibration", "--draws", fits,
                             program=["--", sys.executable, "-c", program])
    return (FOLDER / "replies").stat().st_size / 1e6, verdict, seconds


def row(work, verdict, seconds, target):
    missed = ", missed" * (target is not None and seconds > target)
    print(f"| {work} | {verdict} | {seconds:.2g} s | {f'{target} s' if target else ''}{missed} |",
          flush=True)


def main(seeds=20):
    print("| work | verdict | time | target |\n| --- | --- | --- | --- |")
    row("`verify`", *timed("verify"), 60)
    row("`check sampler`, a right pCN in NumPy", *check(RIGHT), 15)
    noisy = RIGHT.replace("+ beta * noise", "+ 1.005 * beta * noise")
    verdicts, times = zip(*(check(noisy, "--seed", k + 1) for k in range(seeds)))
    row(f"the same with 0.5% too much noise, on the slowest of {seeds} seeds",
        f"{verdicts.count('fail')} of {seeds} fail", max(times), None)
    row("a sampler that takes 1 ms a step, and is 1 sd off only in the last problem",
        *check(slow(1e-3, "u + (len(mean) == 48)")), 10)
    size, *result = long_chains()
    row(f"`check calibration`, on {size:.0f} MB of long chains", *result, round(size / 200, 1))
    rng = np.random.default_rng(1)
    for rows in (10**5, 10**6):
        h = np.logspace(0, -6, rows)
        errors = table("errors.csv", "h,error", h, h**2 * rng.lognormal(0, 0.1, rows))
        row(f"`rate`, {rows:,} rows", *timed("rate", errors, "--expect", 2), None)
    x, y = rng.standard_normal((2, 8000, 50))
    for name, other, options in [("independent", 1.1 * y, []), ("paired", 1.1 * x, ["--paired"])]:
        row(f"`sensitivity`, 8,000 {name} draws in 50 dimensions",
            *timed("sensitivity", prior_draws("a.csv", x), prior_draws("b.csv", other), *options),
            None)
    print(flush=True)
    subprocess.run([BUILD / "tests/fault_zoo", "effort", str(5 * seeds)], check=True)


with tempfile.TemporaryDirectory() as temporary:
    BUILD, FOLDER = Path(sys.argv[1]).resolve(), Path(temporary)
    main(*map(int, sys.argv[2:]))
