"""An adapter in another language is a program of its own."""

import subprocess
from pathlib import Path


def test_metrop(tmp_path):
    subprocess.run(["bayescheck", "check", "calibration", "--draws", "1000", "--", "Rscript",
                    Path(__file__).with_name("metrop.R")], cwd=tmp_path, check=True)
