//! Says conditions on a list, and what moves do to them. A rule that does sums with its quantities gives each a letter.

use crate::argue::notation::Notation;
use crate::argue::tidy::{Summands, negative, parts_of};
use lastmove_check::list_words::{amount, said};
use lastmove_check::theorems::folds::{ListEffect, REST};
use lastmove_check::{Cond, Expr, Fold, Int, Item, List, Op, Relation, list};
use lastmove_rules::lists::ListGame;

#[derive(Clone)]
pub struct ListWords<'a> {
    pub game: &'a ListGame,
    /// Its abbreviations are the letters.
    notation: Notation,
}

/// Whether the expression has plain words: a number, a name, a fold, or the remainder of a fold.
fn has_words(expr: &Expr) -> bool {
    match expr {
        Expr::Binary(Op::Mod, whole, modulus) => {
            matches!(**whole, Expr::Fold(..) | Expr::Name(_)) && modulus.constant().is_some()
        }
        _ => matches!(expr, Expr::Int(_) | Expr::Name(_) | Expr::Fold(..)),
    }
}

impl<'a> ListWords<'a> {
    pub fn plain(game: &'a ListGame) -> ListWords<'a> {
        ListWords {
            game,
            notation: Notation::new(&game.tree, &game.normal),
        }
    }

    /// With a letter for each fold of these conditions, if words alone would not do.
    pub fn for_conds(game: &'a ListGame, conds: &[&Cond]) -> ListWords<'a> {
        let mut words = ListWords::plain(game);
        let exprs = Vec::from_iter(conds.iter().flat_map(|cond| cond.exprs()));
        if exprs.iter().all(|expr| has_words(expr)) {
            return words;
        }
        for fold in parts_of(&exprs, |part| matches!(part, Expr::Fold(..))) {
            let usual = match &fold {
                Expr::Fold(Fold::Len, list) if matches!(**list, List::Name(_)) => "N",
                Expr::Fold(Fold::Sum, _) => "S",
                Expr::Fold(Fold::Max, _) => "M",
                Expr::Fold(Fold::Min, _) => "m",
                Expr::Fold(Fold::Xor, _) => "X",
                _ => "t",
            };
            let letters = [usual, "t", "u", "w", "T", "U", "W"]
                .into_iter()
                .map(|letter| game.tree.unused_name(letter));
            let mut letters =
                letters.chain((1..).map(|number| game.tree.unused_name(&format!("t{number}"))));
            let letter = letters.find(|letter| {
                words
                    .notation
                    .abbreviations
                    .iter()
                    .all(|(_, taken)| taken != letter)
            });
            words
                .notation
                .abbreviations
                .extend(letter.map(|letter| (fold, letter)));
        }
        words
    }

    /// What each letter stands for, such as "$S$ for the sum of the entries".
    pub fn legend(&self) -> Vec<String> {
        self.notation
            .abbreviations
            .iter()
            .map(|(fold, letter)| format!("${letter}$ for {}", amount(fold, self.game.heap())))
            .collect()
    }

    /// Whether there are letters, and one for each fold of these expressions.
    fn has_letters(&self, exprs: &[&Expr]) -> bool {
        let abbreviations = &self.notation.abbreviations;
        let folds = parts_of(exprs, |part| matches!(part, Expr::Fold(..)));
        !abbreviations.is_empty()
            && folds
                .iter()
                .all(|fold| abbreviations.iter().any(|(known, _)| known == fold))
    }

    pub fn term(&self, term: &Expr) -> String {
        match term {
            _ if self.has_letters(&[term]) => self.notation.math(term),
            Expr::Fold(..) if term.mentions(REST) => format!("{} of the rest", amount(term, REST)),
            _ if has_words(term) => amount(term, self.game.heap()),
            _ => format!("`{term}`"),
        }
    }

    /// As [`ListWords::term`], with words for the sums that count moves.
    pub fn count(&self, count: &Expr) -> String {
        match count {
            _ if self.has_letters(&[count]) => self.term(count),
            Expr::Binary(Op::Max, inner, least) if **least == Expr::int(0) => {
                format!("{}, or 0 if that is negative", self.count(inner))
            }
            Expr::Binary(Op::Sub, whole, less) if has_words(less) => {
                format!("{} less {}", self.count(whole), self.term(less))
            }
            Expr::Binary(Op::Add, whole, more) if has_words(more) => {
                format!("{} plus {}", self.count(whole), self.term(more))
            }
            _ => self.term(count),
        }
    }

    pub fn cond(&self, cond: &Cond) -> String {
        let joined = |parts: &[Cond], word: &str| {
            let part = |part: &Cond| {
                if matches!(part, Cond::And(_) | Cond::Or(_)) {
                    format!("({})", self.cond(part))
                } else {
                    self.cond(part)
                }
            };
            Vec::from_iter(parts.iter().map(part)).join(word)
        };
        match cond {
            Cond::And(parts) => joined(parts, " and "),
            Cond::Or(parts) => joined(parts, ", or "),
            Cond::Not(inner) if matches!(&**inner, Cond::Compare(_, links) if links.len() == 1) => {
                self.cond(&(**inner).clone().opposite())
            }
            _ => match self.about_ones(cond) {
                Some(words) => words.into(),
                None if self.has_letters(&cond.exprs()) => self.notation.cond(cond),
                None => said(cond, self.game.heap()),
            },
        }
    }

    /// Where each entry is at least 1, the sum equals the length exactly when all are 1.
    fn about_ones(&self, cond: &Cond) -> Option<&'static str> {
        let kind = self.game.normal.list.as_ref()?;
        if kind.signed || !kind.drop.as_ref()?.0.is_zero() {
            return None;
        }
        let [sum, length] =
            [Fold::Sum, Fold::Len].map(|fold| fold.of(List::name(self.game.heap())));
        let is = |relation| {
            [
                sum.clone().is(relation, length.clone()),
                length.clone().is(relation, sum.clone()),
            ]
            .contains(cond)
        };
        if is(Relation::Eq) {
            return Some("all entries are 1");
        }
        is(Relation::Ne).then_some("some entry is above 1")
    }

    /// What a move does, in words that follow "it".
    pub fn effects(&self, effects: &[ListEffect]) -> String {
        let said = Vec::from_iter(effects.iter().map(|effect| self.effect(effect)));
        match &said[..] {
            [first, second] => format!("{first}, and {second}"),
            _ => list(said, "and"),
        }
    }

    fn effect(&self, effect: &ListEffect) -> String {
        match effect {
            ListEffect::Lowers(term, amounts) => self.fall(term, amounts),
            ListEffect::ChangesParity(term) => format!("changes the parity of {}", self.term(term)),
            ListEffect::KeepsWhether(cond) => {
                format!("does not change whether {}", self.cond(cond))
            }
            ListEffect::Leaves(cond) => format!("leaves a position where {}", self.cond(cond)),
            ListEffect::Becomes(term, Expr::Binary(Op::Add, of_rest, more))
                if **of_rest == term.substitute(&[self.game.heap()], &[Expr::name(REST)]) =>
            {
                format!(
                    "makes {} larger by {more} than it is in the rest",
                    self.term(term)
                )
            }
            ListEffect::Becomes(term, value) => {
                format!("makes {} equal to {}", self.term(term), self.term(value))
            }
        }
    }

    fn fall(&self, term: &Expr, amounts: &[Item]) -> String {
        let is_negated = Summands::of(term)
            .terms
            .iter()
            .all(|(_, factor)| *factor < Int::ZERO);
        let (subject, down, up) = if is_negated {
            (self.term(&negative(term)), "raises", "lowers")
        } else {
            (self.term(term), "lowers", "raises")
        };
        match amounts {
            [Item::Value(Expr::Int(amount))] if amount.is_zero() => format!("keeps {subject}"),
            [Item::Value(Expr::Int(amount))] if *amount < Int::ZERO => {
                format!("{up} {subject} by {}", -amount)
            }
            [Item::Range(least, None)] if *least == Expr::int(1) => format!("{down} {subject}"),
            _ => format!(
                "{down} {subject} by {}",
                list(amounts.iter().map(|item| self.notation.item(item)), "or")
            ),
        }
    }
}
