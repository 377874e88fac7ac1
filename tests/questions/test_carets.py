"""In a question's Python, ^ is exclusive or, so it is refused where it may be meant as a power."""

import pytest

LAST = "return Question(stem='S', values=locals(), parts=[Count('x^2?', stated(9), working='')])"


@pytest.fixture
def show(cli, own_bank):
    def run(*lines, ok):
        bank = own_bank(["sigma, n = 11, 38", *lines, LAST])
        return cli("show", "conjugate/mine", "--bank", bank, ok=ok).stderr

    return run


@pytest.mark.parametrize(
    "line",
    [
        "v = stated((sigma^2)/n)",
        "v = sigma^n",
        "sigma ^= 2",
        "text = f'It is {sigma^2}.'",
        "square = lambda x: x^x",
        "v = 2^(n > 3)",
        "x = n > 3; x = 5; v = x^x",
        "if False: v = [k^2 for k in range(3)]",
    ],
)
def test_a_caret_between_numbers_is_refused_with_its_line(show, line):
    message = show(line, ok=False)
    assert "mine.py, line 7: In Python, ^ is not a power. Write **" in message


def test_a_caret_in_a_long_f_string_is_named_by_its_own_line(show):
    assert "mine.py, line 8" in show('text = f"""It is', '{sigma^2}."""', ok=False)


@pytest.mark.parametrize(
    "line",
    [
        "v = (sigma > 3) ^ (n > 3)",
        "up, flip = n > 3, draw.choice([True, False]); up ^= flip; v = up ^ (not n)",
        "some = {1, 2}; v = some ^ set(range(n))",
        "v = bool(n) ^ bool(sigma)  # not n^2",
    ],
)
def test_exclusive_or_of_truth_values_or_sets_is_allowed(show, line):
    show(line, ok=True)


@pytest.mark.parametrize("helper", ["conjugate/_tools.py", "_tools.py", "_tools/powers.py"])
def test_a_caret_in_a_helper_file_is_refused_if_the_question_uses_it(show, tmp_path, helper):
    path = tmp_path / "own" / helper
    path.parent.mkdir(parents=True)
    path.write_text("def square(x):\n    return x^2\n")
    show("pass", ok=True)
    assert f"{path}, line 2: In Python" in show("import _tools", ok=False)
