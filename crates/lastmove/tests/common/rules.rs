//! Random rules. Every move lowers the first coordinate or the total, so that each game ends.

use proptest::prelude::*;
use proptest::sample::select;

/// Fills each `#` with a small number.
pub fn fill(templates: &'static [&'static str]) -> impl Strategy<Value = String> {
    (select(templates), prop::collection::vec(1..6u32, 6)).prop_map(|(template, numbers)| {
        numbers.iter().fold(template.to_owned(), |text, x| {
            text.replacen('#', &x.to_string(), 1)
        })
    })
}

#[rustfmt::skip]
const ONE_HEAP: &[&str] = &[
    "take #", "take #, #+3, 7", "take #..", "take #..#+5", "take 1..n/#", "take n/#..n", "take all but #, #..6",
    "take squares", "take primes", "take fibonacci", "take powers(#+1)", "take divisors(n)", "take all but primes",
    "take p-1 for p in primes", "take k*k+# for k in 0..", "take #*k+# for k in 0..", "take 2^k-1 for k in 1..",
    "take k for k in 1.. if gcd(k, n+#) == 1", "take k for k in 1..n if n % k == 0 and k != #",
    "take p for p in primes if (n+#) % p == 0", "take k for k in 1.. if k not in (#, #+2) if #*k <= n",
    "take # if n % 3 == # % 3", "take # if n > 2*# or n in (squares)", "take k for k in 1..min(n, #+2)",
    "move n/(#+1) if n > 0", "move n-k for k in #, #+1", "move d for d in divisors(n) if d < n",
    "move k for k in 0..n-1 if 2*k != n-#", "move #*k for k in 0.. if #*k+#*k+5*k < n", "move 0 if n == #+2",
    "take k for k in 1..n if k == n/2 or k == #", "move n-k for k in 1..n if not k > #", "take max(#, n/4)",
];

#[rustfmt::skip]
const FUNCTIONS: &[&str] = &[
    "take digits(n)", "take digits(n+#, #+1)", "take d+1 for d in digits(n, 3)", "take # if # in digits(n, 6)", "take abs(n-3*#)",
    "take 1..isqrt(n)", "take k for k in 1.. if isqrt(k) == #", "take golden(k) for k in #..", "take lowplace(n, #+1)",
    "take highplace(n, 2)", "take highplace(k, 3) for k in 1..", "take digitsum(n, #+1)", "take lowfib(n)", "move highfib(n-1) if n > 0",
    "take fibterms(n+#)", "take uneven(2, n, #)", "take uneven_in(3, 2, n, #)", "take pick(n % 3, #, #, 1)", "move floor(n*2/3) if n > 0",
    "move ceil(n/3) if n > 1", "take abs(k-#) for k in 0..", "take # if n ≡ 1 (mod 3)", "take k for k in 1..# if k+n != 1 mod 2",
];

/// Codes beside what gives heap 0 a move, or takes it or others out of the game.
#[rustfmt::skip]
const CODES: &[&str] = &[
    "octal 0.#", "octal 0.1#", "octal 0.3#1", "octal 0.123", "octal 0.312", "octal 0.[1]", "octal 0.0[12]", "octal 4.1", "hex 0.9#",
    "move [] if n % 4 == # % 4", "move [n-#] * (n % 3)",
];
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "position n", "position n where n >= 1", "position n where n >= #", "position n where n % 4 != #-1", "position n where n != #",
    "position n = #", "position n where n >= 1; symmetric", "position n; move [] if n == 0", "position n where n != 1; left take #+1",
    "position n where n >= 1; right move [] if n == #", "position n; left take 1; right take #", "position n where n > 0; take #",
];

#[rustfmt::skip]
const SPLITS: &[&str] = &[
    "move [k, n-k-#] for k in 0..n", "move [k, n-k] for k in 1..n-1 if 2*k < n", "move [k, n-k] for k in 1..n-1",
    "move [k, n-k-#] for k in 1..n if n-k >= #", "move [n-k-#, k] for k in #..n/2", "move [k, n-#-k] for k in 1..n if k != n-#-k",
    "move [n/d] * d for d in 2, 3 if n % d == 0 and n > 0", "move [n/3..n/2] if n > #+1 and n < 9", "move [] if n == #",
    "move [n-2*b, n-b] for b in 1..n/2 if n < 11", "octal 0.#0#", "octal 4.#", "octal 0.#[3#]", "hex 0.#A",
    "move [i, j, n-i-j-#] for i in 1..n for j in 1..n-i", "move [max(0, i-#), max(0, n-i-#)] for i in 1..n",
];

