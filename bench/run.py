#!/usr/bin/env python3
"""Times lastmove's release build beside its peers, and confirms that both got the same result.

Needs g++ and GNU time. The group `lean` needs Lean, and `page` needs Rust's WebAssembly target, npm, Chromium and
Firefox ESR.
It builds ogsolve 0.0.7 from crates.io, for the native CPU, under target/bench.
"""

import argparse
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target" / "bench"
LASTMOVE = ROOT / "target" / "release" / "lastmove"

Command = Sequence[str | int | Path]

# Each game, its last heap, and ogsolve's best method for it.
SPARSE = [
    ("0.16", 510_000, "rc"),
    ("0.56", 654_000, "rc"),
    ("0.376", 500_000, "rcs"),
    ("0.354", 20_130_000, "rc"),
    ("0.6", 1_000_000, "rc"),
    ("0.161", 3_000_000, "rc"),
    ("0.104", 20_000_000, "rc2"),
    ("0.106", 20_000_000, "rc2"),
    ("0.014", 500_000, "rcs"),
]
DENSE = [("0.007", 200_000, "rcs"), ("0.04", 200_000, "rcs"), ("0.76", 200_000, "rcs")]


@dataclass
class Run:
    seconds: float
    output: str


def run_once(command: Command, stdin: Path, status: int) -> Run:
    with stdin.open() as source, tempfile.TemporaryFile("w+") as sink:
        start = time.perf_counter()
        ended = subprocess.run([str(word) for word in command], stdin=source, stdout=sink, check=False)
        seconds = time.perf_counter() - start
        require(ended.returncode == status, f"{command} ended with status {ended.returncode}")
        sink.seek(0)
        return Run(seconds, sink.read())


def run(*command: str | int | Path, stdin: Path = Path(os.devnull), status: int = 0) -> Run:
    """The fastest of up to nine runs of the whole process, as many as start within three seconds."""
    runs = [run_once(command, stdin, status)]
    while len(runs) < 9 and sum(each.seconds for each in runs) < 3:
        runs.append(run_once(command, stdin, status))
    return min(runs, key=lambda each: each.seconds)


@dataclass
class Report:
    """Prints rows as Markdown, and starts a new table when the columns change."""

    columns: Sequence[str] = ()

    def row(self, work: str, figures: dict[str, str]) -> None:
        if self.columns != ["Work", *figures]:
            self.columns = ["Work", *figures]
            print(f"\n| {' | '.join(self.columns)} |\n{'|---' * len(self.columns)}|")
        print(f"| {' | '.join([work, *figures.values()])} |", flush=True)


REPORT = Report()


def require(fact: bool, otherwise: str) -> None:
    if not fact:
        sys.exit(f"benchmark failed: {otherwise}")


def peer(name: str) -> Path:
    source = ROOT / "bench" / "peers" / f"{name}.cc"
    subprocess.run(["g++", "-O3", "-march=native", "-std=c++17", source, "-o", WORK / name], check=True)
    return WORK / name


def compare(work: str, ours: Run, theirs: Run) -> float:
    ratio = theirs.seconds / ours.seconds
    REPORT.row(
        work, {"lastmove, s": f"{ours.seconds:.4f}", "Peer, s": f"{theirs.seconds:.4f}", "Ratio": f"{ratio:.2f}"}
    )
    return ratio


def alone(work: str, *arguments: str | int, shows: str = "", stdin: Path = Path(os.devnull)) -> Run:
    """Work that has no peer. GNU time gives the peak memory; a child of this script would inherit the script's."""
    ours = run("time", "--format=%M", f"--output={WORK / 'memory'}", LASTMOVE, *arguments, stdin=stdin)
    require(shows in ours.output, f"{work}: the answer is not {shows}")
    megabytes = int((WORK / "memory").read_text()) * 1024 / 1e6
    REPORT.row(work, {"Time, s": f"{ours.seconds:.4f}", "Peak, MB": f"{megabytes:.0f}"})
    return ours


def summary(rules: str, last: int, *more: str | int) -> Run:
    return run(LASTMOVE, "table", rules, "--to", last, "--summary", *more)


def compare_losing(work: str, table: Command, theirs: Command) -> None:
    """The two take turns, so that a slow spell of the machine hits both: up to 21 rounds, within six seconds."""
    commands: list[Command] = [[LASTMOVE, "table", *table, "--summary"], theirs]
    rounds: list[list[Run]] = []
    while len(rounds) < 21 and sum(each.seconds for both in rounds for each in both) < 6:
        rounds.append([run_once(command, Path(os.devnull), 0) for command in commands])
    ours, rival = (min(runs, key=lambda each: each.seconds) for runs in zip(*rounds, strict=True))
    require(json.loads(ours.output)["losing"] == rival.output.strip(), f"{work}: the tables differ")
    compare(work, ours, rival)


