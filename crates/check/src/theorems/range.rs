//! **A range of amounts.** For all 1 ≤ a ≤ b, the game `take a..b` has G(n) = ⌊(n mod (a + b)) / a⌋.
//!
//! The options of n have every remainder but the a − 1 on each side of its own. So the values and the outcomes have
//! least period a + b and no preperiod. In misère play, one heap is lost exactly when G(n) = 1 (Ferguson).

use crate::game::linear::Linear;
use crate::game::normal::Normal;
use crate::game::shape::Shape;
use crate::game::tree::{Clause, Cond, Expr, Item, Op, Relation, Target};
use crate::int::Int;

/// The least and the most that a move takes: constants, or linear in the open parameters.
#[derive(Debug)]
pub struct Range {
    pub least: Expr,
    pub most: Expr,
}

impl Range {
    pub fn of(game: &Normal, shape: &Shape) -> Option<Range> {
        if let (Shape::Subtraction([takes, _]), false) = (shape, game.partizan) {
            let [(least, most)] = &takes[..] else { return None };
            return Some(Range { least: Expr::Int(least.clone()), most: Expr::Int(most.clone()) });
        }
        let ([heap], None, [(_, rule)], false) = (&game.coordinates[..], &game.domain, &game.moves[..], game.partizan)
        else {
            return None;
        };
        let Target::State(state) = &rule.target else { return None };
        let Expr::Binary(Op::Sub, from, amount) = &state[0] else { return None };
        // With 1 ≤ a, the condition that a `take` takes something says nothing.
        let positive = Clause::If((**amount).clone().is(Relation::Ge, Expr::int(1)));
        let (least, most) = match rule.clauses.strip_suffix(&[positive]).unwrap_or(&rule.clauses) {
            [] => (&**amount, &**amount),
            [Clause::For(name, set)] if **amount == Expr::name(name) => match &set[..] {
                [Item::Range(least, Some(most))] => (least, most),
                _ => return None,
            },
            _ => return None,
        };
        let fixed = |end: &Expr| !end.mentions(&heap.name) && Linear::of(end).is_some();
        let below = |form: Option<Linear>, limit: i8| {
            form.is_some_and(|form| form.terms.is_empty() && form.constant < limit.into())
        };
        let gap = Linear::of(&most.clone().op(Op::Sub, least.clone()));
        if below(Linear::of(least), 1) || below(Linear::of(most), 1) || below(gap, 0) {
            return None;
        }
        let open = [least, most].iter().any(|end| end.constant().is_none());
        (**from == Expr::name(&heap.name) && fixed(least) && fixed(most) && open)
            .then(|| Range { least: least.clone(), most: most.clone() })
    }

    /// a and a + b, unless a parameter is open.
    pub fn constants(&self) -> Option<(&Int, Int)> {
        Some((self.least.constant()?, self.least.constant()? + self.most.constant()?))
    }

    pub fn period(&self) -> Expr {
        match (self.constants(), self.least == self.most) {
            (Some((_, period)), _) => Expr::Int(period),
            (None, true) => Expr::int(2).op(Op::Mul, self.most.clone()),
            (None, false) if self.least.constant().is_some() => self.most.clone().op(Op::Add, self.least.clone()),
            (None, false) => self.least.clone().op(Op::Add, self.most.clone()),
        }
    }

    /// Where the player to move loses, unless a parameter is open.
    pub fn losing(&self, game: &Normal) -> Option<Cond> {
        let (least, period) = self.constants()?;
        let (from, remainder) =
            (least * u8::from(game.misere), Expr::name(&game.coordinates[0].name).op(Op::Mod, Expr::Int(period)));
        Some(Cond::Compare(
            Expr::Int(from.clone()),
            vec![(Relation::Le, remainder), (Relation::Lt, Expr::Int(from + least))],
        ))
    }

    /// The nim-value in normal play.
    pub fn value(&self, heap: &Int) -> Option<Int> {
        self.constants().map(|(least, period)| heap % period / least)
    }
}
