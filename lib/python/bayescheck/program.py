"""Finds the program and runs it, and turns its verdict into a result or an exception."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from .server import Answer, Server

VERSION = "0.2.0"
HOW_TO_GET_IT = f"""Get bayescheck {VERSION}: in a checkout, `./run build` leaves it at \
build/release/bayescheck, and `./run package` makes a .deb. Put it on the PATH, or set BAYESCHECK \
to its path. `pip install lib/python` installs the client of the same checkout."""

Result = dict[str, Any]


def find_program() -> str:
    name = os.environ.get("BAYESCHECK") or "bayescheck"
    program = shutil.which(name)
    if program is None:
        raise RuntimeError(f'The program "{name}" is not found. {HOW_TO_GET_IT}')
    said = subprocess.run([program, "--version"], stdin=subprocess.DEVNULL, capture_output=True,
                          text=True, errors="replace")
    if said.stdout.strip() != f"bayescheck {VERSION}":
        raise RuntimeError(f"{program} does not match this client: its --version gives "
                           f"{(said.stdout or said.stderr).strip()[:200]!r}. {HOW_TO_GET_IT}")
    return program


def arguments(options: Mapping[str, Any], folder: Path) -> list[str]:
    words = []
    for keyword, value in options.items():
        name = "--" + keyword.rstrip("_").replace("_", "-")
        if isinstance(value, Mapping):  # in place of a JSON file
            text = json.dumps(value, default=lambda array: np.asarray(array).tolist())
            (value := folder / keyword).write_text(text)
        elif isinstance(value, (list, tuple, set, np.ndarray)):
            value = ",".join(map(str, value)) or None
        if value is not None and value is not False:
            words.append(name if value is True else f"{name}={value}")
    return words


def with_keywords(message: str) -> str:
    """The program's advice in Python's words: --skip a,b is skip="a,b"."""
    message = re.sub(r"(?<!\S)--(skip|kind) ([\w,-]*\w)", r'\1="\2"', message)
    message = re.sub(r"(?<!\S)--(steps|seconds|draws|particles) (\d+)", r"\1=\2", message)
    message = re.sub(r"(?<!\S)--(strict|independent)\b", r"\1=True", message)
    return re.sub(r"(?<!\S)--(steps|seconds|draws|particles|slack|timeout)\b", r"\1=…", message)


def diagnosis(result: Result, failures: list[Result]) -> str:
    lines = [f"{result['verdict']}: {result['summary']}"]
    for finding in failures:
        lines.append(f"wrong: {finding['check']}")
        lines += [f"  {key:10} {finding[key]:.10g}" for key in ("expected", "observed")
                  if finding[key] is not None]
        if finding["diagnosis"] != result["summary"]:
            lines.append(f"  diagnosis  {finding['diagnosis']}")
    return "\n".join(lines)


def run(check: Sequence[str], answer: Answer, options: Mapping[str, Any]) -> Result:
    """Runs `bayescheck check …` on the answers, unless `check` goes on to name files."""
    __tracebackhide__ = True
    with tempfile.TemporaryDirectory() as name, closing(Server(answer)) as server:
        folder = Path(name)
        relay = ["--", *server.command] if len(check) == 1 else []
        if relay and not options.get("report") and not options.get("case"):
            options = {**options, "case": folder / "case"}  # a test leaves no file unasked
        command = [find_program(), "check", *check, "--json", *arguments(options, folder)]
        with open(folder / "out", "w") as out, open(folder / "errors", "w") as errors:
            program = subprocess.Popen(command + relay, stdin=subprocess.DEVNULL, stdout=out,
                                       stderr=errors, pass_fds=[server.far_end.fileno()])
        try:
            server.serve()
        except BaseException:
            program.terminate()  # it then ends all that it started
            raise
        finally:
            program.wait()
        output, complaint = ((folder / file).read_text("utf-8", "replace").strip()
                             for file in ("out", "errors"))

    result: Result = json.loads(output) if output.startswith("{") else {}
    if program.returncode == 0 and result.get("verdict") == "pass":
        return result
    failures = [finding for finding in result.get("findings", []) if finding["fails"]]
    for label, error in server.errors.items():
        if any(label in finding["diagnosis"] for finding in failures):
            raise error
    if program.returncode in (1, 3) and "verdict" in result:
        message = with_keywords(diagnosis(result, failures))
    else:
        message = f"no verdict: {complaint or f'the program ended with {program.returncode}'}"
    if options.get("seed") == "random" and "seed" in result:
        message += f"\nseed={result['seed']} repeats this run."
    if " --" in message and "verdict" not in result:
        message += "\nIn Python an option is a keyword, with no dashes."
    raise AssertionError(message)
