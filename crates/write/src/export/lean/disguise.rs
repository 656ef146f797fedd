//! The Lean proof that a game on numbers is Nim in disguise: each move changes some of its counted heaps, and those can be
//! lowered at will. It serves the checker's lemma of that name, and a sum of independent coordinates with their nim-values.

use super::LeanParts;
use super::head::Says;
use super::linear::is_linear;
use super::moves::{Mover, Opening};
use super::notation::{prop, term, terms};
use super::written::WrittenGame;
use crate::templates::{Template, template};
use lastmove_check::Relation::{Eq, Le, Lt};
use lastmove_check::argument::{Argument, Case, sum};
use lastmove_check::lemmas::nim::local::LocalGame;
use lastmove_check::lemmas::nim::{Counted, NimProof, goal};
use lastmove_check::{
    Clause, Cond, Convention, Expr, Limits, ListClause, Meter, Normal, Op, Side, VALUE,
};
use minijinja::context;

/// What the arithmetic unfolds in each premise, beside the lemma's own definitions.
const ON_LISTS: [&str; 5] = [
    "heaps",
    "List.cons.injEq",
    "List.forall_mem_cons",
    "and_true",
    "and_false",
];

/// How a game is read as Nim.
pub struct Disguise {
    heaps: Vec<Expr>,
    /// The most heaps that a move changes.
    width: usize,
    /// The terms of a measure that each move lowers.
    ranks: Vec<Expr>,
    /// For some choices of heaps, a move that gives each its [`size`].
    lowerings: Vec<(Vec<usize>, Case)>,
    /// In misère play, where all heaps are 0 and there is a move, one of these is to a position that raises a heap to 1.
    climbs: Vec<Vec<Expr>>,
}

/// The size that the counted heap with this index is to have.
fn size(index: usize) -> Expr {
    Expr::Name(format!("#size{index}"))
}

/// The position that a rule leaves, with these values for its `for`s.
fn target(local: &LocalGame, rule: usize, values: &[Expr]) -> Vec<Expr> {
    let rule = &local.rules.moves[rule];
    let mut names = Vec::new();
    for clause in &rule.clauses {
        if let ListClause::Plain(Clause::For(name, _)) = clause {
            names.push(name.as_str());
        }
    }
    let numbers = rule.numbers.iter();
    numbers
        .map(|number| number.substitute(&names, values))
        .collect()
}

impl Disguise {
    /// From the checker's lemma. `None` if its heaps are in a list.
    pub fn of_lemma(game: &Normal, proof: &NimProof) -> Option<Disguise> {
        let Counted::Numbers(heaps) = &proof.counted else {
            return None;
        };
        let meter = Meter::new(Limits::default());
        let local = LocalGame::new(game, &proof.counted, proof.width, &meter).ok()?;
        let mut lowerings = Vec::new();
        for lowering in &proof.lowerings {
            let case = Case {
                when: lowering.when.clone(),
                to: vec![target(&local, lowering.rule, &lowering.values)],
                by: Vec::new(),
            };
            let goals = Vec::from_iter((0..lowering.at.len()).map(goal));
            let goals = Vec::from_iter(goals.iter().map(String::as_str));
            let sizes = Vec::from_iter(lowering.at.iter().copied().map(size));
            lowerings.push((lowering.at.clone(), case.substitute(&goals, &sizes)));
        }
        let climbs = proof.climbs.iter();
        Some(Disguise {
            heaps: heaps.clone(),
            width: proof.width,
            ranks: proof.descent.terms.clone(),
            lowerings,
            climbs: climbs
                .map(|climb| target(&local, climb.rule, &climb.values))
                .collect(),
        })
    }

    /// From an argument that gives each coordinate of a sum its nim-value.
    pub fn of_sum(game: &WrittenGame, argument: &Argument) -> Disguise {
        let here = game.here();
        let mut disguise = Disguise {
            heaps: argument.values(),
            width: 1,
            ranks: Vec::from_iter(
                here.iter()
                    .cloned()
                    .reduce(|sum, name| sum.op(Op::Add, name)),
            ),
            lowerings: Vec::new(),
            climbs: Vec::new(),
        };
        for (at, lemma) in argument.lemmas.iter().enumerate() {
            for case in &lemma.strategy {
                let mut position = here.clone();
                position[at] = case.to.concat().remove(0);
                let case = Case {
                    to: vec![position],
                    ..case.clone()
                };
                let to_one = case.substitute(&[VALUE], &[Expr::int(1)]);
                disguise.climbs.extend(to_one.to);
                let to_size = case.substitute(&[VALUE], &[size(at)]);
                disguise.lowerings.push((vec![at], to_size));
            }
        }
        disguise
    }