def subtraction() -> None:
    plain, heaps = peer("subtraction"), 50_000_000
    sets = [(2, 3, 5), (2, 16, 61, 75, 77), (16, 29, 47, 90, 101), (26, 104, 313, 417), (200, 347, 563, 811, 997)]
    for of in ("outcomes", "values"):
        for amounts in sets:
            rules = "take " + ", ".join(map(str, amounts))
            compare_losing(f"`{rules}`, {of}", [rules, "--to", heaps, "--of", of], [plain, of, heaps, *amounts])
    alone('`solve "take 2, 16, 61, 75, 77"`', "solve", "take 2, 16, 61, 75, 77")


def ogsolve() -> Path:
    install = ["cargo", "install", "--quiet", "ogsolve", "--version", "0.0.7", "--root", str(WORK)]
    subprocess.run(install, env={**os.environ, "RUSTFLAGS": "-C target-cpu=native"}, check=True)
    return WORK / "bin" / "ogsolve"


def octal() -> None:
    """Each table is timed with the best instructions that the CPU has, and with AVX2."""
    rival, checksum, ratios, single, peers = ogsolve(), peer("checksum"), {}, {}, {}
    for code, last, method in SPARSE + DENSE:
        peers[code] = run(rival, code, "-n", last, "-m", method)
        single[code] = summary(code, last, "--threads", 1)
        avx2 = run("env", "LASTMOVE_SIMD=avx2", LASTMOVE, "table", code, "--to", last, "--summary", "--threads", 1)
        require(avx2.output == single[code].output, f"{code}: the back ends differ")
        write = [str(LASTMOVE), "table", code, "--to", str(last), "--format", "bfile"]
        with subprocess.Popen(write, stdout=subprocess.PIPE) as table:
            ours = subprocess.check_output([checksum], stdin=table.stdout, text=True).strip()
        require(re.findall(r"checksum: (\w+)", peers[code].output) == [ours], f"{code}: the tables differ")
        ratios[code] = [peers[code].seconds / ours.seconds for ours in (single[code], avx2)]
        times = {"lastmove, s": f"{single[code].seconds:.4f}", "Peer, s": f"{peers[code].seconds:.4f}"}
        best, narrow = ratios[code]
        REPORT.row(f"{code} to {last:,}", {**times, "Ratio": f"{best:.2f}", "With AVX2": f"{narrow:.2f}"})
    best, narrow = (geometric_mean(ratios[code][column] for code, _, _ in SPARSE) for column in (0, 1))
    means = {"lastmove, s": "", "Peer, s": "", "Ratio": f"{best:.2f}", "With AVX2": f"{narrow:.2f}"}
    REPORT.row("Sparse games, geometric mean", means)
    for code, last in (("0.6", 1_000_000), ("0.007", 200_000)):
        compare(f"{code}, two threads against our one", summary(code, last, "--threads", 2), single[code])
    compare("`solve 0.354`, with the check", run(LASTMOVE, "solve", "0.354", "--time", 300), peers["0.354"])
    alone("Grundy's game to 1,000,000, one thread", "table", "grundy", "--to", 1_000_000, "--summary", "--threads", 1)


def usage(command: Command) -> tuple[float, float, str]:
    """The CPU seconds of one run, its peak in megabytes, and its output."""
    ended = run_once(["time", "--format=%U %S %M", f"--output={WORK / 'memory'}", *command], Path(os.devnull), 0)
    user, system, kibibytes = map(float, (WORK / "memory").read_text().split())
    return user + system, kibibytes * 1024 / 1e6, ended.output


def records() -> None:
    """Each game has three rounds, in which the unit, the best instructions and AVX2 take turns."""
    rival: Command = [ogsolve(), "0.104", "-n", 20_000_000, "-m", "rc2"]
    for code, period in (("0.376", 4), ("0.104", 11_770_282), ("0.054", 10_015_179), ("0.454", 60_620_715)):
        ours: Command = [LASTMOVE, "solve", code, "--time", 300]
        commands: list[Command] = [rival, ours, ["env", "LASTMOVE_SIMD=avx2", *ours]]
        rounds = [[usage(command) for command in commands] for _ in range(3)]
        (unit, _, _), (seconds, megabytes, output), (narrow, _, _) = (min(runs) for runs in zip(*rounds, strict=True))
        require(f"(proved; period {period}," in output, f"{code}: the period is not {period}")
        times = {"CPU, s": f"{seconds:.2f}", "The unit, s": f"{unit:.2f}"}
        units = {"Units": f"{seconds / unit:.2f}", "With AVX2": f"{narrow / unit:.2f}"}
        REPORT.row(f"`solve {code}`", {**times, **units, "Peak, MB": f"{megabytes:.0f}"})


