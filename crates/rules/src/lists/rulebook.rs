//! The moves of a game on a list or with a score. Each rule is compiled to a pattern, some instructions that bind and test
//! names, and a target. A move is one way through them.

use super::evaluate::{Criterion, ListTerm, Namespace, Reckoning, SetItem, Workspace};
use super::matching::Matcher;
use super::members::{is_endless, members};
use super::state::ListState;
use crate::lists::ListGame;
use crate::lists::pins::{Pin, keeps_list, pinned_values, pins};
use crate::lists::positions::{ListCompleter, dropped, settle};
use crate::number::{Flow, Halt};
use crate::words::brief;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{
    Clause, Expr, Int, Linear, List, ListClause, ListKind, ListMove, ListPiece, Op, Side,
};
use smallvec::SmallVec;
use std::cell::Cell;
use std::ops::Range;

enum Instruction {
    If(Criterion),
    For {
        slot: usize,
        set: Vec<SetItem>,
        /// Above each of these, a coordinate of the target is negative.
        ceilings: Vec<Reckoning>,
        pins: Vec<Pin>,
    },
    Entries(usize, ListTerm),
    Between {
        slot: usize,
        ends: [ListTerm; 2],
        /// The list's entries are all in the target.
        is_kept: bool,
    },
}

pub struct CompiledMove {
    side: Option<Side>,
    pub matcher: Option<Matcher>,
    instructions: Vec<Instruction>,
    list: Option<ListTerm>,
    numbers: Vec<Reckoning>,
    score: Option<Reckoning>,
    /// The pieces of the pattern that are the target, if they are neighbours in a row.
    pub kept: Option<Range<usize>>,
}

/// One legal move.
pub struct Successor<'a> {
    pub rule: usize,
    pub list: &'a [i64],
    /// Where the list stands in the frame's store. In a game of slices it is a part of the list before.
    pub part: Range<usize>,
    pub numbers: &'a [i64],
    pub score: i64,
}

pub type OnSuccessor<'v> = &'v mut dyn FnMut(Successor) -> Flow;

pub struct Rulebook<'g> {
    pub game: &'g ListGame,
    pub names: Namespace,
    pub recipes: Vec<CompiledMove>,
    /// Each move leaves a slice of the row.
    pub is_of_slices: bool,
    domain: Option<Criterion>,
    drop: Option<i64>,
    /// The rule that was used last, for the message about a fault.
    latest: Cell<usize>,
}

impl Successor<'_> {
    pub fn state(&self) -> ListState {
        ListState {
            list: self.list.into(),
            numbers: self.numbers.into(),
        }
    }
}

/// The pieces of the pattern that are the target, if they are neighbours.
pub fn kept_pieces(rule: &ListMove) -> Option<Range<usize>> {
    let name = |piece: &ListPiece| match piece {
        ListPiece::Entry(Expr::Name(name)) | ListPiece::Spread(List::Name(name)) => {
            Some(name.clone())
        }
        _ => None,
    };
    let target = match rule.list.as_ref()? {
        List::Name(name) => vec![name.clone()],
        List::Pieces(pieces) => pieces.iter().map(name).collect::<Option<_>>()?,
        List::Each(_) | List::View(..) => return None,
    };
    let pattern = Vec::from_iter(rule.pattern.as_ref()?.iter().map(|own| own.name.clone()));
    (0..=pattern.len())
        .find(|&at| pattern[at..].starts_with(&target))
        .map(|at| at..at + target.len())
}

/// For each number of the target that falls as the name grows, the last value at which it is not negative.
fn ceilings(name: &str, rule: &ListMove, signed: bool, known: &Namespace) -> Vec<Expr> {
    let pieces = if let Some(List::Pieces(pieces)) = rule.list.as_ref().filter(|_| !signed) {
        &pieces[..]
    } else {
        &[]
    };
    let entries = pieces.iter().filter_map(|own| {
        if let ListPiece::Entry(entry) = own {
            Some(entry)
        } else {
            None
        }
    });
    let ceiling = |own: &Expr| {
        let form = Linear::of(own).filter(|form| {
            form.terms
                .keys()
                .all(|own| own == name || known.numbers.contains(own))
        })?;
        let fall = Some(-form.coefficient(name)).filter(|fall| *fall > Int::ZERO)?;
        Some(
            form.substitute(name, &Linear::default())
                .expr()
                .op(Op::Div, Expr::Int(fall)),
        )
    };
    entries.chain(&rule.numbers).filter_map(ceiling).collect()
}

