"""How small a fault `check sampler` finds in the manual's NumPy pCN, and how long it takes."""

import sys
import time
from pathlib import Path

import common

RIGHT = (Path(__file__).parents[2] / "docs/examples/sampler.py").read_text()


def check(script, *options):
    started = time.monotonic()
    result = common.run({"sampler.py": script}, "check", "sampler", *options, "--",
                        sys.executable, "sampler.py")
    return result["verdict"], time.monotonic() - started


def slow(seconds_a_step, states="u"):
    pause = f"time.sleep({seconds_a_step} * len(u) * request['steps'])"
    return "import time\n" + RIGHT.replace("    return u\n", f"    {pause}\n    return {states}\n")


def report(seeds=20):
    noisy = RIGHT.replace("+ beta * noise", "+ 1.005 * beta * noise")
    for options in ([], ["--pcn"]):
        print("check sampler", *options)
        for name, script in [("right", RIGHT), ("right, at 4 ms a step", slow(4e-3)),
                             ("1 ms a step, and 1 sd off in the last problem",
                              slow(1e-3, "u + (len(mean) == 48)"))]:
            print("  {}: {} in {:.1f} s".format(name, *check(script, *options)), flush=True)
        verdicts, times = zip(*(check(noisy, "--seed", k + 1, *options) for k in range(seeds)))
        print(f"  0.5% too much noise: {verdicts.count('fail')} of {seeds} fail,",
              f"in {min(times):.1f} to {max(times):.1f} s", flush=True)


if __name__ == "__main__":
    common.main(report)
