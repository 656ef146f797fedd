//! The functions of a program that decides misère sums by their quotient. An element is its number in the certificate.

use super::body::{Body, Prelude, identifier};
use super::tree::{
    Expression, Function, Head, Operator, Parameter, Statement, Type, call, choice, variable,
};
use lastmove_check::Relation::{Eq, Gt, Ne};
use lastmove_check::{Expr, Int, MisereQuotient};
use lastmove_prove::pattern::quotient::presentation::Presentation;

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

fn array(prelude: &Prelude, name: &str, numbers: impl Iterator<Item = usize>) -> Expression {
    prelude.array(name, numbers.map(Int::from).collect())
}

/// `element(heap)`.
pub fn element(prelude: &Prelude, quotient: &MisereQuotient, heap: &str) -> Function {
    let mut body = Body::of_theorem(prelude);
    let place = body.term(&quotient.cycle().map_or(Expr::name(heap), |cycle| {
        body.reduced(Expr::name(heap), cycle)
    }));
    body.give(
        array(
            prelude,
            "ELEMENTS",
            quotient.values().iter().map(|&element| element.into()),
        )
        .at(place),
    );
    function(
        body,
        "A heap's value in the misere quotient.",
        "element",
        &[&identifier(heap)],
        Type::Number,
    )
}

/// `is_losing(x)`.
pub fn is_losing(prelude: &Prelude, quotient: &MisereQuotient) -> Function {
    let mut body = Body::new(prelude);
    let flags = (0..quotient.monoid().order())
        .map(|element| quotient.monoid().lost_with(0).has(element).into());
    body.give(array(prelude, "LOSING", flags).at("x").is(Ne, 0));
    function(
        body,
        "Whether the player to move loses a sum of this value.",
        "is_losing",
        &["x"],
        Type::Truth,
    )
}

/// `product(x, y)`, which multiplies by the generators of y one at a time. A whole table of products would be too long.
pub fn product(prelude: &Prelude, quotient: &MisereQuotient) -> Function {
    let names = Presentation::new(quotient);
    let monoid = quotient.monoid();
    let words = || (0..monoid.order()).map(|element| names.letters(element as u16));
    let value = |word: &[usize]| {
        word.iter().fold(0, |product, &letter| {
            monoid.times(product, names.generators[letter].0)
        })
    };
    // Where the products with the first letter of each element start, those products, and each element without that letter.
    let rows = array(
        prelude,
        "ROW",
        words().map(|word| word.first().map_or(0, |letter| letter * monoid.order())),
    );
    let products = names
        .generators
        .iter()
        .flat_map(|&(generator, _)| monoid.multiples(generator));
    let steps = array(
        prelude,
        "STEPS",
        products.map(|&product| product.into()).chain([0]),
    );
    let shorter = array(
        prelude,
        "SHORTER",
        words().map(|word| value(word.get(1..).unwrap_or_default()).into()),
    );

    let mut body = Body::new(prelude);
    body.variable(Type::Number, "all", "x");
    body.variable(Type::Number, "rest", "y");
    body.open(Head::While(variable("rest").is(Ne, 0)));
    body.assign("all", steps.at(rows.at("rest") + "all"));
    body.assign("rest", shorter.at("rest"));
    body.close();
    body.give("all");
    function(
        body,
        "The value of a sum, from those of its two parts.",
        "product",
        &["x", "y"],
        Type::Number,
    )
}

/// `least_amount(heap, others)`, for a game with these digits. Past one period, a split leaves no new values.
pub fn least_amount(prelude: &Prelude, quotient: &MisereQuotient, digits: &[u8]) -> Function {
    let digit = array(prelude, "DIGITS", digits.iter().map(|&digit| digit.into())).at("amount");
    let element = |heap: Expression| call("element", [heap]);
    let wins = |left: Expression| call("is_losing", [call("product", [variable("others"), left])]);
    let rest = variable("heap") - "amount";

    let mut body = Body::new(prelude);
    body.open_count("amount", 0, digits.len());
    body.when(variable("amount").is(Gt, "heap"), Statement::Break);
    // The bits of a digit allow leaving no heap, one, and two.
    body.open_if(
        digit
            .clone()
            .with(
                Operator::BitAnd,
                choice(variable("amount").is(Eq, "heap"), 1, 2),
            )
            .is(Ne, 0),
    );
    body.give_if(wins(element(rest.clone())), "amount");
    body.close();
    let part = body.open_count("part", 1, quotient.values().len() + 1);
    body.when(
        digit
            .with(Operator::BitAnd, 4)
            .is(Eq, 0)
            .or((part.clone() * 2).is(Gt, &rest)),
        Statement::Break,
    );
    body.give_if(
        wins(call(
            "product",
            [element(part.clone()), element(rest - part)],
        )),
        "amount",
    );
    body.close_to(0);
    body.give(Int::NEG_ONE);
    let remark = "The least amount that wins in a heap beside others of this value, or -1.";
    function(
        body,
        remark,
        "least_amount",
        &["heap", "others"],
        Type::Number,
    )
}
