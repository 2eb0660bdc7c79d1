import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from conftest import bayescheck, fixture_suite


def page(*arguments, **options):
    run = fixture_suite(*arguments, "--report", "out/report", **options)
    return run, Path("out/report/index.html").read_text()


def images(html):
    return [ElementTree.fromstring(unquote(data))
            for data in re.findall(r'src="data:image/svg\+xml,([^"]*)"', html)]


def test_junit_counts_and_explains():
    fixture_suite("Green.*:Red.Nan", "--effort", "quick", "--junit", "out/junit.xml")
    root = ElementTree.parse("out/junit.xml").getroot()
    assert [root.get(key) for key in ("tests", "failures", "skipped")] == ["5", "1", "1"]
    failure = root.find("testsuite/testcase[@name='Nan']/failure")
    assert "replay: " in failure.text and failure.get("message").startswith("<script>")


def test_the_report_opens_with_the_verdict_and_failures():
    _, html = page()
    assert html.index("<h1>bayescheck: fail") < html.index("smallest failing") < html.index("<nav>")


def test_text_stays_text_in_the_page_and_its_plots():
    _, html = page("Green.HostileText")
    assert "<script" not in html and "&lt;script&gt;" in html
    (image,) = images(html)
    assert "`touch pwned`" in "".join(image.itertext()) and "a_b" in "".join(image.itertext())
    assert not Path("pwned").exists()
    assert "no points that its axes can show" in html


def test_without_gnuplot_the_verdict_stands():
    run, html = page("Green.*", env={"PATH": "/nonexistent"})
    assert run.code == 0 and "The plot is left out: gnuplot is not installed" in html


def test_real_claims_have_labelled_plots():
    bayescheck("verify", "Darcy.QuantityErrors:Pcn.InvariantInLaw", "--effort", "quick",
               "--report", ".")
    errors, histogram = images(Path("index.html").read_text())
    assert "prior distance h" in "".join(errors.itertext())
    assert "N(0, 1/2)" in "".join(histogram.itertext())
