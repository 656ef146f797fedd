//! Conditions: comparisons, congruences, and the `is` of our own statements.

use crate::expr::Parsed;
use crate::lexer::Kind;
use crate::parser::{Parser, spells};
use lastmove_base::error::{Error, Result};
use lastmove_check::int::modulo;
use lastmove_check::{Cond, Expr, Int, Item, Op, Relation};

const RELATIONS: [(&str, Relation); 7] = [
    ("==", Relation::Eq),
    ("=", Relation::Eq),
    ("!=", Relation::Ne),
    ("<", Relation::Lt),
    ("<=", Relation::Le),
    (">", Relation::Gt),
    (">=", Relation::Ge),
];

const COMPARATIVES: [(&[&str], Relation); 6] = [
    (&["at", "least"], Relation::Ge),
    (&["at", "most"], Relation::Le),
    (&["less", "than"], Relation::Lt),
    (&["more", "than"], Relation::Gt),
    (&["greater", "than"], Relation::Gt),
    (&["equal", "to"], Relation::Eq),
];

fn not(cond: Cond) -> Cond {
    match cond {
        Cond::Compare(first, rest) if matches!(rest[..], [(Relation::Eq, _)]) => {
            first.is(Relation::Ne, rest[0].1.clone())
        }
        other => Cond::Not(Box::new(other)),
    }
}

fn one_or(join: fn(Vec<Cond>) -> Cond, mut parts: Vec<Cond>) -> Cond {
    if parts.len() == 1 {
        parts.remove(0)
    } else {
        join(parts)
    }
}

fn among(subject: Expr, items: Vec<Item>) -> Cond {
    if let [Item::Value(only)] = &items[..] {
        subject.is(Relation::Eq, only.clone())
    } else {
        Cond::In(subject, items)
    }
}

