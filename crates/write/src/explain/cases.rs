//! The proof for a family of games, case by case.
//!
//! In each case of the parameters, the game is a range of amounts, a pair of amounts, or has a linear formula. A formula may come
//! with a table of where each amount leads.

use super::essay::{Explained, Outline};
use crate::templates::template;
use lastmove_check::models::law::{Law, Piece, REMAINDER};
use lastmove_check::theorems::cases::{CaseProof, Ground};
use lastmove_check::theorems::linear::LinearProof;
use lastmove_check::theorems::remainders::{AMOUNT, Cell, RemainderTable};
use lastmove_check::{CaseLaws, CasesProof, Cond, Expr, Item, Op, Side, Subject, list};
use lastmove_prove::argue::notation::{Notation, capitalised};
use lastmove_prove::argue::tidy::{negated, tidy};
use lastmove_prove::family::remainders::has_no_move;
use lastmove_rules::heaps::HeapGame;
use serde::Serialize;

/// What the template is told.
#[derive(Serialize)]
struct Steps {
    /// The name of the remainder.
    r: String,
    /// The name of the remainder after a move.
    s: String,
    cases: Vec<CaseText>,
    /// The hypothesis, a line for each case, if it is about who wins an impartial game.
    own_statement: Option<Vec<String>>,
}

/// What is said of one case. Amounts and heaps are mathematics.
#[derive(Default, Serialize)]
struct CaseText {
    kind: &'static str,
    when: Option<String>,
    period: Option<String>,
    /// The ends of a range, or the two amounts. With a table, `a` is the least heap that has a move.
    a: String,
    b: String,
    /// Twice `a`.
    twice: String,
    /// For a linear period: from where it holds, and where the check ends.
    from: String,
    end: String,
    /// For each side, its name and its advice.
    strategy: Vec<(String, Vec<Advice>)>,
    /// The rows of the table: the amount, the remainder before, the one after, and why that is not losing.
    cells: Vec<[String; 4]>,
}

/// What to take, and when.
#[derive(Serialize)]
struct Advice {
    when: Option<String>,
    take: String,
    /// The remainders that this leaves.
    leaves: Option<String>,
}

/// Says the parts of one case.
struct CaseWords<'a> {
    game: &'a HeapGame,
    notation: Notation,
}

