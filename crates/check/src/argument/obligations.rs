//! **An argument is a proof** if all this holds, for all positions. Each part is decided with automata.
//!
//! 1. *End.* Every move lowers the measure.
//! 2. *Anchor.* The positions without a move are those named. In misère play none of them is called losing.
//! 3. *Cases.* Where a move is due, the first case that applies gives a legal move, and it reaches the goal. A move is
//!    due from each winning position, unless it has none in misère play, and to each value below a position's own.
//! 4. *Cover.* Where a move is due, some case applies.
//! 5. *Reasons.* Each move from a losing position falls under a reason, and is as that says. No two different losing
//!    positions are so related. For nim-values, read "two positions of one value".
//! 6. *Symmetry.* If the rules apply in every order, no order changes the thesis. So the reasons need only one.

use super::{Argument, Effect, Lemma, Reason, Thesis, Why, sum};
use crate::automata::{Bound, Dfa, Scope, Space};
use crate::digits::Digits;
use crate::formula::{Board, Formula, Meaning, Predicate, Remains, VALUE};
use crate::game::{Cond, Convention, Expr, HeapRules, Op, Relation::*, Side};
use crate::limits::{Meter, Rejection, require, unproved};
use crate::theorems::automatic::{Rank, has_total, is_lost, measure_fails};
use std::rc::Rc;

/// Of cases, and of reasons, in one lemma.
const MAX_SENTENCES: usize = 256;
/// No coordinate of a position that is left to inspection is larger.
const MAX_INSPECTED: u32 = 1000;
/// Expressions are put into each other, so none may be long when it is written out.
const MAX_EXPR_BYTES: usize = 1000;

type Checked = Result<(), Rejection>;

impl Argument {
    pub(crate) fn verify(&self, game: &HeapRules, meter: &Meter) -> Checked {
        let space = Space::new(self.digits, meter)?;
        if !self.sum {
            return self.of_game(game, &self.lemmas, false, &space);
        }
        let heaps =
            sum::heaps(game).ok_or(unproved("the coordinates are not independent heaps"))?;
        require(
            self.lemmas.len() == heaps.len() && self.values().len() == heaps.len(),
            "each heap needs its value",
        )?;
        let is_one_heap = |lemma: &Lemma| lemma.strategy.iter().all(|case| case.to.len() == 1);
        require(
            self.lemmas.iter().all(is_one_heap),
            "a case has a bad target",
        )?;
        require(
            self.measure == [Rank::Weights(vec![1, 0])],
            "the measure of a sum is the size of each heap",
        )?;
        let climbs = game.convention == Convention::Misere;
        heaps
            .iter()
            .zip(self.lemmas.chunks(1))
            .try_for_each(|(heap, own)| self.of_game(heap, own, climbs, &space))
    }

    fn of_game(&self, game: &HeapRules, lemmas: &[Lemma], climbs: bool, space: &Space) -> Checked {
        let board = Board::new(game, space.meter)?;
        require(
            lemmas.len() == game.sides().len(),
            "an argument needs a lemma for each player",
        )?;
        require(
            game.moves
                .iter()
                .all(|(_, rule)| rule.target.plain_states().is_some()),
            "a move leaves copies",
        )?;
        let mut targets = game
            .moves
            .iter()
            .flat_map(|(_, rule)| rule.target.plain_states().into_iter().flatten().flatten());
        require(
            targets.all(|expr| expr.to_string().len() <= MAX_EXPR_BYTES),
            "an expression is too long",
        )?;
        let theses = lemmas
            .iter()
            .map(|lemma| thesis(&board, lemma, space.meter))
            .collect::<Result<Vec<_>, _>>()?;
        for (&side, lemma) in game.sides().iter().zip(lemmas) {
            let (thesis, next) = (&theses[side as usize], &theses[game.after(side) as usize]);
            let audit = Audit {
                space,
                board: &board,
                game,
                side,
                lemma,
                thesis,
                next,
            };
            audit
                .never(&[], measure_fails(&board, &self.measure, space.meter)?)
                .map_err(|rejection| match rejection {
                    Rejection::Induction(_) => Rejection::Measure,
                    other => other,
                })?;
            audit.symmetry()?;
            audit.strategy(audit.anchor(climbs)?)?;
            audit.reasons()?;
        }
        Ok(())
    }
}

