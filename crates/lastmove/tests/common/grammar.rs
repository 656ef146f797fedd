//! Random rules that mix the whole language, drawn from a small grammar. Each game ends.
//!
//! A word in capitals is replaced by one of its productions. Those at the front of a list end soonest, and are the only ones
//! that are drawn deep inside an expression.

/// The productions of a word, and how many of them are plain.
type Productions = (&'static str, usize, &'static [&'static str]);

#[rustfmt::skip]
const GRAMMAR: &[Productions] = &[
    ("SMALL", 6, &["1", "2", "3", "4", "5", "7"]),
    ("BOUND", 6, &["3", "9", "12", "25", "45", "100"]),
    ("NAT", 4, &[
        "NAME", "NAME", "NAME", "SMALL", "(NAT + NAT)", "(NAT * NAT)", "(NAT / POS)", "(NUM % POS)", "abs(NUM)", "isqrt(NAT)",
        "min(NAT, NAT)", "max(0, NUM)", "gcd(NUM, NUM)", "xor(NAT, NAT)", "pow(NAT, 2)", "2^(NAT % 9)", "golden(NAT)",
        "lowplace(NAT, 2)", "highplace(NAT, POS + 1)", "digitsum(NAT, 3)", "lowfib(NAT)", "lowterm(NAT, POS)", "shift(NAT, 3, 2)", "zeros(NAT, POS, 1)", "highfib(NAT)", "fibterms(NAT)",
        "uneven(3, NAT, NAT)", "uneven_in(3, 2, NAT, NAT)", "pick(NAT % 3, NAT, SMALL, 0)", "ceil(NAME/3)",
    ]),
    ("POS", 2, &["SMALL", "(NAME + 1)", "(NAT + SMALL)"]),
    ("NUM", 2, &["NAT", "(NAT - NAT)", "(NUM * NUM)", "(NUM / POS)", "(-NAT)", "min(NUM, NUM)", "golden(NUM)", "pow(NUM, 3)"]),
    ("COND", 3, &[
        "NAME < BOUND", "NAME >= SMALL", "NAME <= BOUND", "NUM > NUM", "NUM != NUM", "NUM % 3 == 1", "SMALL <= NUM < BOUND",
        "NUM in (SET)", "NAT not in (SET, SMALL)", "(COND or COND)", "(COND and COND)", "not (COND)", "NAME < 10^19",
        "(n > 2 and BOUND / (n - 2) > 1)", "(n < 3 or isqrt(n - 3) != 2)",
    ]),
    ("SET", 2, &["ENDLESS", "FINITE"]),
    ("ENDLESS", 6, &["SMALL..", "10..", "squares", "primes", "fibonacci", "powers(POS)"]),
    ("FINITE", 6, &["SMALL, SMALL", "1..NAT", "NUM..NAT % 9", "divisors(NUM)", "digits(NAT, POS + 1)", "NAT, 2..3"]),

    // These lower n. The name i is in scope where NAME is spelt INNER.
    ("LOWER", 7, &[
        "take SET", "take POS if COND", "take all but SET", "take i for i in SET if INNER_COND",
        "move n - 1 - i/SMALL for i in ENDLESS if i < BOUND", "move n - 1 - INNER_NAT for i in FINITE", "move NAT % n if n > 0",
        "move n - i*i - j for i in 1.. for j in 0..NAT % 3",
    ]),
    ("SPLIT", 5, &[
        "move [i, n - SMALL - i] for i in 0.. if INNER_COND", "move [n/2, n/3] * (NUM % 3) if n > 0", "move [n/3..n/2] if n > 1 and COND",
        "move [] if n > 0 and COND", "octal 0.SMALLSMALL",
    ]),
    ("LOWER_BOTH", 5, &[
        "move (n - i, NAT % 40) for i in ENDLESS if INNER_COND", "move (n - SMALL, b + SMALL) if COND", "move (n - 1, b * (n + 1)) if b >= 1",
        "move (n, b - i) for i in ENDLESS", "move (n - i, b + i) for i in 1..SMALL if b < BOUND", "take SET",
    ]),
    ("RAISE", 4, &[
        "move n * i for i in 2..SMALL + 1 if 0 < n < BOUND", "move n + POS if n < BOUND and COND",
        "move n + i for i in ENDLESS if n + i <= BOUND", "move n + 1 + NAT % 5 if n < BOUND",
    ]),

    ("FOLD", 4, &[
        "len(LIST)", "sum(LIST)", "min(LIST)", "max(LIST)", "gcd(LIST)", "first(LIST)", "last(LIST)", "lead(LIST)", "argmin(LIST)",
        "repeats(LIST)", "xor(abs(x) for x in LIST)", "sum(columns(x*x for x in LIST))",
    ]),
    ("LIST", 2, &[
        "r", "a", "reverse(LIST)", "sorted(LIST)", "odd_places(LIST)", "even_places(LIST)", "gaps(LIST)", "counts(LIST)",
        "(POINTS for x in LIST)", "(y - x for y in LIST if GUARD)", "(x for x in LIST if x > POINTS)", "(x, ...LIST, POINTS)",
    ]),
    ("POINTS", 3, &["x", "SMALL", "FOLD", "(FOLD - 3*x)", "(POINTS * POINTS)", "(POINTS / 2)", "(POINTS % 3)", "abs(POINTS)"]),
    ("GUARD", 2, &[
        "x != 2", "POINTS >= POINTS", "(x > 0 and sum(z/x for z in LIST) < 9)", "(x < 0 or max(isqrt(x + z*z) for z in LIST) > 1)",
        "0 < x <= len(z for z in LIST if z % x == 0) + 2", "not (GUARD)",
    ]),
    ("ENTRY", 4, &[
        "move (x, ...r) -> (x - k, ...r) for k in 1..SMALL", "move (x, ...r) -> (...r, x/2) if x > 0 and GUARD",
        "move (x, y, ...r) -> (x - 1, y - k, ...r) for k in 0..", "move (x, ...r) -> (z - 1 for z in r if z >= x)",
    ]),
    ("END", 2, &["(x, ...r) -> r", "(...r, x) -> r", "(x, ...m, ...r) -> r if len(m) <= 1"]),
];

/// Past this depth only plain productions are drawn.
const DEEPEST: usize = 3;

pub struct Generator {
    state: u64,
}

impl Generator {
    pub fn new(seed: u64) -> Generator {
        Generator {
            state: seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1,
        }
    }

    /// By Marsaglia's xorshift.
    pub fn below(&mut self, end: usize) -> usize {
        self.state ^= self.state << 13;
        self.state ^= self.state >> 7;
        self.state ^= self.state << 17;
        (self.state >> 20) as usize % end
    }

    pub fn one_of<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    /// `names` are the numbers in scope.
    pub fn expand(&mut self, text: &str, names: &[&str]) -> String {
        self.expand_at(text, names, 0)
    }

    fn expand_at(&mut self, text: &str, names: &[&str], depth: usize) -> String {
        let Some(start) = text.find(|c: char| c.is_ascii_uppercase()) else {
            return text.into();
        };
        let (before, rest) = text.split_at(start);
        let (rest, scope) = match rest.strip_prefix("INNER_") {
            Some(rest) => (rest, [names, &["i", "i"]].concat()),
            None => (rest, names.to_vec()),
        };
        let (word, replacement) = match GRAMMAR
            .iter()
            .filter(|(word, ..)| rest.starts_with(word))
            .max_by_key(|rule| rule.0.len())
        {
            Some(&(word, plain, all)) => {
                let production = self.one_of(if depth > DEEPEST { &all[..plain] } else { all });
                (word, self.expand_at(production, &scope, depth + 1))
            }
            None => ("NAME", self.one_of(&scope).to_owned()),
        };
        let after = rest
            .strip_prefix(word)
            .unwrap_or_else(|| panic!("the grammar has no word for {rest}"));
        format!(
            "{before}{replacement}{}",
            self.expand_at(after, names, depth)
        )
    }
}