impl Parser<'_> {
    pub fn cond(&mut self) -> Result<Cond> {
        self.joined("or", Cond::Or, |parser| {
            parser.joined("and", Cond::And, Self::negated)
        })
    }

    fn joined(
        &mut self,
        word: &str,
        join: fn(Vec<Cond>) -> Cond,
        part: fn(&mut Self) -> Result<Cond>,
    ) -> Result<Cond> {
        let mut parts = vec![part(self)?];
        while self.accept(word) || self.accept_all(&[",", word]) {
            self.accept_idle(&["when"]);
            parts.push(part(self)?);
        }
        Ok(one_or(join, parts))
    }

    pub fn relates(&self, kind: &Kind) -> bool {
        let signs = RELATIONS
            .iter()
            .map(|(sign, _)| *sign)
            .chain(["in", "∉", "≡", "≢"]);
        signs.into_iter().any(|sign| spells(kind, sign))
            || (spells(kind, "is") && self.resolve("is").is_none())
            || (spells(kind, "distinct")
                && !self.lists.is_empty()
                && self.resolve("distinct").is_none())
    }

    /// Whether a relation comes, `skipped` tokens ahead or later, before this part of the condition ends.
    fn relation_ahead(&self, skipped: usize) -> bool {
        let mut depth = 0;
        for kind in (skipped..).map(|count| self.ahead(count)) {
            let is_any = |signs: &[&str]| signs.iter().any(|sign| spells(kind, sign));
            depth += i32::from(is_any(&["(", "[", "{"])) - i32::from(is_any(&[")", "]", "}"]));
            if *kind == Kind::End
                || depth < 0
                || (depth == 0 && is_any(&[",", "and", "or", "for", "if"]))
            {
                break;
            } else if self.relates(kind) {
                return true;
            }
        }
        false
    }

    fn negated(&mut self) -> Result<Cond> {
        if self.accept("not") {
            return Ok(Cond::Not(Box::new(self.nested(Self::negated)?)));
        }
        if let Some(distinct) = self.distinct()? {
            return Ok(distinct);
        }
        let is_bracketed = if self.lists.is_empty() {
            self.brackets_hold(|kind, _| self.relates(kind))
        } else {
            self.brackets_hold_condition()
        };
        if is_bracketed {
            self.at += 1;
            let inner = self.nested(Self::cond)?;
            return self.expect(")", "close the bracket").map(|()| inner);
        }
        let first = self.at;
        let subject = self.expr()?;
        if self.accept("in") {
            self.membership(subject)
        } else if self.accept_all(&["not", "in"]) || self.accept("∉") {
            self.membership(subject).map(not)
        } else if self.accept_all(&["is", "not"]) {
            self.described(first, subject).map(not)
        } else if self.accept("is") {
            self.described(first, subject)
        } else if self.accept("≡") {
            self.congruence(first, subject)
        } else if self.accept("≢") {
            self.congruence(first, subject).map(not)
        } else {
            self.comparison(first, subject)
        }
    }

    fn membership(&mut self, subject: Expr) -> Result<Cond> {
        self.among_entries(&subject)?
            .map_or_else(|| Ok(Cond::In(subject, self.set_in_condition()?)), Ok)
    }

    fn comparison(&mut self, first: usize, subject: Expr) -> Result<Cond> {
        let mut rest: Vec<(Relation, Expr)> = Vec::new();
        let mut all_equal = true;
        while let Some((_, relation)) = RELATIONS.into_iter().find(|(sign, _)| self.sees(sign)) {
            self.at += 1;
            let differs = relation == Relation::Ne && rest.is_empty();
            all_equal &= relation == Relation::Eq;
            if (all_equal || differs) && !self.relation_ahead(0) {
                let start = self.at;
                let items = self.alternatives(!differs && rest.is_empty(), |parser| {
                    parser.expr().map(Item::Value)
                })?;
                if let Some(modulus) = self.modulus(first)? {
                    let subjects = [subject]
                        .into_iter()
                        .chain(rest.into_iter().map(|(_, expr)| expr));
                    let each =
                        subjects.map(|subject| self.congruent(first, subject, &items, &modulus));
                    let all = one_or(Cond::And, each.collect::<Result<_>>()?);
                    return Ok(if differs { not(all) } else { all });
                }
                let [Item::Value(only)] = &items[..] else {
                    return Ok(Cond::In(subject, items));
                };
                self.doubt_remainder_of_constant(first, start, only);
                rest.push((relation, only.clone()));
            } else {
                rest.push((relation, self.expr()?));
            }
        }
        if rest.is_empty() {
            Err(self.no_comparison(first, subject))
        } else {
            Ok(Cond::Compare(subject, rest))
        }
    }

    /// `n = k mod 4` and `n = 10^3 mod 7` are remainders. Where what is divided is as fixed as a number, a congruence may
    /// be meant.
    fn doubt_remainder_of_constant(&mut self, first: usize, start: usize, right: &Expr) {
        let varies = |name: &str| {
            self.names[..self.params]
                .iter()
                .all(|(known, _)| known != name)
        };
        if let Expr::Binary(Op::Mod, whole, modulus) = right
            && !whole.has_name(&varies)
            && let Some(word) =
                (start + 1..self.at).rfind(|&at| spells(&self.tokens[at].kind, "mod"))
        {
            let left = &self.text[self.tokens[first].span.start..self.tokens[word - 1].span.end];
            let cause = format!("this compares with the remainder `{right}`");
            self.warn(
                first,
                cause,
                format!("for a congruence write `{left} (mod {modulus})`"),
            );
        }
    }

    fn no_comparison(&mut self, first: usize, subject: Expr) -> Error {
        let error = self.unexpected(
            "a comparison",
            "write a condition such as `n % 7 == 0` or `n % 7 in (0, 1)`",
        );
        if ["even", "odd", "prime", "divisible"]
            .iter()
            .any(|word| self.sees(word))
        {
            let start = self.span_from(self.at).start;
            return error.or_write(start..start, "is ", "");
        }
        if (self.accept("|") || self.accept("divides"))
            && let Ok(whole) = self.expr()
        {
            let divides = whole.op(Op::Mod, subject).is(Relation::Eq, Expr::int(0));
            return error.or_write(self.span_from(first), divides.to_string(), "");
        }
        error
    }

    /// What follows `is`.
    fn described(&mut self, first: usize, subject: Expr) -> Result<Cond> {
        if let Some((_, relation)) = COMPARATIVES
            .into_iter()
            .find(|(words, _)| self.accept_all(words))
        {
            return Ok(subject.is(relation, self.expr()?));
        }
        if let Some(rest) = ["even", "odd"]
            .iter()
            .position(|word| self.accept_idle(&[word]))
        {
            return Ok(subject
                .op(Op::Mod, Expr::int(2))
                .is(Relation::Eq, Expr::int(rest)));
        }
        if self.accept_all(&["a", "multiple", "of"]) || self.accept_all(&["divisible", "by"]) {
            let (start, factor) = (self.at, self.expr()?);
            if matches!(factor, Expr::Binary(Op::Add | Op::Sub, ..))
                && !spells(&self.tokens[start].kind, "(")
            {
                let error = self.error_from(
                    start,
                    "it is not clear where the factor ends",
                    "put it in brackets",
                );
                return Err(error.or_write(
                    self.span_from(start),
                    format!("({factor})"),
                    "if all this is the factor",
                ));
            }
            return Ok(subject.op(Op::Mod, factor).is(Relation::Eq, Expr::int(0)));
        }
        if self.accept("in") {
            return Ok(Cond::In(subject, self.set_in_condition()?));
        } else if self.accept_idle(&["neither"]) {
            let one = self.item(false)?;
            self.expect("nor", "write `n is neither 1 nor 2`")?;
            return Ok(not(Cond::In(subject, vec![one, self.item(false)?])));
        } else if self.accept_idle(&["none", "of"]) {
            let mut items = self.separated(|parser| parser.item(false))?;
            self.expect("and", "write `n is none of 1, 2 and 3`")?;
            items.push(self.item(false)?);
            return Ok(not(Cond::In(subject, items)));
        }
        let items = self.alternatives(true, |parser| parser.item(false))?;
        // "A power of 2 or 3" has two readings.
        if items
            .windows(2)
            .any(|pair| matches!(pair, [Item::Powers(_) | Item::Divisors(_), Item::Value(_)]))
        {
            let listed = Cond::In(subject, items).to_string();
            let error = self.error_from(
                first,
                "this `or` has two readings",
                "say the subject again after it",
            );
            return Err(error.or_write(
                self.span_from(first),
                listed,
                "if the number stands for itself",
            ));
        }
        match self.modulus(first)? {
            Some(modulus) => self.congruent(first, subject, &items, &modulus),
            None => Ok(among(subject, items)),
        }
    }

    /// What follows `≡`. There a `mod` always belongs to the congruence.
    fn congruence(&mut self, first: usize, subject: Expr) -> Result<Cond> {
        self.mod_ends = true;
        let items = self.alternatives(true, |parser| parser.expr().map(Item::Value));
        self.mod_ends = false;
        let items = items?;
        let modulus = self.modulus(first)?;
        let modulus = modulus.ok_or_else(|| {
            self.error_from(
                first,
                "a congruence needs its modulus",
                "as in `n ≡ 2 (mod 4)`",
            )
        })?;
        self.congruent(first, subject, &items, &modulus)
    }

    /// `0`, or with `several` also `0, 2 or 5`. A number before `mod` is a residue, and ends them.
    fn alternatives(
        &mut self,
        several: bool,
        item: fn(&mut Self) -> Result<Item>,
    ) -> Result<Vec<Item>> {
        let (mut items, mut ends) = (Vec::new(), Vec::new());
        loop {
            let signed = usize::from(self.sees("-"));
            if let Kind::Number(residue) = self.ahead(signed)
                && spells(self.ahead(signed + 1), "mod")
            {
                items.push(Item::Value(Expr::Int(if signed == 1 {
                    -residue
                } else {
                    residue.clone()
                })));
                self.at += signed + 1;
                break;
            }
            items.push(item(self)?);
            ends.push(self.at);
            let comma = usize::from(self.sees(","));
            let length = comma + usize::from(spells(self.ahead(comma), "or"));
            if !several
                || length == 0
                || spells(self.ahead(length), "and")
                || self.relation_ahead(length)
            {
                break;
            }
            self.at += length;
        }
        self.refuse_grouped_digits(&ends).map(|()| items)
    }

    /// `mod 4` or `(mod 4)`, at the end of a congruence.
    fn modulus(&mut self, first: usize) -> Result<Option<Parsed>> {
        if self.accept_all(&["(", "mod"]) {
            let modulus = self.nested(Self::sum)?;
            return self
                .expect(")", "close the bracket")
                .map(|()| Some(modulus));
        } else if !self.accept("mod") {
            return Ok(None);
        }
        let start = self.at;
        let residue_is_large =
            matches!(&self.tokens[start - 2].kind, Kind::Number(residue) if *residue > Int::ONE);
        let modulus = self.sum()?;
        let compound = matches!(modulus.expr, Expr::Binary(..))
            && !["(", "{"]
                .iter()
                .any(|open| spells(&self.tokens[start].kind, open));
        if compound || (modulus.value.is_none() && residue_is_large) {
            let cause = format!("this is read as a congruence modulo {}", modulus.expr);
            self.warn(
                first,
                cause,
                format!(
                    "`(mod {})` says so, and `%` gives a remainder",
                    modulus.expr
                ),
            );
        }
        Ok(Some(modulus))
    }

    fn congruent(
        &self,
        first: usize,
        subject: Expr,
        residues: &[Item],
        modulus: &Parsed,
    ) -> Result<Cond> {
        if modulus
            .value
            .as_ref()
            .is_some_and(|modulus| *modulus < Int::ONE)
        {
            return Err(self.error_from(first, "a modulus is at least 1", "use a larger one"));
        }
        let remainder = |whole: Expr| whole.op(Op::Mod, modulus.expr.clone());
        let reduced = |item: &Item| match (item, &modulus.value) {
            (Item::Value(Expr::Int(residue)), Some(modulus)) => {
                Ok(Item::Value(Expr::Int(modulo(residue, modulus))))
            }
            (Item::Value(residue), _) if *residue == Expr::int(0) => Ok(item.clone()),
            (Item::Value(residue), _) => Ok(Item::Value(remainder(residue.clone()))),
            _ => Err(self.error_from(
                first,
                "a congruence takes single residues",
                "write `n % 7 in (1..3)` for a range",
            )),
        };
        if residues.len() > 1 && residues.len() as u64 * modulus.expr.cost() > 1 << 20 {
            return Err(self.error_from(
                first,
                "this congruence is too long",
                "write `n % m in (…)`",
            ));
        }
        Ok(among(
            remainder(subject),
            residues.iter().map(reduced).collect::<Result<_>>()?,
        ))
    }
}