fn vet(names: &[&str], cond: &Cond, meter: &Meter) -> Checked {
    crate::game::vet(names, cond, meter)?;
    require(
        cond.exprs()
            .into_iter()
            .all(|expr| expr.to_string().len() <= MAX_EXPR_BYTES),
        "an expression is too long",
    )
}

/// The losing positions or, with its value as one more number, each position. The lemma must be in the rule language.
fn thesis(board: &Board, lemma: &Lemma, meter: &Meter) -> Result<Rc<Predicate>, Rejection> {
    let (game, mut names) = (board.game, board.game.names());
    require(
        lemma.reasons.len().max(lemma.strategy.len()) <= MAX_SENTENCES,
        "an argument is too long",
    )?;
    require(
        !lemma.mirrored || names.len() == 2,
        "a mirror needs two coordinates",
    )?;
    let holds = match &lemma.thesis {
        Thesis::Losing(when) => {
            require(!game.splits(), "outcomes need moves to one heap").map(|()| when.clone())?
        }
        Thesis::Value(value) => {
            require(
                game.has_values() && !value.mentions(VALUE),
                "these are not the nim-values of this game",
            )?;
            names.push(VALUE);
            Expr::name(VALUE).is(Eq, value.clone())
        }
    };
    vet(&names, &holds, meter)?;
    Ok(Predicate::new(
        "thesis",
        &names,
        Meaning::Formula(board.position.of(&game.here()).and(holds)),
    ))
}

/// The check of one player's lemma.
struct Audit<'a> {
    space: &'a Space<'a>,
    board: &'a Board<'a>,
    game: &'a HeapRules,
    side: Side,
    lemma: &'a Lemma,
    thesis: &'a Rc<Predicate>,
    /// That of the player who moves next.
    next: &'a Rc<Predicate>,
}