impl CompiledMove {
    /// The error is a set that nothing ends.
    fn new(
        rule: &ListMove,
        signed: bool,
        mut names: Namespace,
    ) -> std::result::Result<CompiledMove, String> {
        let matcher = rule
            .pattern
            .as_ref()
            .map(|pattern| Matcher::new(pattern, &rule.clauses, &mut names));
        let mut instructions = Vec::new();
        for clause in &rule.clauses {
            let outer = names.clone();
            instructions.push(match clause {
                ListClause::Plain(Clause::If(cond)) => Instruction::If(names.cond(cond)),
                ListClause::Plain(Clause::For(name, set)) => {
                    let ceilings = Vec::from_iter(
                        ceilings(name, rule, signed, &names)
                            .iter()
                            .map(|own| names.number(own)),
                    );
                    if let Some(item) = set
                        .iter()
                        .find(|item| is_endless(item) && ceilings.is_empty())
                    {
                        return Err(item.to_string());
                    }
                    let slot = names.bind(name, false);
                    let set = set.iter().map(|item| outer.members(item)).collect();
                    Instruction::For {
                        slot,
                        set,
                        ceilings,
                        pins: pins(name, rule, &names),
                    }
                }
                ListClause::Entries(name, list) => {
                    Instruction::Entries(names.bind(name, false), outer.list(list))
                }
                ListClause::Between(name, low, high) => Instruction::Between {
                    slot: names.bind(name, true),
                    ends: [&low.value, high].map(|end| outer.comprehension(low, end)),
                    is_kept: keeps_list(name, rule),
                },
            });
        }
        Ok(CompiledMove {
            side: rule.side,
            matcher,
            instructions,
            list: rule.list.as_ref().map(|list| names.list(list)),
            numbers: rule.numbers.iter().map(|own| names.number(own)).collect(),
            score: rule.score.as_ref().map(|score| names.number(score)),
            kept: kept_pieces(rule),
        })
    }
}

