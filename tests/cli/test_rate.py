from pathlib import Path

import numpy as np
import pytest

from conftest import bayescheck, save


def test_rate(tables):
    run = bayescheck("rate", "errors.csv", "--expect", 2, "--json", "--report", "out")
    assert run.code == 0 and run.json["slope"] == pytest.approx(2, abs=0.01)
    assert Path("out/index.html").read_text().count("<img") == 2
    assert bayescheck("rate", "errors.csv", "--expect", 3).code == 1
    assert bayescheck("rate", "errors.csv", "--expect", 1, "--at-least").code == 0

    h = 10.0 ** -np.arange(1, 13)
    assert bayescheck("rate", save("log", "h,e", h, -h * np.log(h)), "--expect", 1).code in (1, 3)
    assert bayescheck("rate", save("n", "n,e", 1 / h, -h), "--expect", -1).code == 0
    assert bayescheck("rate", save("zero", "h,e", h - 0.1, h), "--expect", 1).refused("line 2")


def rate(text, *options):
    return bayescheck("rate", "-", "--expect", 2, *options, input=text)


@pytest.mark.parametrize("first_row", ["1/4 8e-2 - 1.2 -", "1/4 8e-2 1.2"])
def test_a_table_as_papers_print_it(first_row):
    text = f"h L2error order H1error order\n{first_row}\n1/8 2e-2 2 0.6 1\n1/16 5e-3 2 0.3 1\n"
    run = rate(text)
    assert run.code == 0 and "only the first column of errors, L2error, is judged" in run.out
    assert rate(text, "--columns", "h,H1error").code == (1 if "-" in first_row[9:] else 2)


@pytest.mark.parametrize("header", ["h,dt,error\n", ""])
def test_a_second_step_is_not_taken_for_the_error(header):
    text = header + "".join(f"{h},{h * h},0.3\n" for h in (0.4, 0.2, 0.1, 0.05))
    assert rate(text).refused("--columns") and rate(text, "--columns", "1,3").code == 1


def test_a_step_is_not_taken_for_the_error_before_it():
    assert rate("error,h\n1,1\n0.5,0.25\n0.25,0.0625\n").refused("--columns")


def test_a_failed_run_is_not_taken_for_a_title():
    text = "h,error\n1,1\n0.5,0.25\n0.25,0.0625\n"
    assert rate(text + "diverged\n").refused("line 5") and rate(text + "-----\n").code == 0


def test_errors_that_grow_with_the_size_do_not_pass_for_a_slip_of_sign():
    text = "N,error\n8,1\n16,4\n32,16\n"
    assert rate(text).refused("have the slope -2") and rate(text, "--towards", "infinity").code == 0


def test_methods_in_one_table_are_not_taken_for_replicates():
    text = "method,h,error\n" + "".join(f"a,{h},{h * h}\nb,{h},{h / 99}\n" for h in (4, 2, 1))
    assert rate(text).refused("labels method") and rate(text, "--columns", "h,error").code == 0


def test_a_stated_floor():
    text = "".join(f"{2.0**-k},{4.0**-k + 1e-4}\n" for k in range(14))
    assert rate(text).code == 1 and "--floor" in rate(text).out
    assert rate(text, "--floor", 2e-4).code == 0


def test_a_long_table_with_rounded_errors():
    text = "".join(f"{1 / t},{1 / (t + 1)**2:.3g}\n" for t in range(1, 20_000))
    assert rate(text).code == 0