def language() -> None:
    plain = peer("games")
    squares: Command = ["take squares", "--to", 10**7, "--of", "losing"]
    compare_losing("`take squares`, losing heaps to 10^7", squares, [plain, "squares", 10**7])
    for name, rules, last in (
        ("crosses", "move [max(0, i-3), max(0, n-i-2)] for i in 1..n", 20_000),
        ("coprime", "take k for k in 1.. if gcd(k, n) == 1", 8_000),
        ("wythoff", "wythoff", 700),
        ("mark", "take 1; move n/2 if n > 0", 20_000_000),
        ("thirds", "take 1, 4; move n/3 if n > 0", 20_000_000),
        ("thirds", "take 1; take 4; move n/3 if n > 0", 20_000_000),
    ):
        compare_losing(f"`{rules}`, nim-values to {last:,}", [rules, "--to", last], [plain, name, last])
    heaps = "position a, b, c; symmetric; take 1..; move (a-k, b-k, c) for k in 1..; move (a-k, b-k, c-k) for k in 1.."
    sieve: Command = [peer("three_heaps"), 1000]
    compare_losing("Project Euler 260, outcomes to 1,000", [heaps, "--to", 1000, "--of", "outcomes"], sieve)
    alone("`take squares`, losing heaps to 10^8", "table", "take squares", "--to", 10**8, "--summary", "--of", "losing")
    alone("`take 1..n/2`, nim-values to 10^7", "table", "take 1..n/2", "--to", 10**7, "--summary")
    euler = ["count", "take squares", "--from", "0", "--to", "100000", "--heaps", "3", "--sorted"]
    alone("Project Euler 310", *euler, shows="2586528661783")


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
    numbers, data = random.Random(6), WORK / "input.txt"

    def write_list(length: int, low: int) -> None:
        data.write_text(f"{length}\n" + " ".join(str(numbers.randint(low, 10**9)) for _ in range(length)))

    write_list(5000, -(10**9))
    coins = ["judge", "coins", "--input", "c a*c", "--print", "{total}"]
    ours, theirs = run(LASTMOVE, *coins, stdin=data), run(peer("two_ends"), stdin=data)
    require(ours.output == theirs.output, "coins in a row: the totals differ")
    compare("Coins in a row, 5,000 of them", ours, theirs)
    alone("The same", *coins, stdin=data, shows=theirs.output)
    nim = "position bag a; drop 0; move (x, ...r) -> (x-k, ...r) for k in 1..x"
    for name, rules in (("Nim", nim), ("Misère Nim", f"{nim}; misere"), ("Staircase nim", "staircase")):
        alone(f"{name}, guessed and proved", "prove", rules, shows="Invariant")
    for name, rules in (("Staircase nim", "staircase"), ("Moore's Nim, by its conjecture", "moore-bag")):
        for length in (100, 10**6):
            write_list(length, 1)
            alone(f"{name}, {length:,} entries", "judge", rules, "--input", "c a*c", "--conjecture", stdin=data)


def theorems() -> None:
    alone('`solve "take 2, 3, 5" 10^100`, with its case', "solve", "take 2, 3, 5", "10^100", shows="case")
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


def handouts() -> None:
    """The time from an exercise to its checked and written proof."""
    lines = (ROOT / "bench" / "handouts.txt").read_text().splitlines()
    exercises = [shlex.split(line) for line in lines if not line.startswith("#")]
    seconds = [run(LASTMOVE, "prove", *arguments).seconds for arguments in exercises]
    REPORT.row(
        f"{len(exercises)} exercises", {"Median, s": f"{median(seconds):.4f}", "Slowest, s": f"{max(seconds):.4f}"}
    )


def plots() -> None:
    alone("0.106 to 10^7, the table alone", "table", "0.106", "--to", 10**7, "--summary")
    for kind in ("png", "svg"):
        alone(f"Its plot, as {kind.upper()}", "plot", "0.106", "--to", 10**7, "--output", str(WORK / f"plot.{kind}"))