    /// The cases by which heaps are lowered, each for when just its own are to fall.
    fn lowering_cases(&self) -> Vec<Case> {
        let mut cases = Vec::new();
        for (falling, case) in &self.lowerings {
            let change = |(index, heap): (usize, &Expr)| {
                let relation = if falling.contains(&index) { Lt } else { Eq };
                size(index).is(relation, heap.clone())
            };
            cases.push(
                case.clone()
                    .given(self.heaps.iter().enumerate().map(change)),
            );
        }
        cases
    }

    /// The cases in which a climb is a move, and leaves no heap above 1.
    fn climbing_cases(&self, game: &WrittenGame, mover: &Mover) -> Option<Vec<Case>> {
        let mut cases = Vec::new();
        for to in &self.climbs {
            let is_small = |heap: &Expr| heap.substitute(&game.names(), to).is(Le, Expr::int(1));
            cases.push(Case {
                when: Cond::all(
                    self.heaps
                        .iter()
                        .map(is_small)
                        .chain([mover.shows_move(to)?]),
                ),
                to: vec![to.clone()],
                by: Vec::new(),
            });
        }
        Some(cases)
    }

    /// The files with the lemma for this kind of Nim, and the names in them that the arithmetic unfolds.
    fn lemma(&self, convention: Convention) -> (Vec<Template>, &'static [&'static str]) {
        let of_sums = template!("lean/Disguise.lean");
        match (self.width, convention) {
            (1, Convention::Normal) => (
                vec![of_sums, template!("lean/DisguiseNormal.lean")],
                &["OneOf"],
            ),
            (1, _) => (
                vec![of_sums, template!("lean/DisguiseMisere.lean")],
                &["OneOf", "no_bigs"],
            ),
            _ => (vec![template!("lean/Moore.lean")], &["Falls"]),
        }
    }

    /// The proof. `None` if the rules or the heaps are beyond Lean's arithmetic.
    pub fn lean(&self, game: &WrittenGame, convention: Convention) -> Option<LeanParts> {
        let mover = Mover::of(game, Side::Left)?;
        if game.is_partizan() || !mover.is_exact || !self.heaps.iter().all(is_linear) {
            return None;
        }
        let mut fallen = Vec::new();
        for heap in &self.heaps {
            let after = term(&heap.substitute(&game.names(), &game.there()))?;
            fallen.push(format!("(if {after} < {} then 1 else 0)", term(heap)?));
        }

        let (lemma, definitions) = self.lemma(convention);
        let (here, heaps) = (terms(&game.here())?.join(" "), terms(&self.heaps)?);
        let listed = format!("[{}]", heaps.join(", "));
        let losing = match self.width {
            1 => prop(&sum::losing(&self.heaps, convention))?,
            width => format!("Balanced {} {listed}", width + 1),
        };
        let opening = Opening {
            game,
            players: vec![(&mover, losing)],
            says: Says::Outcomes,
            ranks: self.ranks.clone(),
            definitions: format!("def heaps ({here} : Int) : List Int := {listed}\n\n"),
            unfolded: ON_LISTS
                .iter()
                .chain(definitions)
                .map(|&name| name.into())
                .collect(),
        };
        let (text, shared) = opening.written()?;
        let values = context! {
            modulus => (self.width > 1).then_some(self.width + 1),
            goals => terms(&Vec::from_iter((0..heaps.len()).map(size)))?,
            lowerings => mover.by_cases(&self.lowering_cases(), true)?,
            climbs => mover.by_cases(&self.climbing_cases(game, &mover)?, true)?,
            heaps,
            fallen,
            ..shared
        };
        let text = text + &template!("lean/disguise.lean.txt").fill(values);
        Some(LeanParts::on_numbers(text, convention, lemma))
    }
}
