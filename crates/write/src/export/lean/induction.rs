//! The Lean proof by induction whose premises automata decide: no move joins two losing positions, each other position has a
//! move to one, and each move lowers a measure. The template is `decided.lean.txt`.

use super::LeanParts;
use super::head::Says;
use super::kernel::{Sentence, rows_and_accepting};
use super::notation::{prop, terms};
use super::premises::{Premises, can_move, is_lower, is_position};
use super::written::WrittenGame;
use crate::templates::template;
use lastmove_base::pace::Pace;
use lastmove_check::{Claim, Cond, Dfa, Digits, Established, Expr, HeapTheorem, Op, Rank, Side};
use minijinja::context;

/// How the positions that a side loses are stated.
enum Pattern<'a> {
    Formula(Cond),
    Automaton(&'a Dfa),
}

/// All that an induction needs.
struct Induction<'a> {
    digits: Digits,
    ranks: Vec<Expr>,
    /// One for each side.
    patterns: Vec<Pattern<'a>>,
}

/// The inductions that a theorem offers, the most readable first: that of its argument, of its claim, and of its automata.
fn inductions(theorem: &HeapTheorem) -> Vec<Induction<'_>> {
    let rules = theorem.game();
    let ranks = |measure: &[Rank]| {
        Vec::from_iter(
            measure
                .iter()
                .filter_map(|rank| rank.expr(&rules.coordinates)),
        )
    };
    let mut inductions = Vec::new();
    if let Some(argument) = theorem.argument() {
        let total = rules
            .here()
            .into_iter()
            .reduce(|sum, name| sum.op(Op::Add, name));
        let losing = |&side| Pattern::Formula(argument.losing(rules, side));
        inductions.push(Induction {
            digits: argument.digits,
            ranks: if argument.sum {
                Vec::from_iter(total)
            } else {
                ranks(&argument.measure)
            },
            patterns: rules.sides().iter().map(losing).collect(),
        });
    }
    let Established::Automatic(proof, model) = theorem.established() else {
        return inductions;
    };
    let mut add = |patterns| {
        inductions.push(Induction {
            digits: proof.digits,
            ranks: ranks(&proof.measure),
            patterns,
        })
    };
    if let Claim::Losing {
        when, start: false, ..
    } = theorem.claim()
        && !rules.partizan
    {
        add(vec![Pattern::Formula(when.clone())]);
    }
    add(model.losing.iter().map(Pattern::Automaton).collect());
    inductions
}

impl Pattern<'_> {
    /// Makes it known under this name, and gives its definition.
    fn learn(
        &self,
        name: &str,
        game: &WrittenGame,
        digits: Digits,
        premises: &mut Premises,
    ) -> Option<String> {
        match (self, digits) {
            (Pattern::Formula(cond), _) => {
                premises
                    .kernel
                    .learn(name, &game.names, &Sentence::from(cond))?;
                prop(cond)
            }
            (Pattern::Automaton(automaton), Digits::Base(base))
                if automaton.tracks().len() == game.names.len() =>
            {
                premises
                    .kernel
                    .learn_automaton(name, &game.names, automaton)?;
                let (rows, accepting) = rows_and_accepting(automaton);
                let numbers = terms(&game.here())?.join(", ");
                Some(format!(
                    "∃ state ∈ {accepting}, Reads {base} {rows} [{numbers}] state"
                ))
            }
            _ => None,
        }
    }
}

impl Induction<'_> {
    /// Has the automata decide the premises about one side.
    fn decide(&self, game: &WrittenGame, side: Side, premises: &mut Premises) -> Option<()> {
        let (name, here) = (game.name_of(side), game.here());
        let next_loses = format!("Lost{}", game.name_of(side.other()));
        let is_lost = Sentence::applied(&format!("Lost{name}"), &here);
        let winning = can_move(game, side, &|to| Sentence::applied(&next_loses, to));
        let winning = premises.define(&format!("Winning{name}"), &winning)?;
        premises.refute(
            &format!("joins{name}"),
            &is_lost.clone().and(winning.clone()),
        )?;

        // In misère play a side without a move has won.
        let mut needs_a_move = Sentence::applied("Position", &here);
        if game.is_misere {
            needs_a_move = premises.define(
                &format!("Moving{name}"),
                &can_move(game, side, &|to| is_position(game, to)),
            )?;
            premises.refute(
                &format!("stuck{name}"),
                &is_lost.clone().and(!needs_a_move.clone()),
            )?;
        }
        premises.refute(
            &format!("misses{name}"),
            &needs_a_move.and((!is_lost).and(!winning)),
        )?;

        let rises =
            |to: &[Expr]| is_position(game, to).and(!is_lower(game, &self.ranks, to, &here));
        premises.refute(&format!("rises{name}"), &can_move(game, side, &rises))
    }

    fn lean(&self, game: &WrittenGame, pace: &Pace) -> Option<String> {
        if self.ranks.is_empty() || self.patterns.len() != game.sides().len() {
            return None;
        }
        let mut premises = Premises::new(game, self.digits, pace)?;
        let here = game.here();
        let mut patterns = Vec::new();
        for (pattern, &side) in self.patterns.iter().zip(game.sides()) {
            let name = format!("Pattern{}", game.name_of(side));
            patterns.push(pattern.learn(&name, game, self.digits, &mut premises)?);
            let lost = Sentence::applied("Position", &here).and(Sentence::applied(&name, &here));
            premises.define(&format!("Lost{}", game.name_of(side)), &lost)?;
        }
        let mut tactics = Vec::new();
        for &side in game.sides() {
            self.decide(game, side, &mut premises)?;
            tactics.push(format!("exact descends{} move", game.name_of(side)));
        }

        let (head, decided) = premises.written()?;
        let lower = is_lower(game, &self.ranks, &game.there(), &here).text()?;
        let values = context! { lower, pattern => "Pattern", ..head.values.clone() };
        let parts = [
            head.with_statement(&patterns, Says::Outcomes),
            decided,
            template!("lean/decided.lean.txt").fill(values.clone()),
            head.ends(&self.ranks, tactics)?,
            template!("lean/induction.lean.txt").fill(values),
        ];
        Some(parts.concat())
    }
}

/// The Lean proof of a theorem about outcomes, in a game whose moves leave one position each.
pub fn lean(theorem: &HeapTheorem, pace: &Pace) -> Option<LeanParts> {
    let rules = theorem.game();
    let game =
        WrittenGame::of(&theorem.certificate().game).filter(|game| game.is_read_as(rules))?;
    let text = inductions(theorem)
        .iter()
        .find_map(|induction| induction.lean(&game, pace))?;
    Some(LeanParts::on_numbers(text, rules.convention, Vec::new()))
}
