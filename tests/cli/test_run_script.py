"""./run, with stand-ins for the system's tools that only say how they were called."""

import shutil
from pathlib import Path

from conftest import ROOT, Run


def run_with(tools, *arguments):
    folder = Path("bin").resolve()
    folder.mkdir()
    for name in ("bash", "dirname", "getconf", "env", "cat"):
        (folder / name).symlink_to(shutil.which(name))
    for name, script in ({"cmake": 'echo "cmake $*"', "sudo": '"$@"'} | tools).items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    return Run(ROOT / "run", *arguments, env={"PATH": str(folder)})


def test_names_the_missing_packages_and_then_installs_only_those():
    run = run_with({"dpkg-query": '[ "$3" != libfmt-dev ] && printf installed',
                    "apt-get": 'echo "apt-get $*"'}, "build")
    lines = run.err.splitlines()
    assert run.code == 0 and run.out == ""
    assert lines[0] == "Installing the Debian packages: libfmt-dev"
    assert lines[2].endswith("--no-install-recommends libfmt-dev")


def test_lists_the_packages_without_apt():
    run = run_with({}, "build")
    assert "no apt" in run.err and "libeigen3-dev" in run.err and "cmake --build" in run.err


def test_an_unknown_task_is_refused():
    assert run_with({}, "dance").refused('there is no task "dance"')
