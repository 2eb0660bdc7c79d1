import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from conftest import BUILD, ROOT, Run, shard

# The checkout stands for the download, with the flags for which ccache has its objects.
FETCH = ["-DBAYESCHECK_GIT=unused", f"-DFETCHCONTENT_SOURCE_DIR_BAYESCHECK={ROOT}",
         "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG",
         f"-DCMAKE_CXX_COMPILER_LAUNCHER={ROOT}/tests/consumer/same_batches.sh",
         f"-DCMAKE_COMPILE_WARNING_AS_ERROR={os.environ.get('BAYESCHECK_WERROR', '')}"]


def succeed(*command, **options):
    run = Run(*command, **options)
    assert run.code == 0, run
    return run


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    succeed("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    return folder


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has moved."""
    folder = tmp_path_factory.mktemp("prefix")
    succeed("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def build(source, *options):
    succeed("cmake", "-S", source, "-B", "build", "-G", "Ninja", *options)
    succeed("cmake", "--build", "build", env={"BAYESCHECK_BUILD": str(BUILD)})


def fetched_targets():
    objects = Path("build/_deps/bayescheck-build").rglob("*.o")
    return {re.search(r"CMakeFiles/(\w+)\.dir", str(path))[1] for path in objects}


def build_consumer(*options):
    shutil.copytree(ROOT / "tests/consumer", "consumer")
    shutil.copy(ROOT / "docs/examples/library_test.cpp", "consumer")
    shutil.copytree(ROOT / "docs/examples/suite", "consumer/suite")
    build("consumer", *options)
    assert "PASSED" in succeed("build/my_tests").out


def test_the_tarball_runs_every_claim_on_its_own_golden_data(packages):
    succeed("tar", "--extract", "--strip-components=1", "--file", *packages.glob("*.tar.gz"))
    result = succeed("bin/bayescheck", "verify", "--effort", "quick", "--json", "--report",
                     "r").json
    assert len(result["claims"]) > 70 and Path("r/index.html").exists()
    Path("share/bayescheck/golden/nile.json").unlink()
    assert Run("bin/bayescheck", "verify").refused("share/bayescheck/golden/nile.json: is missing")


def test_the_deb_names_its_dependencies_and_runs(packages):
    (deb,) = packages.glob("*.deb")
    assert "libfmt" in succeed("dpkg-deb", "--field", deb, "Depends").out
    succeed("dpkg-deb", "--extract", deb, "root")
    assert "7.0867" in succeed("root/usr/bin/bayescheck", "verify", "Darcy.Published*").out
    paths = {"PYTHONPATH": "root/usr/lib/python3/dist-packages", "PATH": "root/usr/bin",
             "BAYESCHECK": ""}
    run = Run(sys.executable, "-c", "import bayescheck; bayescheck.check_distance(lambda *_: 0)",
              env=paths)
    assert "AssertionError: fail: It fails with one point a side" in run.err, run


def test_installed_headers_and_our_claims_need_no_internal_header(prefix):
    headers = list((prefix / "include").rglob("*.hpp"))
    assert len(headers) > 40 and not [path for path in headers if "detail" in str(path)]
    for file in [*headers, *ROOT.glob("properties/**/*pp"), *ROOT.glob("counterexamples/**/*pp")]:
        for name in re.findall(r"#include <(bayescheck/.*)>", file.read_text()):
            assert (prefix / "include" / name).exists(), (file, name)


@pytest.mark.parametrize("flags", ["-fsanitize=address", "-mavx2"])
def test_a_user_may_compile_with_other_flags(prefix, flags):
    if flags == "-mavx2" and " avx2" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("this processor has no AVX2")
    build_consumer(f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_CXX_FLAGS={flags}")


def test_the_tutorial_as_a_project_of_its_own(prefix):
    shutil.copytree(ROOT / "docs/examples/suite", "my theory")
    golden = Path("my theory/golden/conflict.json")
    committed = golden.read_text()
    succeed(sys.executable, golden.with_name("generate.py"))
    assert golden.read_text() == committed
    build("my theory", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert "0 tests failed out of 5" in succeed("ctest", "--test-dir", "build").out

    for index in range(2):
        run = succeed("build/my_claims", "verify", "--json", env=shard(index, 2))
        Path(f"{index}.json").write_text(run.out)
    merged = succeed("build/my_claims", "merge", "0.json", "1.json", "--json", "--report", ".").json
    assert len(merged["claims"]) == 5 and 0.9e-6 < merged["false_alarm"] <= 1e-6
    assert "<h1>my_claims: pass" in Path("index.html").read_text()
    assert Run("build/my_claims", "distance", "--report", ".").refused("my_claims: ")
    assert "<h1>my_claims: no verdict" in Path("index.html").read_text()

    golden.write_text(committed.replace("300.0", "300.1"))
    failed = Run("ctest", "--test-dir", "build", "--output-on-failure")
    assert "1 tests failed out of 5" in failed.out and " claims.cpp:" in failed.out

    source = Path("my theory/claims.cpp")
    source.write_text(source.read_text().replace("std::sqrt(0.75)", "0.9"))
    succeed("cmake", "--build", "build")
    (shown,) = re.findall(r"```text\n(FAIL.*?)```", (ROOT / "docs/suite.md").read_text(), re.S)
    printed = Run("build/my_claims", "verify", "Conjugate.Contracts").out
    assert all(part.strip() in printed for part in re.split("[…\n]", shown)), printed


def test_a_suite_without_golden_data_and_its_mistakes(prefix):
    Path("CMakeLists.txt").write_text("""cmake_minimum_required(VERSION 3.25)
        project(mistakes CXX)
        find_package(bayescheck REQUIRED COMPONENTS suite)
        bayescheck_add_suite(mistakes SOURCES mistakes.cpp)
        target_link_libraries(mistakes m)""")
    shutil.copy(ROOT / "tests/consumer/mistakes.cpp", ".")
    build(".", f"-DCMAKE_PREFIX_PATH={prefix}")
    run = succeed("build/mistakes", "verify", "--json")
    assert run.json["verdict"] == "pass" and "chatter" in run.err
    assert run.json["claims"][1]["checks"][0]["where"] == 'word = "hush"'
    assert "at least one case" in Run("build/mistakes", "verify", env={"NONE": "1"}).out
    for mistake, message in [("TEST", "a TEST is no claim"), ("GOLDEN", "no GOLDEN folder"),
                             ("TWICE", "both declare it"), ("OUTLINE", "has one OUTLINE"),
                             ("HEADLINE", "names 1, which is no claim"), ("TOPIC", "the topic 1")]:
        assert Run("build/mistakes", "verify", env={mistake: "1"}).refused(message)
    Path("build/mistakes").unlink()
    assert "1 tests failed out of 1" in Run("ctest", "--test-dir", "build").out


def test_the_numerics_link_alone(prefix):
    build(ROOT / "tests/consumer/numerics", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert succeed("build/distance").out == "5\n"


def test_fetching_the_numerics_compiles_nothing_else():
    build(ROOT / "tests/consumer/numerics", *FETCH)
    assert succeed("build/distance").out == "5\n"
    assert fetched_targets() == {"bayescheck_numerics"}


def test_fetch_content_builds_a_suite_and_none_of_ours():
    build_consumer(*FETCH)
    assert fetched_targets() == {"bayescheck_numerics", "bayescheck", "bayescheck_gtest",
                                 "bayescheck_suite"}
    assert "0 tests failed out of 5" in succeed("ctest", "--test-dir", "build").out
