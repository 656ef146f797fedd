"""`judge` on a contest's input, beside what a contestant would write."""

import random
from collections.abc import Sequence
from pathlib import Path

from inputs import counted, line, with_count
from measure import LASTMOVE, WORK, Command, fastest, generated, peer, require, take_turns, usage
from report import REPORT, alone, compare


def against_contestant(work: str, problem: Sequence[str], contestant: Path, data: Path) -> None:
    """`judge` and the program from `code`, each against what a contestant would write."""
    commands: list[Command] = [[LASTMOVE, "judge", *problem], [generated(contestant.name, problem)], [contestant]]
    judged, program, theirs = map(fastest, take_turns(commands, data))
    for name, ours in (("`judge`", judged), ("C++", program)):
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
    ours, theirs = map(fastest, take_turns([[LASTMOVE, "judge", "take 2, 3, 5"], [peer("stones")]], data))
    require(ours.output == theirs.output, "judge: the answers differ")
    compare("The same without a layout, `judge`", ours, theirs)
    write_cases(10**6, 2, 10**18)
    family = ["param k; take 1, 2, k", "--input", "t (n k)*t"]
    against_contestant("`take 1, 2, k`, 10^6 cases", family, peer("one_two_k"), data)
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


def beyond_small_case(work: str, problem: Sequence[str], contestant: Path, small: str, large: str) -> None:
    """Leaves out the time that a small input takes, which for `judge` is that of finding and proving the theorem."""
    data = WORK / "input.txt"

    def timed(text: str) -> tuple[float, float]:
        data.write_text(text)
        ours, theirs = map(fastest, take_turns([[LASTMOVE, "judge", *problem], [contestant]], data))
        require(ours.output == theirs.output, f"{work}: the answers differ")
        return ours.seconds, theirs.seconds

    our_small, their_small = timed(small)
    our_large, their_large = timed(large)
    our_rest = our_large - our_small
    their_rest = their_large - their_small
    figures = {
        "Small case, s": f"{our_small:.4f}",
        "The rest, s": f"{our_rest:.4f}",
        "Peer, s": f"{their_rest:.4f}",
        "Ratio": f"{their_rest / our_rest:.2f}" if our_rest > 0 else "lost in the noise",
    }
    REPORT.row(work, figures)


def long_lists() -> None:
    numbers = random.Random(7)
    steps = [numbers.randint(1, 10**9) for _ in range(10**6)]
    # A random staircase is won by any formula. This one is lost, so that the answers agree only if the XOR is right.
    steps[1] = 0
    for coins in steps[3::2]:
        steps[1] ^= coins
    staircase = ["staircase", "--input", "c a*c"]
    beyond_small_case("A staircase of 10^6 entries", staircase, peer("staircase"), counted(steps[:5]), counted(steps))

    bags = []
    for _ in range(10**5):
        # Small heaps bring both answers, and the exception for heaps of 1.
        largest = numbers.choice((1, 3, 10**9, 10**9))
        bags.append(counted([numbers.randint(1, largest) for _ in range(numbers.randint(1, 20))]))
    rules = "position bag a; drop 0; move (x, ...r) -> (x-k, ...r) for k in 1..x; misere"
    nim = [rules, "--input", "t (c a*c)*t"]
    small = with_count([counted([10**9, 10**8, 3])])
    beyond_small_case("10^5 bags of misère Nim", nim, peer("misere_nim"), small, with_count(bags))


def scores() -> None:
    numbers, data = random.Random(6), WORK / "input.txt"
    data.write_text(counted([numbers.randint(-(10**9), 10**9) for _ in range(5000)]))
    coins = ["coins", "--input", "c a*c", "--print", "{total}"]
    against_contestant(
        "Coins in a row, 5,000 of them", [*coins, "--limit", "c=5000", "--max", "10^9"], peer("two_ends"), data
    )
    alone("The coins, `judge`", "judge", *coins, stdin=data)

    data.write_text(line([10**7]))
    rules = "take k for k in 1, 4, 6 score k"
    judge: Command = [LASTMOVE, "judge", rules, "--input", "n", "--print", "{score}", "--time", 300]
    table: Command = [peer("take_and_score")]
    ours, theirs = map(fastest, take_turns([judge, table], data))
    require(ours.output == theirs.output, f"{rules}: the scores differ")
    _, our_peak, _ = usage(judge, data)
    _, their_peak, _ = usage(table, data)
    figures = {
        "lastmove, s": f"{ours.seconds:.4f}",
        "Peer, s": f"{theirs.seconds:.4f}",
        "Ratio": f"{theirs.seconds / ours.seconds:.3f}",
        "Peak, MB": f"{our_peak:.0f}",
        "Peer's peak, MB": f"{their_peak:.0f}",
    }
    REPORT.row(f"`{rules}` at 10^7, `judge`", figures)