impl Audit<'_> {
    fn of_values(&self) -> bool {
        matches!(self.lemma.thesis, Thesis::Value(_))
    }

    /// The names beside the coordinates in the thesis and the strategy.
    fn more(&self) -> &'static [&'static str] {
        if self.of_values() { &[VALUE] } else { &[] }
    }

    /// A condition of the certificate's, which must be in the rule language.
    fn said(&self, more: &[&str], cond: &Cond) -> Result<Formula, Rejection> {
        vet(&[&self.game.names(), more].concat(), cond, self.space.meter)
            .map(|()| cond.clone().into())
    }

    fn empty(&self, more: &[&str], set: &Dfa) -> Checked {
        let least = self
            .space
            .least(set, self.game.coordinates.len() + more.len())?;
        least.map_or(Ok(()), |numbers| Err(Rejection::Induction(numbers)))
    }

    /// The positions, with any numbers for the other names, where the formula may hold.
    fn at_most(&self, more: &[&str], formula: Formula) -> Result<Dfa, Rejection> {
        let scope = Scope::of(&[&self.game.names(), more].concat());
        self.space.formula(
            &scope,
            &formula.and(self.board.position.of(&self.game.here())),
            Bound::Upper,
        )
    }

    fn never(&self, more: &[&str], formula: Formula) -> Checked {
        self.empty(more, &self.at_most(more, formula)?)
    }

    /// The thesis holds of the heap: it is losing, or has the value [`VALUE`].
    fn fits(&self, thesis: &Rc<Predicate>, heap: &[Expr]) -> Formula {
        thesis.of(&[
            heap,
            &Vec::from_iter(self.more().iter().copied().map(Expr::name)),
        ]
        .concat())
    }

    /// What a move leaves is losing, or has the value [`VALUE`].
    fn is_goal(&self, heaps: &Remains) -> Formula {
        match self.lemma.thesis {
            Thesis::Losing(_) => is_lost(self.game, self.next, heaps),
            Thesis::Value(_) => has_total(self.thesis, false, heaps, Expr::name(VALUE)),
        }
    }

    fn symmetry(&self) -> Checked {
        let here = self.game.here();
        for at in (1..here.len()).filter(|_| self.game.symmetric) {
            let mut swapped = here.clone();
            swapped.swap(at - 1, at);
            let moved = self
                .fits(self.thesis, &here)
                .and(!self.fits(self.thesis, &swapped));
            self.never(self.more(), moved.or(!self.board.position.of(&swapped)))?;
        }
        Ok(())
    }

    /// Returns where a move is due. With `climbs`, one is also due from the value 0 to the value 1, if there is any move.
    fn anchor(&self, climbs: bool) -> Result<Formula, Rejection> {
        let (here, value) = (self.game.here(), Expr::name(VALUE));
        let moves = self
            .board
            .can_move(self.side, &|heaps| self.board.are_positions(heaps));
        let can_move =
            Predicate::new("canMove", &self.game.names(), Meaning::Formula(moves)).of(&here);
        require(
            !climbs || self.lemma.stuck.is_some(),
            "a sum in misère play must name the heaps without a move",
        )?;
        if let Some(stuck) = &self.lemma.stuck {
            let stuck = self.said(&[], stuck)?;
            self.never(
                &[],
                stuck
                    .clone()
                    .and(can_move.clone())
                    .or(!stuck.or(can_move.clone())),
            )?;
        }
        Ok(match (&self.lemma.thesis, self.game.convention) {
            (Thesis::Losing(_), Convention::Normal) => !self.thesis.of(&here),
            (Thesis::Losing(_), Convention::Misere) => {
                self.never(&[], self.thesis.of(&here).and(!can_move.clone()))?;
                (!self.thesis.of(&here)).and(can_move)
            }
            (Thesis::Value(own), _) => {
                self.never(&[], own.clone().is(Lt, Expr::int(0)).into())?;
                let climb = can_move
                    .and(own.clone().is(Eq, Expr::int(0)))
                    .and(value.clone().is(Eq, Expr::int(1)));
                Formula::from(value.is(Lt, own.clone())).or(if climbs {
                    climb
                } else {
                    Formula::truth(false)
                })
            }
        })
    }

    fn strategy(&self, due: Formula) -> Checked {
        let (space, more, width) = (self.space, self.more(), self.game.coordinates.len());
        let mut open = self.at_most(more, due)?;
        // An expression need have a value only where it is reached.
        let within = |set: &Dfa, formula: &Formula, bound| {
            let scope = Scope::of(&[&self.game.names(), more].concat()).assuming(set.clone());
            space.and(set, &space.formula(&scope, formula, bound)?)
        };
        for case in self.lemma.cases(self.game) {
            require(
                case.to.len() <= if self.of_values() { 4 } else { 1 }
                    && case.to.iter().all(|heap| heap.len() == width),
                "a case has a bad target",
            )?;
            case.when
                .iter()
                .try_for_each(|when| self.said(more, when).map(drop))?;
            case.to.iter().flatten().try_for_each(|expr| {
                self.said(more, &expr.clone().is(Eq, expr.clone()))
                    .map(drop)
            })?;
            let mut conditions = case.when.iter().flat_map(Cond::conjuncts);
            let taken = conditions.try_fold(open.clone(), |set, cond| {
                within(&set, &cond.clone().into(), Bound::Exact)
            })?;
            let is_target = |heaps: &Remains| {
                let pairs = heaps.iter().flatten().zip(case.to.iter().flatten());
                let same = pairs.map(|(left, wanted)| left.clone().is(Eq, wanted.clone()).into());
                Formula::All(
                    [Formula::truth(heaps.len() == case.to.len())]
                        .into_iter()
                        .chain(same)
                        .collect(),
                )
            };
            let is_rule = |index: &usize| self.game.moves.iter().any(|(rule, _)| rule == index);
            require(
                !case.by.is_empty() && case.by.iter().all(is_rule),
                "a case names no rule",
            )?;
            let mut named = self.game.clone();
            named.moves.retain(|(rule, _)| case.by.contains(rule));
            let is_legal = Board {
                game: &named,
                position: self.board.position.clone(),
            }
            .can_move(self.side, &is_target);
            // The goal holds of positions only.
            for needed in [self.is_goal(&case.to), is_legal] {
                self.empty(more, &within(&taken, &!needed, Bound::Upper)?)?;
            }
            open = space.without(&open, &taken)?;
        }
        self.empty(more, &open)
    }

    /// A move of the rule, from a position that the reasons are about, leaves heaps that pass the test.
    fn moves(&self, rule: usize, test: &dyn Fn(&Remains) -> Formula) -> Formula {
        let order = Vec::from_iter(0..self.game.coordinates.len());
        let own = self
            .game
            .moves
            .iter()
            .filter(|(index, own)| *index == rule && own.side != Some(self.side.other()));
        let legal = |heaps: &Remains| self.board.are_positions(heaps).and(test(heaps));
        let moves = Formula::Any(
            own.map(|(_, own)| self.board.can_apply(own, &order, &legal))
                .collect(),
        );
        if self.of_values() {
            moves
        } else {
            self.thesis.of(&self.game.here()).and(moves)
        }
    }

    /// The reason is about the move to these heaps.
    fn covers(&self, reason: &Reason, heaps: &Remains) -> Formula {
        let takes = |amount: &Expr| match heaps {
            [heap] => self
                .game
                .here()
                .remove(0)
                .op(Op::Sub, heap[0].clone())
                .is(Eq, amount.clone())
                .into(),
            _ => Formula::truth(false),
        };
        Formula::All(
            reason
                .from
                .iter()
                .cloned()
                .map(Formula::from)
                .chain(reason.taking.iter().map(takes))
                .collect(),
        )
    }

    fn reasons(&self) -> Checked {
        let mut rules = Vec::from_iter(self.game.moves.iter().map(|(index, _)| *index));
        rules.dedup();
        for reason in &self.lemma.reasons {
            require(rules.contains(&reason.rule), "a reason is for no rule")?;
            let mut own = self
                .game
                .moves
                .iter()
                .filter(|(rule, _)| *rule == reason.rule);
            let is_plain = own.all(|(_, rule)| {
                rule.target
                    .plain_states()
                    .is_some_and(|heaps| heaps.len() == 1)
            });
            require(
                is_plain || reason.taking.is_none(),
                "an amount needs a rule that leaves one heap",
            )?;
            let taking = reason
                .taking
                .iter()
                .map(|amount| amount.clone().is(Eq, amount.clone()));
            reason
                .from
                .iter()
                .cloned()
                .chain(taking)
                .try_for_each(|cond| self.said(&[], &cond).map(drop))?;
            self.reason(reason)?;
        }
        for rule in rules {
            let own = || {
                self.lemma
                    .reasons
                    .iter()
                    .filter(|reason| reason.rule == rule)
            };
            if !own().any(|reason| reason.from.is_none() && reason.taking.is_none()) {
                let missed = |heaps: &Remains| {
                    !Formula::Any(own().map(|reason| self.covers(reason, heaps)).collect())
                };
                self.never(&[], self.moves(rule, &missed))?;
            }
        }
        Ok(())
    }

    fn reason(&self, reason: &Reason) -> Checked {
        let (here, from) = (
            self.game.here(),
            Formula::All(reason.from.iter().cloned().map(Formula::from).collect()),
        );
        let some_move = |test: &dyn Fn(&Remains) -> Formula| {
            self.moves(reason.rule, &|heaps| {
                self.covers(reason, heaps).and(test(heaps))
            })
        };
        match &reason.why {
            Why::NoMove => self.never(&[], some_move(&|_| Formula::truth(true))),
            Why::Inspection => {
                // The reader can try only so many.
                let last = Cond::Or(
                    here.iter()
                        .map(|name| name.clone().is(Gt, Expr::int(MAX_INSPECTED)))
                        .collect(),
                );
                let sources = if self.of_values() {
                    from
                } else {
                    from.and(self.thesis.of(&here))
                };
                self.never(&[], sources.and(last))?;
                self.never(
                    self.more(),
                    self.fits(self.thesis, &here)
                        .and(some_move(&|heaps| self.is_goal(heaps))),
                )
            }
            Why::Worth(cond) => {
                require(self.of_values(), "only nim-values have a worth")?;
                let worth = self.said(&[VALUE], cond)?;
                self.never(
                    &[VALUE],
                    (!worth.clone()).and(some_move(&|heaps| self.is_goal(heaps))),
                )?;
                self.never(&[VALUE], worth.and(from).and(self.fits(self.thesis, &here)))
            }
            Why::Effects(effects) => {
                for effect in effects {
                    self.said(&[], &self.effect(effect, &here))?;
                }
                self.never(&[], some_move(&|heaps| self.lacks_effects(effects, heaps)))?;
                self.effects_separate(effects, from)
            }
        }
    }

    /// The step from the position to this heap has all the effects.
    fn has_effects(&self, effects: &[Effect], heap: &[Expr]) -> Formula {
        Formula::All(
            effects
                .iter()
                .map(|effect| self.effect(effect, heap).into())
                .collect(),
        )
    }

    /// The move to these heaps is not as the effects say.
    fn lacks_effects(&self, effects: &[Effect], heaps: &Remains) -> Formula {
        let [heap] = heaps else {
            return Formula::truth(true);
        };
        let here = self.game.here();
        if effects
            .iter()
            .all(|effect| Digits::of_cond(&self.effect(effect, &here)).is_none())
        {
            return !self.has_effects(effects, heap);
        }
        // The heap is a position, so this changes nothing. It lets functions of digits see that they have a value.
        let natural: Vec<Expr> = heap
            .iter()
            .map(|coordinate| coordinate.clone().op(Op::Max, Expr::int(0)))
            .collect();
        !self.has_effects(effects, &natural)
    }

    /// No step with these effects, from where `from` holds, joins two losing positions or two of one value.
    fn effects_separate(&self, effects: &[Effect], from: Formula) -> Checked {
        let here = self.game.here();
        let is_of_target = !effects.is_empty()
            && effects
                .iter()
                .all(|effect| matches!(effect, Effect::Leaves(_)));
        if is_of_target && !self.of_values() {
            // The sentence is then "no such position is losing", whatever it was reached from.
            return self.never(
                &[],
                self.has_effects(effects, &here).and(self.next.of(&here)),
            );
        }
        // The other position has a name of its own for each coordinate that is not kept.
        let mut other = here.clone();
        let mut new_names = Vec::new();
        for coordinate in &mut other {
            if !effects.contains(&Effect::Keeps(coordinate.clone())) {
                *coordinate = Expr::Name(format!("{coordinate}'"));
                new_names.push(coordinate.to_string());
            }
        }
        let apart = Cond::Or(
            here.iter()
                .zip(&other)
                .map(|(a, b)| a.clone().is(Ne, b.clone()))
                .collect(),
        );
        let alike = match &self.lemma.thesis {
            Thesis::Losing(_) => self.thesis.of(&here).and(self.next.of(&other)),
            Thesis::Value(value) => self
                .board
                .position
                .of(&other)
                .and(self.effect(&Effect::Keeps(value.clone()), &other)),
        };
        let new_names: Vec<&str> = new_names.iter().map(String::as_str).collect();
        self.never(
            &new_names,
            from.and(self.has_effects(effects, &other))
                .and(alike)
                .and(apart),
        )
    }

    /// The step from the position to this heap has the effect.
    fn effect(&self, effect: &Effect, heap: &[Expr]) -> Cond {
        let after = |term: &Expr| term.substitute(&self.game.names(), heap);
        match effect {
            Effect::Keeps(term) => term.clone().is(Eq, after(term)),
            Effect::Changes(term) => term.clone().is(Ne, after(term)),
            Effect::Lowers(term, by) => Cond::In(term.clone().op(Op::Sub, after(term)), by.clone()),
            Effect::Leaves(cond) => cond.substitute(&self.game.names(), heap),
        }
    }
}
