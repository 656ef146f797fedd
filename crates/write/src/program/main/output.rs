//! The part of the main function that prints the line of a case.

use super::Main;
use crate::program::body::Body;
use crate::program::tree::{Expression, Printed, Statement, call, choice, variable};
use lastmove_check::Relation::{Eq, Ge};
use lastmove_solve::contest::template::{NO_MOVE, Segment};

impl Main<'_> {
    /// Writes what prints the line for a win or for a loss. A move stands in `take` and `shown`, if `moved` is not negative.
    pub(super) fn print_case(&self, body: &mut Body, wins: Expression) {
        let [on_win, on_loss] = &self.setting.lines;
        if on_win != on_loss {
            body.when(wins.clone(), self.line(on_win, &wins));
            body.when(!wins.clone(), self.line(on_loss, &wins));
            return;
        }
        if !self.setting.prints(&Segment::Word) {
            body.push(Statement::Evaluate(wins.clone()));
        }
        body.push(self.line(on_win, &wins));
    }

    /// The statement that prints these segments as one line.
    fn line(&self, segments: &[Segment], wins: &Expression) -> Statement {
        let [win, loss] = self.setting.words.clone().map(Expression::Text);
        let margin = variable("result").at(0);
        let mut word = choice(wins.clone(), win, loss);
        if self.game.is_scored {
            word = choice(
                margin.clone().is(Eq, 0),
                Expression::Text(self.setting.draw.clone()),
                word,
            );
        }
        let piece = |segment: &Segment| match segment {
            Segment::Text(text) => Printed::Literal(text.clone()),
            Segment::Word => Printed::Word(word.clone()),
            Segment::Case => Printed::Number(variable("number")),
            Segment::Take => Printed::Number(variable("take")),
            Segment::Score => Printed::Number(margin.clone()),
            Segment::Total => Printed::Number(variable("result").at(1)),
            Segment::Move => Printed::Text(call(
                "spaced",
                [
                    variable("shown").lent(),
                    variable("moved").is(Ge, 0),
                    Expression::Text(NO_MOVE.into()),
                ],
            )),
        };
        Statement::Print(segments.iter().map(piece).collect())
    }
}
