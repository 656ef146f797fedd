"""Finding, checking and explaining theorems."""

import json
import random
import shlex
import subprocess
from statistics import median

from inputs import counted
from measure import LASTMOVE, ROOT, WORK, fresh, require, run, usage
from report import REPORT, alone


def sums() -> None:
    alone("Misère 0.644, found and checked", "solve", "0.644; misere", shows="order 172")
    alone("Misère 0.07 to heap 33", "prove", "0.07; misere", "--of", "quotient", "--to", 33, shows="order 638")
    alone("Cutcake to 100 by 100", "table", "cutcake", "--to", 100, "--of", "canonical", shows="100 100 0")
    heaps = str(random.Random(5).sample(range(1000), 100))
    for name, rules in (
        ("nimbers", "left take 1..; right take 1.."),
        ("numbers", "left take 2; right move n/9 if n < 0"),
    ):
        alone(f"100 heaps below 1,000 that are {name}", "solve", rules, heaps, shows="canonical form")


def lists() -> None:
    nim = "position bag a; drop 0; move (x, ...r) -> (x-k, ...r) for k in 1..x"
    for name, rules in (("Nim", nim), ("Misère Nim", f"{nim}; misere"), ("Staircase nim", "staircase")):
        alone(f"{name}, guessed and proved", "prove", rules, shows="Invariant")
    numbers, data = random.Random(6), WORK / "input.txt"
    for name, rules in (("Staircase nim", "staircase"), ("Moore's Nim", "moore-bag")):
        for length in (100, 10**6):
            data.write_text(counted([numbers.randint(1, 10**9) for _ in range(length)]))
            alone(f"{name}, {length:,} entries", "judge", rules, "--input", "c a*c", "--conjecture", stdin=data)


def theorems() -> None:
    alone('`solve "take 2, 3, 5" 10^100`, with its case', "solve", "take 2, 3, 5", "10^100", shows="strategy says")
    for rules in ("nim", "wythoff", "fibonacci-nim", "lasker", "half"):
        alone(f"`prove {rules}`", "prove", rules, shows="Invariant")


def explaining() -> None:
    """`solve` states the same theorem as `prove`, and does not explain it. In misère play it seeks no nim-values."""
    two = "position a, b"
    for rules in (
        "take 2, 3, 5",
        "wythoff",
        f"{two}; symmetric; take 1..9",
        f"{two} where b <= 5; take 1..; move (a, b-k) for k in 1..; move (a-k, b-k) for k in 1..",
        f"{two}, c; take 1..; move (a+k, b-k, c) for k in 1..; move (a, b+k, c-k) for k in 1..",
    ):
        stated, proved = (
            run(LASTMOVE, *words, f"{rules}; misere") for words in (["solve"], ["prove", "--format=json"])
        )
        require(json.loads(proved.output)["explained"], f"{rules} is not explained")
        REPORT.row(f"`{rules}; misere`", {"`solve`, s": f"{stated.seconds:.4f}", "`prove`, s": f"{proved.seconds:.4f}"})


def exercises() -> list[list[str]]:
    lines = (ROOT / "bench" / "handouts.txt").read_text().splitlines()
    return [shlex.split(line) for line in lines if not line.startswith("#")]


def handouts() -> None:
    """The time from an exercise to its checked and written proof."""
    seconds = [run(LASTMOVE, "prove", *arguments).seconds for arguments in exercises()]
    REPORT.row(
        f"{len(seconds)} exercises", {"Median, s": f"{median(seconds):.4f}", "Slowest, s": f"{max(seconds):.4f}"}
    )


def parameters() -> None:
    fixed = ("1, k", "1, 2, k", "1, 2, k; misere", "2, 3, k", "1, 4, k", "3, 7, k", "2, 3, 5, k")
    for rules in (
        *(f"param k; take {amounts}" for amounts in (*fixed, "k, 2*k", "1, k, k+1", "2, 4*k, 4*k+2")),
        "param a, b where a < b; take a, b",
        "param a, b where a < b; left take a; right take b",
        "param p, q where p <= q; take p..q; take n if n < p; misere",
    ):
        alone(f"`{rules}`", "solve", rules, shows="Outcomes (proved")
    sets = ("survey", "subtraction", "--largest", "10", "--with", "k", "--of", "outcomes")
    # It runs once, since a second run would find its results in the file.
    cpu_seconds, peak, report = usage([LASTMOVE, *sets, "--output", fresh("sets.jsonl")])
    require("1022 proved" in report, "the survey does not prove 1022 families")
    REPORT.row("`take F, k` for all F within 1..10", {"CPU, s": f"{cpu_seconds:.2f}", "Peak, MB": f"{peak:.0f}"})


def checked_by_lean(work: str, requests: list[list[str]]) -> None:
    """Gives Lean the file of each theorem that has one, and stops if it rejects one or needs another axiom."""
    proved = 0
    seconds: list[float] = []
    megabytes: list[float] = []
    for arguments in requests:
        command = [str(LASTMOVE), "prove", *arguments]
        if subprocess.run(command, capture_output=True, check=False).returncode != 0:
            continue
        proved += 1
        export = subprocess.run([*command, "--format=lean"], capture_output=True, check=False)
        if export.returncode != 0:
            continue
        (WORK / "theorem.lean").write_bytes(export.stdout)
        cpu_seconds, peak, printed = usage(["lean", "-DwarningAsError=true", WORK / "theorem.lean"])
        axioms = set(printed.partition("[")[2].strip("]\n").split(", "))
        require(axioms <= {"propext", "Classical.choice", "Quot.sound"}, f"{arguments}: {printed}")
        seconds.append(cpu_seconds)
        megabytes.append(peak)
    figures = {
        "Proved": f"{proved}",
        "Accepted by Lean": f"{len(seconds)}",
        "Median, CPU s": f"{median(seconds):.1f}",
        "Slowest, CPU s": f"{max(seconds):.1f}",
        "Peak, MB": f"{max(megabytes):.0f}",
    }
    REPORT.row(work, figures)


def lean() -> None:
    classics = sorted(path.stem for path in (ROOT / "crates" / "syntax" / "games").iterdir())
    checked_by_lean(f"The outcomes of the {len(classics)} classics", [[name, "--of=outcomes"] for name in classics])
    checked_by_lean(f"The {len(exercises())} exercises", exercises())
