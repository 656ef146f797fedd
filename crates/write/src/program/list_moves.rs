//! Loops over the moves of a list: over the ways in which a pattern matches, and over the values of the names after it.

use super::body::{Body, named};
use super::folds::{ArrayPart, LONGEST, ListScope};
use super::search::OnMove;
use super::tree::{Expression, Head, Operator, Statement, Type, call, variable};
use lastmove_base::error::Result;
use lastmove_check::Relation::{Eq, Ge, Lt, Ne};
use lastmove_check::{
    Binder, Clause, Cond, Expr, Int, Item, List, ListClause, ListKind, ListMove, ListPiece, Op,
    Setup, Side, Target,
};
use lastmove_prove::argue::tidy::tidy;
use lastmove_rules::lists::ListGame;
use lastmove_rules::lists::matching::length_bounds;
use lastmove_rules::span::Span;

fn has_fold(expr: &Expr) -> bool {
    expr.find(&|part| matches!(part, Expr::Fold(..)).then_some(()))
        .is_some()
}

/// The most entries that a stretch may have, if the rule's conditions say so before any name is bound.
fn longest(body: &Body, game: &Setup, rule: &ListMove, piece: &Binder) -> Option<Expr> {
    let is_known =
        |bound: &Expr| !bound.has_name(&|name| !game.open.iter().any(|open| open == name));
    let uppers = length_bounds(&piece.name, &rule.clauses)
        .into_iter()
        .filter(|(is_upper, _)| *is_upper);
    uppers
        .map(|(_, bound)| tidy(&bound))
        .find(|bound| is_known(bound) && !has_fold(bound) && body.is_defined(bound))
}

/// Opens a loop over the ends of a stretch that starts at `low` and ends by `high`. `most` bounds its length, and `later`
/// that of each stretch after it. Gives how many rounds the loop makes at most.
fn open_stretch(
    body: &mut Body,
    end: &str,
    [low, high]: [Expression; 2],
    most: Option<&Expr>,
    later: &[Option<&Expr>],
) -> Option<Int> {
    let [low, high] = [("#low", low), ("#high", high)].map(|(noun, place)| {
        let name = body.fresh(noun);
        body.declare(&name, place, Span::between(Int::ZERO, Some(LONGEST.into())));
        Expr::Name(name)
    });
    let first = later.iter().try_fold(high.clone(), |first, &most| {
        Some(first.op(Op::Sub, most?.clone()))
    });
    let first = body.term(&first.map_or(low.clone(), |first| first.op(Op::Max, low.clone())));
    let last = most.map_or(high.clone(), |most| {
        low.op(Op::Add, most.clone()).op(Op::Min, high)
    });
    let past = body.term(&last.op(Op::Add, Expr::int(1)));
    body.open_count(end, first, past);
    Some(body.range(most.or(*later.last()?)?).at_least(0).high()? + 1)
}

/// Opens a block for each way in which the rule's pattern matches a part of a row, which has `size` entries. Gives where
/// each piece starts, and where the last ends.
pub fn open_row_matches(
    body: &mut Body,
    scope: &mut ListScope,
    game: &Setup,
    rule: &ListMove,
    row: &ArrayPart,
    size: Expression,
) -> Vec<Expression> {
    let pattern = rule.pattern.as_deref().unwrap_or_default();
    let singles = |pieces: &[Binder]| pieces.iter().filter(|piece| !piece.is_stretch).count();
    body.open_if(size.is(
        if singles(pattern) == pattern.len() {
            Eq
        } else {
            Ge
        },
        singles(pattern),
    ));
    let bounds: Vec<Option<Expr>> = pattern
        .iter()
        .map(|piece| longest(body, game, rule, piece))
        .collect();
    let mut starts = vec![row.from.clone()];
    let mut rounds = Some(Int::ONE);
    for (at, piece) in pattern.iter().enumerate() {
        let start = starts[at].clone();
        let end = format!("cut{at}");
        let room = row.to.clone() - singles(&pattern[at + 1..]);
        let later: Vec<Option<&Expr>> = (at + 1..pattern.len())
            .filter(|&at| pattern[at].is_stretch)
            .map(|at| bounds[at].as_ref())
            .collect();
        if !piece.is_stretch {
            body.constant(&end, start.clone() + 1);
            body.declare(
                &piece.name,
                variable(&row.array).at(start),
                row.range.clone(),
            );
        } else {
            if later.is_empty() {
                body.constant(&end, room);
            } else {
                let cuts = open_stretch(
                    body,
                    &end,
                    [start.clone(), room],
                    bounds[at].as_ref(),
                    &later,
                );
                rounds = rounds.zip(cuts).map(|(before, cuts)| before * cuts);
            }
            scope.lists.push((
                piece.name.clone(),
                ArrayPart {
                    from: start,
                    to: variable(&end),
                    ..row.clone()
                },
            ));
        }
        starts.push(variable(&end));
    }
    body.add_rounds(rounds);
    starts
}