impl CaseWords<'_> {
    fn term(&self, expr: &Expr) -> String {
        self.notation.term(&tidy(expr))
    }

    fn case(&self, case: &CaseProof, when: Option<&Cond>) -> CaseText {
        let text = match &case.by {
            Ground::Range(ends) => self.of_amounts("range", &ends.least, &ends.most),
            Ground::Pair(pair) => self.of_amounts("pair", &pair.smaller, &pair.larger),
            Ground::Linear(proof) => self.of_formula(proof),
        };
        CaseText {
            when: when.map(|when| self.notation.cond(when)),
            ..text
        }
    }

    /// For a range or a pair of amounts. Either has their sum as its period.
    fn of_amounts(&self, kind: &'static str, smaller: &Expr, larger: &Expr) -> CaseText {
        CaseText {
            kind,
            period: Some(self.term(&smaller.clone().op(Op::Add, larger.clone()))),
            a: self.term(smaller),
            b: self.term(larger),
            twice: self.term(&Expr::int(2).op(Op::Mul, smaller.clone())),
            ..CaseText::default()
        }
    }

    fn of_formula(&self, proof: &LinearProof) -> CaseText {
        let mut text = CaseText {
            kind: "linear",
            ..CaseText::default()
        };
        if let Some(period) = &proof.period {
            text.period = Some(self.term(&period.length));
            text.from = self.term(&period.from);
            text.end = self.term(&period.end());
        }
        for (side, pieces) in self.game.normal.sides().iter().zip(&proof.strategy) {
            let advice = pieces
                .iter()
                .enumerate()
                .map(|(index, piece)| self.advice(piece, proof.table.as_ref(), index));
            text.strategy.push((side.to_string(), advice.collect()));
        }
        if self.has_no_move(proof) {
            text.kind = "idle";
        }
        if let Some(table) = &proof.table {
            text.kind = "table";
            text.period = Some(self.term(&table.modulus));
            text.a = self.term(&table.stuck_below);
            text.cells = table.cells.iter().map(|cell| self.cell(cell)).collect();
        }
        text
    }

    fn has_no_move(&self, proof: &LinearProof) -> bool {
        has_no_move(proof, self.game.normal.convention)
    }

    /// An amount that the strategy takes. A move takes at least 1, so a remainder by a small number has few values.
    fn amount(&self, amount: &Expr) -> String {
        let said = self.notation.math(amount);
        match amount {
            Expr::Binary(Op::Mod, _, modulus) if **modulus == Expr::int(2) => "$1$".into(),
            Expr::Binary(Op::Mod, _, modulus) if **modulus == Expr::int(3) => {
                format!("{said}, which is 1 or 2")
            }
            _ => said,
        }
    }

    fn advice(&self, piece: &Piece, table: Option<&RemainderTable>, index: usize) -> Advice {
        let leaves = table.map(|table| {
            let is_odd_amount =
                matches!(&piece.is, Expr::Binary(Op::Mod, _, modulus) if **modulus == Expr::int(2));
            let as_taken = |part: &Expr| (is_odd_amount && *part == piece.is).then(|| Expr::int(1));
            list(
                table.winning[index]
                    .iter()
                    .map(|to| self.notation.math(&to.replace(&as_taken))),
                "or",
            )
        });
        Advice {
            when: piece.when.as_ref().map(|when| self.notation.cond(when)),
            take: self.amount(&piece.is),
            leaves,
        }
    }

    fn cell(&self, cell: &Cell) -> [String; 4] {
        let amount = match &cell.amounts {
            Item::Value(only) => self.notation.math(only),
            range => format!(
                "{} = {}",
                self.notation.math(&Expr::name(AMOUNT)),
                self.notation.item(range)
            ),
        };
        let from = cell
            .from
            .as_ref()
            .map_or("any losing one".into(), |from| self.notation.cond(from));
        // The condition is said of the new remainder, which has a name of its own.
        let lands = self.notation.cond(
            &cell
                .lands
                .substitute(&[REMAINDER], &[Expr::name(NEW_REMAINDER)]),
        );
        [amount, from, self.notation.math(&cell.to), lands]
    }

    /// What the law says of who wins, as a sentence without its capital.
    fn losing(&self, law: &Law, case: &CaseProof) -> Option<String> {
        if matches!(&case.by, Ground::Linear(proof) if self.has_no_move(proof)) {
            let outcome = if self.game.is_misere() {
                "wins"
            } else {
                "loses"
            };
            return Some(format!("the player to move always {outcome}."));
        }
        let losing = self.notation.cond(&law.losing(Side::Left)?);
        let Some(period) = &law.period else {
            return Some(format!("the player to move loses exactly when {losing}."));
        };
        let remainder = self
            .notation
            .term(&Expr::name(self.game.heap()).op(Op::Mod, tidy(period)));
        Some(format!(
            "let ${} = {remainder}$. The player to move loses exactly when {losing}.",
            self.notation.term(&Expr::name(REMAINDER))
        ))
    }
}

/// The name of the remainder after a move.
const NEW_REMAINDER: &str = "#after";

impl Explained for CasesProof {
    fn outline(&self, model: &CaseLaws, game: &HeapGame, of: Subject) -> Outline {
        let remainder = game.tree.unused_name("r");
        let new_remainder = game.tree.unused_name("s");
        let notation = Notation::new(&game.tree, &game.normal)
            .naming(REMAINDER, &remainder)
            .naming(NEW_REMAINDER, &new_remainder)
            .naming(AMOUNT, &game.tree.unused_name("t"));
        let words = CaseWords { game, notation };
        // The last case has what the others leave, which is worth saying if that is one condition.
        let whens = Vec::from_iter(self.cases.iter().enumerate().map(|(index, case)| {
            match &self.cases[..] {
                [_] => None,
                [first, _] if index == 1 => first.when.as_ref().map(negated),
                cases if index + 1 == cases.len() => None,
                _ => case.when.clone(),
            }
        }));
        let line = |index: usize| {
            let losing = words.losing(&model.regimes[index].law, &self.cases[index])?;
            Some(match &whens[index] {
                Some(when) => format!("If {}: {losing}", words.notation.cond(when)),
                None if whens.len() > 1 => format!("Otherwise: {losing}"),
                None => capitalised(&losing),
            })
        };
        let own_statement = (0..self.cases.len()).map(line).collect::<Option<Vec<_>>>();
        let steps = Steps {
            r: remainder,
            s: new_remainder,
            cases: self
                .cases
                .iter()
                .zip(&whens)
                .map(|(case, when)| words.case(case, when.as_ref()))
                .collect(),
            own_statement: own_statement
                .filter(|_| of == Subject::Outcomes && !game.normal.partizan),
        };
        let is_explained = steps.cases.iter().all(|case| case.kind != "linear");
        let outline = Outline::new(
            template!("proofs/cases.txt"),
            self.of == Subject::Values,
            steps,
        );
        if is_explained {
            outline.by_method("remainders")
        } else {
            outline
        }
    }
}
