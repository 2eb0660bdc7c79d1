"""Checks a Stan model against your simulator. It needs CmdStan, in the folder $CMDSTAN."""

import fcntl
import hashlib
import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from .density import Errors, Indices
from .models import Params, Simulate
from .program import Result
from .unconstrained import Unconstrained, named_draws, require_names, scale_of

DRIVER = Path(__file__).with_name("stan_driver.cpp")


def find_cmdstan() -> Path:
    installed = sorted(Path.home().glob(".cmdstan/cmdstan-*"))
    folder = Path(os.environ.get("CMDSTAN") or (installed[-1] if installed else ""))
    if not (folder / "bin" / "stanc").exists():
        raise RuntimeError("CmdStan is not found. Set CMDSTAN to its folder, as conda-forge's "
                           "package cmdstan does")
    return folder.resolve()


def output_of(*command: str | Path, given: bytes = b"") -> tuple[bytes, str]:
    __tracebackhide__ = True
    done = subprocess.run(command, input=given, capture_output=True)
    errors = done.stderr.decode(errors="replace").strip()
    if done.returncode != 0:
        raise ValueError(errors[-3000:] or f"{command[0]} ended with {done.returncode}")
    return done.stdout, errors


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


def compiled(file: Path) -> tuple[Path, list[str]]:
    """The driver for a model, which is built once for each text, and the model's parameters."""
    __tracebackhide__ = True
    cmdstan = find_cmdstan()
    stanc = cmdstan / "bin" / "stanc", f"--include-paths={file.parent}", file
    parameters = json.loads(output_of(*stanc, "--info")[0])["parameters"]
    with tempfile.NamedTemporaryFile(suffix=".hpp") as translation:
        output_of(*stanc, "--name=model", "--filename-in-msg=the model", f"--o={translation.name}")
        code = Path(translation.name).read_bytes()
    if found := re.search(rb"(\w+) =\s*in__.template read_constrain_unit_vector", code):
        raise ValueError(f"{found[1].decode()} is a unit_vector, whose length is a redundant "
                         "coordinate. Use angles, or divide a normal vector by its length")
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "bayescheck"
    folder = cache.resolve() / digest(DRIVER.read_bytes(), bytes(cmdstan),
                                      output_of(stanc[0], "--version")[0])
    folder.mkdir(parents=True, exist_ok=True)
    program = folder / digest(code)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / DRIVER.name).exists():  # make puts its object beside it
            (folder / DRIVER.name).write_bytes(DRIVER.read_bytes())
        if not program.exists():
            program.with_suffix(".hpp").write_bytes(code)
            output_of("make", "-j2", "-C", cmdstan, "O=1", "PRECOMPILED_HEADERS=false",
                      f"CMDSTAN_MAIN={folder / DRIVER.name}", program)
    return program, list(parameters)


def line_of(values: Any) -> bytes:
    def plain(x: Any) -> Any:
        array = np.asarray(x)
        return (array.astype(int) if array.dtype == bool else array).tolist()
    return json.dumps(values, default=plain).encode() + b"\n"


class StanModel:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.program, self.parameters = compiled(file)
        self.columns: dict[str, Indices] = {}  # of each parameter, in its own shape
        self.size = 0

    def ask(self, task: str, parts: Iterable[bytes]) -> tuple[bytes, str]:
        __tracebackhide__ = True
        try:
            return output_of(self.program, task, str(self.size), given=b"".join(parts))
        except ValueError as error:  # Stan may give only the line that declares a variable
            lines = [self.file.read_text("utf-8", "replace").split("\n")[int(number) - 1]
                     for number in re.findall(r"in 'the model', line (\d+)", str(error))]
            raise ValueError("\n".join([str(error), *lines])) from None

    def find_columns(self, params: Params, data: Any, table: Any) -> None:
        """Stan lays out a matrix by columns, and an array by rows."""
        names = self.ask("names", [line_of(data)])[0].decode().split()
        for name, size in Counter(name.split(".")[0] for name in names).items():
            flat, shape = np.arange(self.size, self.size + size), params[name].shape[1:]
            layouts = ([flat.reshape(shape), flat.reshape(shape, order="F")]
                       if size == np.prod(shape) else [])
            self.columns[name] = next((columns for columns in layouts
                                       if scale_of(params[name], table[:, columns])), flat)
            self.size += size

    def unconstrain(self, params: Params, data_sets: Sequence[Any]) -> Params:
        __tracebackhide__ = True
        require_names(params, self.parameters, "parameters")
        lines = [line_of(data) + line_of(dict(zip(params, point)))
                 for data, *point in zip(data_sets, *(x.tolist() for x in params.values()))]
        table = np.frombuffer(self.ask("unconstrain", lines)[0]).reshape(len(lines), -1)
        if not self.columns:
            self.find_columns(params, data_sets[0], table)
        return {name: table[:, columns] for name, columns in self.columns.items()}

    def at(self, task: str, points: Params, data_sets: Sequence[Any],
           which: Indices) -> tuple[Any, Errors]:
        """The points of one data set go together, so that it is read once."""
        table = np.empty((len(which), self.size))
        for name, columns in self.columns.items():
            table[:, columns] = points[name]
        order = np.argsort(which, kind="stable")
        used, starts = np.unique(which[order], return_index=True)
        numbers, errors = self.ask(task, (
            line_of(data_sets[k]) + b"%d\n" % len(own) + own.tobytes()
            for k, own in zip(used, np.split(table[order], starts[1:]))))
        raised = re.findall(r"(?m)^(\d+) (.*)", errors)
        return (np.frombuffer(numbers).reshape(len(which), -1)[np.argsort(order)],
                {order[int(k)]: ValueError(why) for k, why in raised})

    def logp(self, points: Params, data_sets: Sequence[Any], which: Indices) -> tuple[Any, Errors]:
        return self.at("logp", points, data_sets, which)

    def gradient(self, points: Params, data_sets: Sequence[Any]) -> Params:
        table = self.at("gradient", points, data_sets, np.arange(len(data_sets)))[0]
        return {name: table[:, columns] for name, columns in self.columns.items()}


def check(file: str | os.PathLike[str], simulate: Simulate, **options: Any) -> Result:
    """simulate(rng) → (params, data): the model's parameters by name, and the dict that Stan reads.

    The compiled model is kept in ~/.cache/bayescheck.
    """
    __tracebackhide__ = True
    model = StanModel(Path(file).resolve(strict=True))
    return Unconstrained(partial(named_draws, simulate), model.unconstrain, model.logp,
                         model.gradient).check(options, first_index=1)