def scale() -> None:
    """The usual size, and ten times that."""
    numbers, data = random.Random(2), WORK / "input.txt"
    for heaps in (200_000, 2_000_000):
        data.write_text(str([numbers.randrange(10**18) for _ in range(heaps)]))
        alone(f"`solve`, {heaps:,} heaps in one position", "solve", "take 2, 3, 5", f"@{data}", shows="player wins")
    for queries in (10**6, 10**7):
        data.write_text(f"{queries}\n" + "".join(f"{numbers.randrange(10**18)}\n" for _ in range(queries)))
        alone(f"`judge`, {queries:,} queries", "judge", "take 2, 3, 5", stdin=data, shows="Second")
    for moves in (100, 1000):
        rules = "take " + ", ".join(map(str, sorted(numbers.sample(range(1, 10 * moves), moves))))
        alone(f"Nim-values to 10^7, {moves:,} moves", "table", rules, "--to", 10**7, "--summary")


def fresh(name: str) -> str:
    (WORK / name).unlink(missing_ok=True)
    return str(WORK / name)


def long_runs() -> None:
    """Each is long enough to be run only once; a second run would find the checkpoint."""
    table = ("table", "0.106", "--summary", "--to")
    plain = alone("0.106 to 10^10", *table, 10**10)
    saved = alone("The same, with a checkpoint", *table, 10**10, "--checkpoint", fresh("checkpoint"))
    require(plain.output == saved.output, "a checkpoint changes the totals")


def surveys() -> None:
    sets = ("survey", "subtraction", "--largest", "20", "--output", fresh("sets.jsonl"))
    alone("All sets within 1..20, proved and checked", *sets, shows="1048575 proved")
    fresh("sets.jsonl")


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
    alone("`take F, k` for all F within 1..10", *sets, "--output", fresh("sets.jsonl"), shows="1013 proved")


def against_contestant(work: str, problem: Sequence[str], contestant: Path, data: Path) -> None:
    """`judge` and the program from `code`, each against what a contestant would write."""
    source, program = WORK / "generated.cc", WORK / "generated"
    source.write_text(run(LASTMOVE, "code", *problem, "--lang", "cpp").output)
    subprocess.run(["g++", "-O3", "-march=native", source, "-o", program], check=True)
    theirs = run(contestant, stdin=data)
    for name, ours in (("`judge`", run(LASTMOVE, "judge", *problem, stdin=data)), ("C++", run(program, stdin=data))):
        require(ours.output == theirs.output, f"{work}: the answers differ")
        compare(f"{work}, {name}", ours, theirs)


def contests() -> None:
    numbers, data = random.Random(4), WORK / "input.txt"

    def write_cases(cases: int, width: int, largest: int) -> None:
        rows = (" ".join(str(numbers.randint(1, largest)) for _ in range(width)) for _ in range(cases))
        data.write_text("\n".join([str(cases), *rows, ""]))

    def write_sets(cases: int, heap: int) -> None:
        sets = (" ".join(map(str, numbers.sample(range(1, 100), 6))) for _ in range(cases))
        data.write_text("".join(f"{numbers.randint(heap // 2, heap)} 6 {amounts}\n" for amounts in sets))

    write_cases(10**6, 1, 10**18)
    against_contestant("`take 2, 3, 5`, 10^6 cases", ["take 2, 3, 5", "--input", "t (n)*t"], peer("stones"), data)
    ours, theirs = run(LASTMOVE, "judge", "take 2, 3, 5", stdin=data), run(peer("stones"), stdin=data)
    require(ours.output == theirs.output, "judge: the answers differ")
    compare("The same without a layout, `judge`", ours, theirs)
    write_cases(10**5, 2, 10**18)
    family = ["param k; take 1, 2, k", "--input", "t (n k)*t"]
    against_contestant("`take 1, 2, k`, 10^5 cases", family, peer("one_two_k"), data)
    write_sets(100, 10**6)
    with_sets = ["param S; take S", "--input", "(n c S*c)*", "--max", "10^6"]
    against_contestant("100 sets, heaps to 10^6", with_sets, peer("own_sets"), data)
    for cases in (10**3, 10**4):
        write_sets(cases, 10**4)
        alone(f"`judge`, {cases:,} sets, heaps to 10^4", "judge", *with_sets, stdin=data, shows="First")
    five = ["position a, b, c, d, e; symmetric; take 1, 2", "--input", "t (a b c d e)*t", "--time", "300"]
    for largest in (9, 15):
        write_cases(10**4, 5, largest)
        alone(f"`judge`, five coordinates to {largest}", "judge", *five, stdin=data, shows="First")