#[rustfmt::skip]
const TWO_COORDINATES: &[&str] = &[
    "take 1..", "take #", "move (a-k, b-k) for k in 1..", "move (a-2, b+1)", "move (a-#*k, b-k) for k in 1..#",
    "take k*b for k in 1..a if a >= b > 0", "move (a, b % a) if 0 < a <= b", "move (a, b-a^k) for k in 1..b if 0 < a <= b",
    "move (a-i, b-j) for i in 1..a for j in 0..# if i != j", "take 1..b", "move (b, a-#)", "take k*k for k in 1.. if k <= b+#",
];

fn joined(rules: impl Strategy<Value = String>, most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(rules, 1..=most).prop_map(|rules| rules.join("; "))
}

pub fn one_heap() -> impl Strategy<Value = String> {
    let domain = select(
        &[
            "",
            "",
            "",
            "position n where n >= 1; ",
            "position n where n % 5 != 3; ",
        ][..],
    );
    (domain, joined(fill(ONE_HEAP), 3)).prop_map(|(domain, rules)| format!("{domain}{rules}"))
}

pub fn with_functions() -> impl Strategy<Value = String> {
    joined(fill(FUNCTIONS), 2)
}

pub fn mixed() -> impl Strategy<Value = String> {
    (fill(SETTINGS), joined(fill(CODES), 2))
        .prop_map(|(setting, rules)| format!("{setting}; {rules}"))
}

pub fn splitting() -> impl Strategy<Value = String> {
    joined(prop_oneof![3 => fill(SPLITS), 1 => fill(ONE_HEAP)], 2)
}

pub fn two_coordinates() -> impl Strategy<Value = String> {
    let opening = select(
        &[
            "",
            "; symmetric",
            " where a+1 >= b; symmetric",
            " where a*b != 6",
            " where 1 <= a and b <= 9",
        ][..],
    );
    (opening, joined(fill(TWO_COORDINATES), 3))
        .prop_map(|(opening, rules)| format!("position a, b{opening}; {rules}"))
}

pub fn partizan() -> impl Strategy<Value = String> {
    (
        fill(ONE_HEAP),
        fill(ONE_HEAP),
        fill(&["", "; take #+2", "; right move [k, n-k] for k in 1..n-1"]),
    )
        .prop_map(|(left, right, more)| format!("left {left}; right {right}{more}"))
}

pub fn with_ending(rules: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (rules, select(&["", "; misere"][..])).prop_map(|(rules, ending)| rules + ending)
}

#[rustfmt::skip]
const LINEAR_PAIRS: &[&str] = &[
    "take 1..", "take 1..#", "take #", "move (a, b-k) for k in 1..", "move (a, b-1)", "move (a-1, b-1)", "move (a+k, b-k) for k in 1..",
    "move (a-2, b+1)", "move (a-1, 0)", "take 1 if b > #", "move (0, b) if a > b", "move (a-k, b) for k in 1..min(#, a)",
];
#[rustfmt::skip]
const LINEAR_TRIPLES: &[&str] = &[
    "take 1..", "take 1, 2", "move (a+k, b-k, c) for k in 1..", "move (a, b+k, c-k) for k in 1..", "move (a, b, c-1)", "move (a-1, b-1, c)",
];

/// Games of several coordinates, most of whose patterns are linear. Not all of them end.
pub fn linear() -> impl Strategy<Value = String> {
    let opening = select(&["", "", "; symmetric", " where a >= 1", " where b <= 3"][..]);
    let pairs = (opening, joined(fill(LINEAR_PAIRS), 2))
        .prop_map(|(opening, rules)| format!("position a, b{opening}; {rules}"));
    prop_oneof![2 => pairs, 1 => joined(fill(LINEAR_TRIPLES), 3).prop_map(|rules| format!("position a, b, c; {rules}"))]
}

pub fn octal() -> impl Strategy<Value = String> {
    (select(&["0", "4"][..]), 1..64u32)
        .prop_map(|(first, digits)| format!("octal {first}.{digits:02o}"))
}