/// Opens a block for each way in which a pattern matches a bag. The entries are picked first, and then the parts.
fn open_bag_matches(body: &mut Body, scope: &mut ListScope, pattern: &[Binder], bag: &ArrayPart) {
    let like_bag = |array: &str| ArrayPart::whole(array, bag.range.clone(), bag.longest.clone());
    let mut rest = bag.clone();
    for piece in pattern.iter().filter(|piece| !piece.is_stretch) {
        let picked = body.open_entries(&rest, &piece.name);
        let others = body.new_list();
        let place = body.open_entries(&rest, "#entry");
        body.when(
            place.is(Ne, picked),
            Statement::Append(others.clone(), named("#entry")),
        );
        body.close();
        rest = like_bag(&others);
    }
    let parts: Vec<&Binder> = pattern.iter().filter(|piece| piece.is_stretch).collect();
    let Some((last, earlier)) = parts.split_last() else {
        return body.open_if(rest.length().is(Eq, 0));
    };
    for piece in earlier {
        // The binary digits of a number say which entries are in the part.
        let name = body.fresh("subset");
        let subset = body.open_count(&name, 0, call("power", [2.into(), rest.length()]));
        let name = body.fresh("digits_left");
        let digits = body.variable(Type::Number, &name, subset);
        let [others, part] = [body.new_list(), body.new_list()];
        body.open_entries(&rest, "#entry");
        for (digit, list) in [&others, &part].into_iter().enumerate() {
            body.when(
                (digits.clone() % 2).is(Eq, digit),
                Statement::Append(list.clone(), named("#entry")),
            );
        }
        body.update(digits, Operator::Div, 2);
        body.close();
        scope.lists.push((piece.name.clone(), like_bag(&part)));
        rest = like_bag(&others);
    }
    scope.lists.push((last.name.clone(), rest));
}

/// Opens a loop over the lists whose entries lie between those of two lists. Those count up like the digits of a number.
fn open_between(body: &mut Body, low: &ArrayPart, high: &ArrayPart) -> ArrayPart {
    let count = body.fresh("#count");
    body.variable(Type::Number, &count[1..], 1);
    body.ranges
        .insert(count.clone(), Span::between(Int::ZERO, None));
    let open_places = |body: &mut Body| {
        let place = body.open_entries(low, "#lowest");
        body.declare(
            "#highest",
            variable(&high.array).at(place),
            high.range.clone(),
        );
        Expr::name("#highest")
            .op(Op::Sub, Expr::name("#lowest"))
            .op(Op::Add, Expr::int(1))
            .op(Op::Max, Expr::int(0))
    };
    let choices = open_places(body);
    let product = body.term(&Expr::name(&count).op(Op::Mul, choices));
    body.assign(named(&count), product);
    body.close();
    let name = body.fresh("index");
    let index = body.open_count(&name, 0, named(&count));
    let name = body.fresh("digits_left");
    let digits = body.variable(Type::Number, &name, index);
    let list = body.new_list();
    let choices = open_places(body);
    let choices = body.term(&choices);
    body.append(&list, named("#lowest") + digits.clone() % &choices);
    body.update(digits, Operator::Div, choices);
    body.close();
    ArrayPart::whole(&list, low.range.hull(&high.range), low.longest.clone())
}

/// The moves of one game on a list.
pub struct ListMoves<'a> {
    pub game: &'a ListGame,
    pub kind: &'a ListKind,
    /// The list before the move.
    pub list: &'a ArrayPart,
}

