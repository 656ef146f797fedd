//! The functions of a program that decides misère sums by their quotient. An element is its number in the certificate.

use super::body::{Body, Prelude};
use crate::pattern::quotient::presentation::Presentation;
use lastmove_check::{Expr, Int, MisereQuotient};

fn function(body: &Body, remark: &str, name: &str, parameters: &[&str], result: &str) -> String {
    body.function(remark, name, &Vec::from_iter(parameters.iter().map(|name| body.parameter(name))), result)
}

fn entry(body: &Body, name: &str, numbers: impl Iterator<Item = usize>, place: &str) -> String {
    body.index(&body.prelude.array(name, numbers.map(Int::from).collect()), place)
}

/// `element(heap)` and `is_losing(x)`.
pub fn of_heaps(prelude: &Prelude, quotient: &MisereQuotient, heap: &str) -> [String; 2] {
    let (mut element, mut losing) = (Body::of_theorem(prelude), Body::new(prelude));
    let place =
        element.term(&quotient.cycle().map_or(Expr::name(heap), |cycle| element.reduced(Expr::name(heap), cycle)));
    element.give(entry(&element, "ELEMENTS", quotient.values().iter().map(|&x| x.into()), &place));
    let flags = (0..quotient.monoid().order()).map(|x| quotient.monoid().lost_with(0).has(x).into());
    losing.give(format!("{} != 0", entry(&losing, "LOSING", flags, "x")));
    [
        function(&element, "A heap's value in the misere quotient.", "element", &[heap], "Number"),
        function(&losing, "Whether the player to move loses a sum of this value.", "is_losing", &["#x"], "bool"),
    ]
}

/// `product(x, y)`, which multiplies by the generators of y one at a time. A whole table of products would be too long.
pub fn product(prelude: &Prelude, quotient: &MisereQuotient) -> String {
    let (names, monoid, mut body) = (Presentation::new(quotient), quotient.monoid(), Body::new(prelude));
    let words = || (0..monoid.order()).map(|x| names.letters(x as u16));
    let value = |word: &[usize]| word.iter().fold(0, |x, &letter| monoid.times(x, names.generators[letter].0));
    let rows = names.generators.iter().flat_map(|&(x, _)| monoid.multiples(x)).map(|&x| usize::from(x));
    let row = entry(&body, "ROW", words().map(|word| word.first().map_or(0, |letter| letter * monoid.order())), "rest");
    body.variable("Number", "all", "x");
    body.variable("Number", "rest", "y");
    body.open_while("rest != 0");
    body.statement(format!("all = {}", entry(&body, "STEPS", rows.chain([0]), &format!("{row} + all"))));
    let shorter = words().map(|word| value(word.get(1..).unwrap_or_default()).into());
    body.statement(format!("rest = {}", entry(&body, "SHORTER", shorter, "rest")));
    body.close();
    body.give("all");
    function(&body, "The value of a sum, from those of its two parts.", "product", &["#x", "#y"], "Number")
}

/// `least_amount(heap, others)`, for a game with these digits. Past one period, a split leaves no new values.
pub fn least_amount(prelude: &Prelude, quotient: &MisereQuotient, digits: &[u8]) -> String {
    let (mut body, end) = (Body::new(prelude), quotient.values().len() + 1);
    let digit = entry(&body, "DIGITS", digits.iter().map(|&digit| digit.into()), "amount");
    let wins = |left: &str| format!("is_losing(product(others, {left}))");
    body.open_for("amount", "0", Some(&digits.len().to_string()));
    body.when("amount > heap", "break");
    body.open_if(&format!("({digit} & {}) != 0", body.choice("amount == heap", "1", "2")));
    body.when(&wins("element(heap - amount)"), "return amount");
    body.close();
    body.open_for("part", "1", Some(&end.to_string()));
    body.when(&format!("({digit} & 4) == 0 {} 2 * part > heap - amount", body.pick(["||", "or", "||"])), "break");
    body.when(&wins("product(element(part), element(heap - amount - part))"), "return amount");
    body.close_to(1);
    body.give("-1");
    let remark = "The least amount that wins in a heap beside others of this value, or -1.";
    function(&body, remark, "least_amount", &["#heap", "#others"], "Number")
}
