"""Programs with one faulty file, whose batch is compiled from a copy and linked ahead of ours."""

import json
import shlex
import shutil
import subprocess
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build/release"
LIBRARY = ROOT / "lib/bayescheck"


def ninja(*arguments):
    return subprocess.check_output(["ninja", "-t", *arguments], cwd=BUILD, text=True)


@cache
def compilers():
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    return {Path(entry["file"]): shlex.split(entry["command"]) for entry in commands}


@cache
def users():
    """For each file of the library, the batches that compile it."""
    found = {}
    for entry in ninja("deps").strip().split("\n\n"):
        files = [Path(line.strip()) for line in entry.splitlines()[1:]]
        for file in files:
            if files[0] in compilers() and LIBRARY in file.parents:
                found.setdefault(file, set()).add(files[0])
    return found


def build(path, text, folder, programs):
    """Leaves the programs in the folder, as in the build's. False if the text does not compile."""
    shutil.copytree(LIBRARY, folder / "copy/bayescheck")
    copy_of = (folder / "copy/bayescheck").joinpath
    copy_of(path.relative_to(LIBRARY)).write_text(text)
    objects = []
    for source in sorted(users()[path]):
        compiler, *flags = compilers()[source]
        objects.append(f"{folder}/{len(objects)}.o")
        batch = folder / "batch.cpp"
        batch.write_text(source.read_text().replace(str(LIBRARY), str(copy_of())))
        if subprocess.run([compiler, f"-I{folder}/copy", *flags[:flags.index("-o")], "-w", "-o",
                           objects[-1], "-c", batch], capture_output=True).returncode:
            return False
    for program in programs:
        (folder / program).parent.mkdir(exist_ok=True)
        output = shlex.join([*objects, "-o", f"{folder}/{program}"])
        subprocess.run(ninja("commands", "-s", program).replace(f"-o {program}", output),
                       shell=True, cwd=BUILD, check=True)
    if (folder / "tests").exists():  # the manual's adapter, which has no code of the library
        (folder / "tests/line_distance").symlink_to(BUILD / "tests/line_distance")
    return True
