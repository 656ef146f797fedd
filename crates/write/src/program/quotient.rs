//! The functions of a program that decides misère sums by their quotient. An element is its number in the certificate.

use super::body::{Body, Prelude, identifier};
use super::lookups::reduced;
use super::tree::{
    Expression, Function, Head, Operator, Parameter, Statement, Type, call, choice, variable,
};
use lastmove_check::Relation::{Eq, Gt, Ne};
use lastmove_check::{Expr, Int, MisereQuotient};
use lastmove_prove::pattern::quotient::presentation::Presentation;

/// The bits of a digit of an octal code, which allow a move to leave no heap, one, and two.
const LEAVES_NONE: usize = 1;
const LEAVES_ONE: usize = 2;
const LEAVES_TWO: usize = 4;

/// Makes a function of a body. All its parameters are numbers.
fn function(body: Body, remark: &str, name: &str, parameters: &[&str], result: Type) -> Function {
    let parameters = parameters.iter().copied().map(Parameter::number).collect();
    Function {
        remark: remark.into(),
        name: name.into(),
        parameters,
        result,
        body: body.finish(),
    }
}

/// Declares a constant list of these numbers, and gives its variable.
fn array(prelude: &Prelude, name: &str, numbers: impl IntoIterator<Item = usize>) -> Expression {
    prelude.array(name, numbers.into_iter().map(Int::from).collect())
}

/// Writes `element(heap)`, which gives a heap's value in the quotient.
pub fn element(prelude: &Prelude, quotient: &MisereQuotient, heap: &str) -> Function {
    let mut body = Body::of_theorem(prelude);
    let place = match quotient.cycle() {
        Some(cycle) => reduced(Expr::name(heap), cycle),
        None => Expr::name(heap),
    };
    let place = body.term(&place);
    let elements = quotient.values().iter().map(|&element| element.into());
    body.return_value(array(prelude, "ELEMENTS", elements).at(place));
    let remark = "A heap's value in the misere quotient.";
    function(body, remark, "element", &[&identifier(heap)], Type::Number)
}

/// Writes `is_losing(x)`, which says whether the player to move loses a sum whose value is the element x.
pub fn is_losing(prelude: &Prelude, quotient: &MisereQuotient) -> Function {
    let mut body = Body::new(prelude);
    let flags = (0..quotient.monoid().order())
        .map(|element| quotient.monoid().lost_with(0).has(element).into());
    body.return_value(array(prelude, "LOSING", flags).at("x").is(Ne, 0));
    function(
        body,
        "Whether the player to move loses a sum of this value.",
        "is_losing",
        &["x"],
        Type::Truth,
    )
}

/// Writes `product(x, y)`, which multiplies by the generators of y one at a time. A whole table of products would be too long.
pub fn product(prelude: &Prelude, quotient: &MisereQuotient) -> Function {
    let presentation = Presentation::new(quotient);
    let generators = &presentation.generators;
    let monoid = quotient.monoid();
    // For each element: where the products with its first letter start, and the element without that letter.
    let mut rows = Vec::new();
    let mut shorter = Vec::new();
    for element in 0..monoid.order() {
        let word = presentation.letters(element as u16);
        rows.push(word.first().map_or(0, |letter| letter * monoid.order()));
        let tail = word.iter().skip(1).fold(0, |product, &letter| {
            monoid.times(product, generators[letter].0)
        });
        shorter.push(usize::from(tail));
    }
    let products = generators
        .iter()
        .flat_map(|&(generator, _)| monoid.multiples(generator))
        .map(|&product| product.into());
    let rows = array(prelude, "ROW", rows);
    // The last entry keeps the list from being empty where there is no generator.
    let steps = array(prelude, "STEPS", products.chain([0]));
    let shorter = array(prelude, "SHORTER", shorter);

    let mut body = Body::new(prelude);
    body.variable(Type::Number, "all", "x");
    body.variable(Type::Number, "rest", "y");
    body.open(Head::While(variable("rest").is(Ne, 0)));
    body.assign("all", steps.at(rows.at("rest") + "all"));
    body.assign("rest", shorter.at("rest"));
    body.close();
    body.return_value("all");
    function(
        body,
        "The value of a sum, from those of its two parts.",
        "product",
        &["x", "y"],
        Type::Number,
    )
}

/// Writes `least_amount(heap, others)`, which tries the moves of the octal game with these digits in order of their
/// amounts. Past one period, a split leaves no new values, so larger parts are not tried.
pub fn least_amount(prelude: &Prelude, quotient: &MisereQuotient, digits: &[u8]) -> Function {
    let digit = array(prelude, "DIGITS", digits.iter().map(|&digit| digit.into())).at("amount");
    let element = |heap: Expression| call("element", [heap]);
    let wins = |left: Expression| call("is_losing", [call("product", [variable("others"), left])]);
    let rest = variable("heap") - "amount";

    let mut body = Body::new(prelude);
    body.open_count("amount", 0, digits.len());
    body.when(variable("amount").is(Gt, "heap"), Statement::Break);
    let unsplit = choice(variable("amount").is(Eq, "heap"), LEAVES_NONE, LEAVES_ONE);
    body.open_if(digit.clone().with(Operator::BitAnd, unsplit).is(Ne, 0));
    body.return_if(wins(element(rest.clone())), "amount");
    body.close();

    let part = body.open_count("part", 1, quotient.values().len() + 1);
    let cannot_split = digit.with(Operator::BitAnd, LEAVES_TWO).is(Eq, 0);
    let is_past_half = (part.clone() * 2).is(Gt, &rest);
    body.when(cannot_split.or(is_past_half), Statement::Break);
    let both_parts = call("product", [element(part.clone()), element(rest - part)]);
    body.return_if(wins(both_parts), "amount");
    body.close_to(0);
    body.return_value(Int::NEG_ONE);
    let remark = "The least amount that wins in a heap beside others of this value, or -1.";
    function(
        body,
        remark,
        "least_amount",
        &["heap", "others"],
        Type::Number,
    )
}
