import shutil
from pathlib import Path

import pytest

from conftest import BUILD, ROOT, Run


def succeed(*command, **options):
    run = Run(*command, **options)
    assert run.code == 0, run
    return run


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    succeed("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    return folder


def build_consumer(*options):
    shutil.copytree(ROOT / "tests/consumer", "consumer")
    shutil.copy(ROOT / "docs/examples/library_test.cpp", "consumer")
    succeed("cmake", "-S", "consumer", "-B", "build", "-G", "Ninja", *options)
    succeed("cmake", "--build", "build")
    assert "PASSED" in succeed("build/my_tests").out


def test_the_tarball_runs_every_claim_on_its_own_golden_data(packages):
    succeed("tar", "--extract", "--strip-components=1", "--file", *packages.glob("*.tar.gz"))
    result = succeed("bin/bayescheck", "verify", "--json", "--report", "r").json
    assert len(result["claims"]) > 70 and Path("r/index.html").exists()
    Path("share/bayescheck/golden/nile.json").unlink()
    assert Run("bin/bayescheck", "verify").refused("share/bayescheck/golden/nile.json: is missing")


def test_the_deb_names_its_dependencies_and_runs(packages):
    (deb,) = packages.glob("*.deb")
    assert "libfmt" in succeed("dpkg-deb", "--field", deb, "Depends").out
    succeed("dpkg-deb", "--extract", deb, "root")
    assert "7.0867" in succeed("root/usr/bin/bayescheck", "verify", "Darcy.Published*").out


def test_find_package_after_the_installation_has_moved():
    succeed("cmake", "--install", BUILD, "--prefix", "first")
    prefix = Path("first").rename("moved").resolve()
    build_consumer(f"-DCMAKE_PREFIX_PATH={prefix}")


@pytest.mark.parametrize("flags", ["-fsanitize=address", "-mavx2"])
def test_a_user_may_compile_with_other_flags(flags):
    if flags == "-mavx2" and " avx2" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("this processor has no AVX2")
    succeed("cmake", "--install", BUILD, "--prefix", "installed")
    build_consumer(f"-DCMAKE_PREFIX_PATH={Path('installed').resolve()}",
                   f"-DCMAKE_CXX_FLAGS={flags}")


def test_fetch_content_builds_the_library_alone():
    shutil.copytree(ROOT, "origin", ignore=shutil.ignore_patterns("build", ".git"))
    git = ["git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init", "-b", "main"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        succeed(*git, *command)
    build_consumer(f"-DBAYESCHECK_GIT={Path('origin').resolve().as_uri()}")
    objects = [str(path) for path in Path("build/_deps/bayescheck-build").rglob("*.o")]
    assert objects and not [path for path in objects if "/lib/" not in path]