impl ListMoves<'_> {
    pub fn write(&self, body: &mut Body, side: Side, visit: OnMove) -> Result<()> {
        for rule in self.game.normal.moves_of(side) {
            let depth = body.depth();
            let ranges = body.ranges.clone();
            let mut scope = ListScope::new(self.game.heap(), self.list.clone(), false);
            body.open(Head::Scope);
            match &rule.pattern {
                Some(_) if self.kind.is_row => drop(open_row_matches(
                    body,
                    &mut scope,
                    &self.game.setup,
                    rule,
                    self.list,
                    self.list.length(),
                )),
                Some(pattern) => open_bag_matches(body, &mut scope, pattern, self.list),
                None => {}
            }
            self.clauses(body, &scope, rule, &rule.clauses, visit)?;
            body.close_to(depth);
            body.ranges = ranges;
        }
        Ok(())
    }

    fn clauses(
        &self,
        body: &mut Body,
        scope: &ListScope,
        rule: &ListMove,
        clauses: &[ListClause],
        visit: OnMove,
    ) -> Result<()> {
        let Some((clause, later)) = clauses.split_first() else {
            return self.arrive(body, scope, rule, visit);
        };
        let mut scope = scope.clone();
        match clause {
            ListClause::Plain(Clause::If(cond)) => scope.open_where(body, cond),
            ListClause::Plain(Clause::For(name, set)) => {
                return self.each_member(body, &scope, rule, (name, set), later, visit);
            }
            ListClause::Entries(name, list) => {
                let list = scope.list(body, list);
                body.open_entries(&list, name);
            }
            ListClause::Between(name, low, high) => {
                let [low, high] = [&low.value, high].map(|end| {
                    scope.list(
                        body,
                        &low.of
                            .clone()
                            .each(&low.name, end.clone(), low.test.clone()),
                    )
                });
                let list = open_between(body, &low, &high);
                scope.lists.push((name.clone(), list));
            }
        }
        self.clauses(body, &scope, rule, later, visit)
    }

    fn each_member(
        &self,
        body: &mut Body,
        scope: &ListScope,
        rule: &ListMove,
        (name, set): (&str, &[Item]),
        later: &[ListClause],
        visit: OnMove,
    ) -> Result<()> {
        let membership = Cond::In(Expr::int(0), set.to_vec());
        let Cond::In(_, set) = membership.replace(&scope.hoisted(body, membership.exprs())) else {
            unreachable!("only its parts are replaced")
        };
        // The loop may end once one of these is negative.
        let is_known = |expr: &&Expr| {
            !has_fold(expr)
                && !expr.has_name(&|other| other != name && !body.ranges.contains_key(other))
        };
        let pieces =
            if let Some(List::Pieces(pieces)) = rule.list.as_ref().filter(|_| !self.kind.signed) {
                &pieces[..]
            } else {
                &[]
            };
        let entries = pieces.iter().filter_map(|piece| {
            if let ListPiece::Entry(entry) = piece {
                Some(entry)
            } else {
                None
            }
        });
        let natural = Target::State(
            entries
                .chain(&rule.numbers)
                .filter(is_known)
                .cloned()
                .collect(),
        );
        for item in &set {
            let depth = body.depth();
            let ranges = body.ranges.clone();
            body.open_loop(name, std::slice::from_ref(item), &[], &natural)?;
            self.clauses(body, scope, rule, later, visit)?;
            body.close_to(depth);
            body.ranges = ranges;
        }
        Ok(())
    }

    /// Makes the target, and visits it if it is a position.
    fn arrive(
        &self,
        body: &mut Body,
        scope: &ListScope,
        rule: &ListMove,
        visit: OnMove,
    ) -> Result<()> {
        let target = scope.list(
            body,
            rule.list.as_ref().expect("a move of a list gives the list"),
        );
        let after = body.settle(self.kind, &target, "after");
        if !self.kind.signed && !after.range.is_at_least(0) {
            let is_natural = body.variable(Type::Truth, "is_natural", Expression::Truth(true));
            body.open_entries(&after, "#entry");
            body.when(
                named("#entry").is(Lt, 0),
                Statement::Assign(is_natural.clone(), None, Expression::Truth(false)),
            );
            body.close();
            body.open_if(is_natural);
        }
        let mut inside = ListScope::new(self.game.heap(), after.clone(), false);
        let mut numbers = Vec::new();
        for (at, number) in self.game.numbers().zip(&rule.numbers) {
            let number = scope.hoist(body, number);
            let number = body.bounded_term(&number);
            let name = body.fresh("#number");
            numbers.push(body.declare(&name, number.value, number.range.at_least(0)));
            body.open_if(named(&name).is(Ge, 0));
            inside
                .renamed
                .push((self.game.setup.coordinates[at].name.clone(), name));
        }
        if let Some(domain) = &self.game.setup.domain {
            inside.open_where(body, domain);
        }
        let score = scope.hoist(body, rule.score.as_ref().unwrap_or(&Expr::int(0)));
        let left = body.variable(Type::List, "left", Expression::List(numbers));
        body.open_entries(&after, "#entry");
        body.append("left", named("#entry"));
        body.close();
        visit(body, &score, left);
        Ok(())
    }
}
