"""Each study runs a command on many generated inputs whose truth is known by another route.

usage: python3 STUDY.py [COUNT [SEED]]    The tests run the same studies with small counts.
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

BUILD = Path(os.environ.get("BAYESCHECK_BUILD", Path(__file__).parents[2] / "build/release"))


def run(files, *arguments):
    """The command's JSON, or its refusal. A file is text, or a dict of columns."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            if isinstance(content, str):
                Path(folder, name).write_text(content)
            else:
                np.savetxt(Path(folder, name), np.column_stack(list(content.values())),
                           delimiter=",", header=",".join(content), comments="")
        words = [str(word) for word in arguments]
        words.insert(words.index("--") if "--" in words else len(words), "--json")
        done = subprocess.run([BUILD / "bayescheck", *words], cwd=folder, capture_output=True,
                              text=True)
    assert done.returncode in (0, 1, 2, 3), done.stderr
    return {"refused": done.stderr} if done.returncode == 2 else json.loads(done.stdout)


def trials(trial, count, seed=1):
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(trial, [np.random.default_rng([seed, k]) for k in range(count)],
                             chunksize=4))


def main(report):
    report(*map(int, sys.argv[1:]))
