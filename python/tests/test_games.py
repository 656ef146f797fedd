import doctest
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path
from xml.etree import ElementTree

import lastmove
import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter

COMMAND = Path(sys.executable).with_name("lastmove")
MANUAL = Path(__file__).parents[2] / "docs"


def test_integers_of_any_size_go_in_and_out():
    heap = 7 * 10**20_000 + 3
    solution = lastmove.solve("take 2, 3, 5", heap)
    assert solution.answer.position == heap
    assert heap - solution.answer.move in (2, 3)
    assert "first player wins" in repr(solution)
    assert lastmove.count("take 2, 3, 5", 7 * 10**5000).losing == 2 * 10**5000
    with pytest.raises(lastmove.InputError, match="100000 digits"):
        lastmove.solve("nim", 1 << 10**7)


@pytest.mark.parametrize(
    ("rules", "position", "move"),
    [
        ("wythoff", (2, 2), (0, 0)),
        ("wythoff", [(1, 2), (0, 1)], [(1, 2), (0, 0)]),
        ("nim", np.array([1, 2, 7]), [1, 2, 3]),
        ("nim", np.int64(4), 0),
        ("nim", range(1, 2**70 + 1), f"[1..{2**70 - 1}, 0]"),
        ("nim", "[5] * 10^9", None),
    ],
)
def test_positions_are_pythons_own_values(rules, position, move):
    answer = lastmove.solve(rules, position).answer
    assert answer.move == move or (rules == "wythoff" and lastmove.solve(rules, answer.move).answer.winner == "second")
    assert type(answer.move) is type(move)


@pytest.mark.parametrize("position", [1e18, True, [1.5], {1: 2}, b"12"])
def test_what_is_no_integer_is_refused(position):
    with pytest.raises(TypeError):
        lastmove.solve("nim", position)


def test_parameters_and_sides():
    assert lastmove.solve("param S; take S", params={"S": {2, 3, 5}}).outcomes.period == 7
    assert lastmove.solve("param S; take S", params={"S": range(1, 10**20)}).outcomes.period == 10**20
    assert lastmove.solve("left take 1; right take 2", 1, first="right").answer.winner == "second"


def test_a_table_is_the_librarys_own_memory():
    values = lastmove.table("take 1..", 70_000)
    assert values.dtype == np.uint32
    assert (values == np.arange(70_001)).all()
    while isinstance(values, np.ndarray):
        assert not values.flags.owndata
        values = values.base


def test_tables_have_an_axis_for_each_coordinate_and_mask_their_gaps():
    rules = "position a, b where b < 3; take 1"
    wins = lastmove.table(rules, 3, of="outcomes")
    assert wins.tolist() == [[a % 2 == 1] * 3 + [None] for a in range(4)]
    assert lastmove.table(rules, 3, of="losing").tolist() == [[a, b] for a in (0, 2) for b in range(3)]


def test_errors_carry_the_commands_message():
    printed = subprocess.run([COMMAND, "solve", "take 1-4"], capture_output=True, text=True, check=False)
    with pytest.raises(lastmove.InputError) as raised:
        lastmove.solve("take 1-4")
    assert (printed.returncode, printed.stderr) == (2, f"error: {raised.value}\n")
    altered = json.loads(lastmove.prove("take 2, 3, 5").write("certificate"))
    altered["claim"]["period"] = "6"
    with pytest.raises(lastmove.RefutedError):
        lastmove.check(json.dumps(altered))


def test_the_deepest_rules_work_on_a_thread_with_a_small_stack():
    found = []
    before = threading.stack_size(256 << 10)
    thread = threading.Thread(target=lambda: found.append(lastmove.solve(f"take {'-(' * 120}2{')' * 120}")))
    thread.start()
    thread.join()
    threading.stack_size(before)
    assert found[0].outcomes.period == 4


def test_a_long_call_lets_other_threads_run_and_obeys_ctrl_c():
    # The timer can fire only if the lock is released. Officers has no known period, so nothing else ends the call.
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job starts with it ignored.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        lastmove.solve("officers", time=None)


def test_proofs_and_plots_render_in_a_notebook():
    proof, _ = DisplayFormatter().format(lastmove.prove("take 2, 3, 5"))
    assert ElementTree.fromstring(proof["text/html"]).find(".//math/mn").text == "7"
    plot, _ = DisplayFormatter().format(lastmove.plot("kayles", 100))
    assert len(ElementTree.fromstring(plot["image/svg+xml"]).findall("{*}circle")) == 101


def test_each_public_item_has_an_example_that_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for name in set(lastmove.__all__) - {"Error", "__version__"}:
        example = doctest.DocTestParser().get_doctest(
            getattr(lastmove, name).__doc__, {"lastmove": lastmove}, name, None, 0
        )
        result = runner.run(example)
        assert result.attempted > 0 and result.failed == 0, name


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pages = sorted(MANUAL.rglob("*.md"))
    blocks = [block.split("```")[0] for page in pages for block in page.read_text().split("```pycon")[1:]]
    example = doctest.DocTestParser().get_doctest("\n".join(blocks), {"lastmove": lastmove}, "manual", None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    assert result.attempted > 5 and result.failed == 0


def test_a_table_starts_anywhere():
    assert lastmove.table("take 2, 3, 5", 10**18 + 2, start=10**18).tolist() == [0, 1, 1]


def test_a_doubtful_spelling_warns(tmp_path):
    with pytest.warns(lastmove.SpellingWarning, match=r"1\.\.3"):
        assert lastmove.solve("take [1, 3]", 2).answer.winner == "second"
    with pytest.warns(lastmove.SpellingWarning):
        lastmove.survey(
            lastmove.Family.rules("param k; take [1, 3]; take k", {"k": range(4, 6)}), tmp_path / "out.jsonl"
        )


def test_sums_in_misere_and_partizan_play():
    kayles = lastmove.solve("kayles; misere", [30, 30])
    assert (kayles.answer.winner, kayles.answer.basis, kayles.quotient.order) == ("second", "proved", 40)
    cake = lastmove.solve("cutcake", (2, 4)).answer
    assert (cake.outcome, cake.canonical, cake.move) == ("left", "1", [(2, 2), (2, 2)])


@pytest.mark.parametrize(("row", "winner", "score", "move"), [((-4,), "second", -4, ()), ((2, 2), "draw", 0, (2,))])
def test_rows_of_any_length_go_in_and_out(row, winner, score, move):
    answer = lastmove.solve("coins", row).answer
    assert (answer.position, answer.winner, answer.score, answer.move) == (row, winner, score, move)


def test_lists_and_scores_have_tables_counts_and_sums():
    # Only the second step of a staircase of three counts, and two coins are worth their difference.
    assert lastmove.table("staircase", 2, length=3)[1, :, 2].tolist() == [0, 1, 2]
    assert lastmove.table("coins", 2).tolist() == [[0, 1, 2], [1, 0, 1], [2, 1, 0]]
    assert lastmove.table("take k for k in 2, 3 score -k", 3, of="scores").tolist() == [0, 0, -2, -2]
    assert lastmove.count("coins", 2, length=1) == (2, 0, 0)
    assert lastmove.solve("staircase", [(1, 2), (0, 3, 1)]).answer.value == 1
    assert lastmove.plot("staircase", 5, length=2).svg().startswith("<svg")
    for rules, length in ("nim", 2), ("coins", 0), ("coins", -1):
        with pytest.raises(lastmove.InputError, match="length"):
            lastmove.table(rules, 2, length=length)