fn is_member(frame: &mut Workspace, value: i64, set: &[SetItem]) -> Flow<bool> {
    for item in set {
        if frame.is_member(&value.into(), item)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// One use of a rule, once its pattern has matched.
struct Application<'a, 'p> {
    book: &'a Rulebook<'a>,
    rule: usize,
    /// For the `where` of each target.
    other: Workspace<'p>,
    visit: OnSuccessor<'a>,
}

impl<'g> Rulebook<'g> {
    pub fn new(game: &'g ListGame) -> Result<Rulebook<'g>> {
        game.require_params()?;

        let (names, kind) = (Namespace::of(&game.normal), game.normal.list.as_ref());
        let recipe = |(at, rule): (usize, &ListMove)| {
            CompiledMove::new(rule, kind.is_some_and(|kind| kind.signed), names.clone()).map_err(|item| {
                let why = format!(
                    "in `{}`, nothing shows where `{item}` ends; give it a last value, as in `1..x`",
                    game.tree.rules[at]
                );
                Error::input(why).in_rule(game.places.get(at))
            })
        };
        let recipes = game
            .normal
            .moves
            .iter()
            .enumerate()
            .map(recipe)
            .collect::<Result<Vec<_>>>()?;
        Ok(Rulebook {
            game,
            is_of_slices: kind.is_some_and(|kind| kind.is_row)
                && recipes.iter().all(|own| own.kept.is_some()),
            recipes,
            domain: game.normal.domain.as_ref().map(|cond| names.cond(cond)),
            drop: kind.and_then(dropped),
            names,
            latest: Cell::new(0),
        })
    }

    /// Up to so many different moves that pass the test.
    pub fn moves(
        &self,
        from: &ListState,
        side: Side,
        most: usize,
        pace: &Pace,
        mut test: impl FnMut(&Successor) -> bool,
    ) -> Result<Vec<ListState>> {
        let mut found = Vec::new();
        let flow = self.each_move(&mut Workspace::at(from, pace), side, pace, &mut |next| {
            if test(&next) && !found.contains(&next.state()) {
                found.push(next.state());
            }
            if found.len() < most {
                Ok(())
            } else {
                Err(Halt::Done)
            }
        });
        match flow {
            Ok(()) | Err(Halt::Done) => Ok(found),
            Err(halt) => Err(self.explain(halt, from, pace)),
        }
    }

    pub fn kind(&self) -> Option<&'g ListKind> {
        self.game.normal.list.as_ref()
    }

    /// The size of the entries that vanish.
    pub fn dropped(&self) -> Option<i64> {
        self.drop
    }

    pub fn text(&self, situation: &ListState) -> String {
        situation.text(self.kind())
    }

    pub fn rules_of(&self, side: Side) -> impl Iterator<Item = usize> {
        (0..self.recipes.len()).filter(move |&at| self.recipes[at].side != Some(side.other()))
    }

    /// Applies `drop` to the end of a store, and sorts it if it is a bag. `false` if an entry is not allowed.
    pub fn settle(&self, store: &mut Vec<i64>, start: usize) -> bool {
        self.kind()
            .is_none_or(|kind| settle(kind, self.drop, store, start))
    }

    /// The position with this list and these numbers, if it is one. A missing number gets its start value.
    pub fn complete(
        &self,
        list: Vec<i64>,
        numbers: &[Option<i64>],
        pace: &Pace,
    ) -> Result<Option<ListState>> {
        let first = self.game.numbers().start;
        let draft = ListState {
            list,
            numbers: numbers.iter().map(|number| number.unwrap_or(-1)).collect(),
        };
        ListCompleter::new(self.game, &|at| numbers[at - first].is_some()).completed(
            draft,
            &[],
            pace,
        )
    }

    /// The error for a halt that ended the moves of a position.
    pub fn explain(&self, halt: Halt, at: &ListState, pace: &Pace) -> Error {
        let (index, at) = (self.latest.get(), brief(&self.text(at)));
        match halt {
            Halt::Fault(fault) => {
                let why = format!(
                    "at position {at}, `{}` needs {fault}",
                    self.game.tree.rules[index]
                );
                Error::fault_in_rules(why).in_rule(self.game.places.get(index))
            }
            Halt::Overflow => Error::undecided(format!(
                "from {at}, a number passes 2^63, or a list outgrows the memory"
            )),
            _ => pace
                .check()
                .err()
                .unwrap_or(Error::undecided("there are too many moves")),
        }
    }

    /// The position is in the frame's first slots.
    pub fn each_move(
        &self,
        frame: &mut Workspace,
        side: Side,
        pace: &Pace,
        visit: OnSuccessor,
    ) -> Flow {
        let mut own = Application {
            book: self,
            rule: 0,
            other: Workspace::new(pace),
            visit,
        };
        let top = frame.store.len();
        let result = self.rules_of(side).try_for_each(|rule| {
            own.rule = rule;
            self.latest.set(rule);
            let mut on_match =
                |frame: &mut Workspace, starts: &[usize]| own.from(0, frame, starts, None);
            match &self.recipes[rule].matcher {
                Some(matcher) if self.kind().is_some_and(|kind| kind.is_row) => {
                    matcher.each_in_row(frame, &mut on_match)
                }
                Some(matcher) => matcher.each_in_bag(frame, &mut on_match),
                None => on_match(frame, &[]),
            }
        });
        frame.store.truncate(top);
        result
    }

    /// The move with these values for its `for`s, if that is legal. The frame has the pattern's names already.
    pub fn one_move(
        &self,
        frame: &mut Workspace,
        rule: usize,
        values: &[i64],
        pace: &Pace,
    ) -> Flow<Option<ListState>> {
        let mut found = None;
        let visit = &mut |own: Successor| {
            found = Some(own.state());
            Ok(())
        };
        Application {
            book: self,
            rule,
            other: Workspace::new(pace),
            visit,
        }
        .from(0, frame, &[], Some(values))?;
        Ok(found)
    }

    pub fn has_move(&self, frame: &mut Workspace, side: Side, pace: &Pace) -> Flow<bool> {
        match self.each_move(frame, side, pace, &mut |_| Err(Halt::Done)) {
            Err(Halt::Done) => Ok(true),
            other => other.map(|()| false),
        }
    }
}

impl Application<'_, '_> {
    fn from(
        &mut self,
        at: usize,
        frame: &mut Workspace,
        starts: &[usize],
        forced: Option<&[i64]>,
    ) -> Flow {
        let (book, top) = (self.book, frame.store.len());
        let Some(instruction) = book.recipes[self.rule].instructions.get(at) else {
            return self.arrive(frame, starts);
        };
        frame.spend(2)?;
        match (instruction, forced) {
            (Instruction::If(criterion), _) if frame.holds(criterion)? => {
                self.from(at + 1, frame, starts, forced)?
            }
            (Instruction::For { slot, set, .. }, Some([value, later @ ..])) => {
                if is_member(frame, *value, set)? {
                    frame.set(*slot, *value);
                    self.from(at + 1, frame, starts, Some(later))?;
                }
            }
            (Instruction::If(_), _) | (_, Some(_)) => {}
            (
                Instruction::For {
                    slot,
                    set,
                    ceilings,
                    pins,
                },
                None,
            ) => {
                if let Some(values) = pinned_values(frame, *slot, pins) {
                    for value in values {
                        if is_member(frame, value, set)? {
                            frame.set(*slot, value);
                            self.from(at + 1, frame, starts, None)?;
                        }
                    }
                    return Ok(());
                }
                let last = ceilings
                    .iter()
                    .filter_map(|own| frame.number(own).ok())
                    .min()
                    .unwrap_or(i64::MAX);
                for item in set {
                    for value in members(frame, item)?.take_while(|&value| value <= last) {
                        frame.set(*slot, value);
                        self.from(at + 1, frame, starts, None)?;
                    }
                }
            }
            (Instruction::Entries(slot, list), None) => {
                for place in frame.list(list)? {
                    frame.set(*slot, frame.store[place]);
                    self.from(at + 1, frame, starts, None)?;
                }
            }
            (
                Instruction::Between {
                    slot,
                    ends: [low, high],
                    is_kept,
                },
                None,
            ) => {
                let (low, high) = (frame.list(low)?, frame.list(high)?);
                let own = high.end..high.end + low.len();
                frame.store.extend_from_within(low.clone());
                frame.set_list(*slot, own.clone());
                let mut goes_on = (0..low.len())
                    .all(|at| frame.store[low.start + at] <= frame.store[high.start + at]);
                while goes_on {
                    self.from(at + 1, frame, starts, None)?;
                    // The entries count up like the digits of a number, the first fastest.
                    let raised = (0..low.len()).find_map(|at| {
                        let entry = frame.store[own.start + at];
                        let next = match frame.aim.as_ref().filter(|_| *is_kept) {
                            Some(aim) => {
                                aim.entries.iter().copied().find(|&wanted| wanted > entry)?
                            }
                            None => entry.checked_add(1)?,
                        };
                        (next <= frame.store[high.start + at]).then_some((at, next))
                    });
                    goes_on = raised.is_some();
                    if let Some((at, next)) = raised {
                        frame
                            .store
                            .copy_within(low.start..low.start + at, own.start);
                        frame.store[own.start + at] = next;
                    }
                }
            }
        }
        frame.store.truncate(top);
        Ok(())
    }

    fn arrive(&mut self, frame: &mut Workspace, starts: &[usize]) -> Flow {
        let (book, top) = (self.book, frame.store.len());
        let recipe = &book.recipes[self.rule];
        frame.spend(8)?;
        let numbers = recipe
            .numbers
            .iter()
            .map(|own| frame.number(own))
            .collect::<Flow<SmallVec<[i64; 4]>>>()?;
        let (part, is_allowed) = match recipe
            .kept
            .as_ref()
            .filter(|_| book.is_of_slices && !starts.is_empty())
        {
            Some(kept) => (starts[kept.start]..starts[kept.end], true),
            None => {
                recipe.list.iter().try_for_each(|list| frame.append(list))?;
                let is_allowed = book.settle(&mut frame.store, top);
                (top..frame.store.len(), is_allowed)
            }
        };
        let mut is_legal = is_allowed && numbers.iter().all(|&own| own >= 0);
        if let Some(domain) = book.domain.as_ref().filter(|_| is_legal) {
            frame.spend(part.len())?;
            self.other.load(&frame.store[part.clone()], &numbers);
            is_legal = self.other.holds(domain)?;
        }
        if is_legal {
            let score = recipe
                .score
                .as_ref()
                .map_or(Ok(0), |score| frame.number(score))?;
            (self.visit)(Successor {
                rule: self.rule,
                list: &frame.store[part.clone()],
                part,
                numbers: &numbers,
                score,
            })?;
        }
        frame.store.truncate(top);
        Ok(())
    }
}