def held(arguments: Sequence[str], seconds: float, megabytes: int, stdin: Path = Path(os.devnull)) -> None:
    """Work that its budget cuts short. It must end within the time plus 10% and a second, and peak within the memory
    plus 25% and 30 MB."""
    report, limits = WORK / "memory", ["--time", str(seconds), "--memory", f"{megabytes}MB"]
    command = ["time", "--format=%e %M", f"--output={report}", str(LASTMOVE), *arguments, *limits]
    with stdin.open() as source:
        ended = subprocess.run(command, stdin=source, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)
    took, kibibytes = map(float, report.read_text().split()[-2:])
    peak, work = kibibytes * 1024 / 1e6, " ".join(Path(word).name if word[0] == "@" else word for word in arguments)
    times = {"`--time`": str(seconds), "Took, s": f"{took:.2f}"}
    REPORT.row(f"`{work}`", {**times, "`--memory`, MB": str(megabytes), "Peak, MB": f"{peak:.0f}"})
    require(ended.returncode in (0, 3), f"{work} ended with status {ended.returncode}")
    require(took <= 1.1 * seconds + 1 and peak <= 1.25 * megabytes + 30, f"{work} passed its budget")


def budgets() -> None:
    numbers, heaps, position = random.Random(3), WORK / "heaps.txt", WORK / "position.txt"
    heaps.write_text("1\n1000000\n" + " ".join(str(numbers.randrange(10**18)) for _ in range(10**6)))
    position.write_text(str([numbers.randrange(10**18) for _ in range(5 * 10**6)]))
    alone("`judge nim --heaps`, 10^6 heaps", "judge", "nim", "--heaps", stdin=heaps, shows="First")
    loops = "take 1 for a in 1..999 for b in 1..999 for c in 1..999 for d in 1..999 if a+b+c+d == 0"
    held(["judge", "nim", "--heaps"], 0.05, 400, heaps)
    held(["judge", "nim", "--heaps"], 5, 20, heaps)
    held(["solve", "stones", f"@{position}"], 1, 2000)
    held(["solve", loops], 1, 100)
    held(["solve", "take primes", "10^9"], 3, 50)
    held(["solve", "take fibonacci", "10^9"], 3, 20)
    held(["count", "moore", "--to", "10^1000"], 3, 20)
    held(["solve", "grundy", "10^9"], 3, 50)
    held(["solve", "0.6"], 3, 30)
    held(["solve", "0.07; misere", "[90, 91]"], 2, 50)
    held(["prove", "take squares"], 2, 50)
    held(["table", "wythoff", "--to", "12000", "--summary"], 2, 1000)


def page() -> None:
    """Misère play, so that both seek the outcomes alone, and neither spends a set time on nim-values."""
    site, www = WORK / "site", ROOT / "crates" / "page" / "www"
    subprocess.run(["cargo", "run", "--quiet", "-p", "lastmove-site", "--", site], cwd=ROOT, check=True)
    subprocess.run(["npm", "ci", "--silent"], cwd=www, check=True)
    measured = subprocess.check_output(["node", "test/measure.js"], cwd=www, env={**os.environ, "SITE": str(site)})
    native = run(LASTMOVE, "solve", "wythoff; misere", "--threads", 1).seconds
    sizes, browsers = json.loads(measured)
    REPORT.row("The static files", {f"{name}, MB": f"{size / 1e6:.2f}" for name, size in sizes.items()})
    for browser, times in browsers.items():
        wythoff = {"Wythoff, s": f"{times['wythoff']:.3f}", "Times native": f"{times['wythoff'] / native:.2f}"}
        REPORT.row(browser.title(), {"Stones, s from loading": f"{times['stones']:.2f}", **wythoff})


def lean() -> None:
    for rules in ("stones", "kayles"):
        (WORK / "theorem.lean").write_text(run(LASTMOVE, "prove", rules, "--format", "lean").output)
        checked = run("lean", "-DwarningAsError=true", WORK / "theorem.lean")
        REPORT.row(f"Lean checks `{rules}`", {"Time, s": f"{checked.seconds:.4f}"})


GROUPS: dict[str, Callable[[], None]] = {
    group.__name__: group
    for group in (subtraction, octal, records, language, sums, lists, theorems, explaining, handouts)
    + (plots, scale, long_runs, surveys, parameters, contests, budgets, page, lean)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; by default all")
    chosen = parser.parse_args().groups or list(GROUPS)
    require(set(chosen) <= set(GROUPS), f"the groups are {', '.join(GROUPS)}")
    WORK.mkdir(parents=True, exist_ok=True)
    subprocess.run(["cargo", "build", "--release", "--quiet", "--bin", "lastmove"], cwd=ROOT, check=True)
    for name in chosen:
        print(f"\n## {name}")
        REPORT.columns = ()
        GROUPS[name]()


if __name__ == "__main__":
    main()
