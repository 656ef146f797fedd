//! Shows that a position has a move of some kind, by cutting its list where the crossing lemma allows.
//!
//! **Crossing.** If a condition fails on the empty list and holds on a whole list, that list is (...l, x, ...r) with the
//! condition false on l and true on (...l, x). The same goes from the back.

use super::Result;
use super::deduction::{Deduction, FoldsContext};
use super::hints::{Cut, EACH, End, SEEN, StrategyMove};
use super::hints::{Landing, REST};
use super::summaries::{Bindings, Part, Parts};
use crate::arithmetic::Prop;
use crate::game::{Binder, Cond, Expr, Fold, List, ListMove, Relation::Eq, Side};
use crate::limits::{require, unproved};

/// Each cut is shown possible in a deduction that holds all the earlier ones, so the work grows faster than their number.
const MAX_CUTS: usize = 32;

/// An entry or a stretch that is not cut further.
struct Piece {
    name: String,
    is_stretch: bool,
}

/// Any position that meets some conditions, after some cuts that have been shown to be possible.
struct CutPosition<'a> {
    deduction: Deduction<'a>,
    position: Bindings,
    /// The position, and each piece that a cut has made.
    names: Bindings,
    /// In the order of the list.
    pieces: Vec<Piece>,
}

/// What each piece, and each stretch that was cut, is made of.
#[derive(Default)]
struct Contents<'a>(Vec<(&'a str, Parts)>);

impl Contents<'_> {
    /// The parts of the pieces with these names, one after the other.
    fn joined<'n>(&self, names: impl IntoIterator<Item = &'n String>) -> Parts {
        let mut joined = Parts::new();
        for name in names {
            for (_, parts) in self.0.iter().filter(|(known, _)| known == name) {
                joined.extend_from_slice(parts);
            }
        }
        joined
    }
}

/// The pieces that these cuts leave, in order. Each needs a new name, so that no name changes its meaning from one cut to
/// the next.
fn pieces_after(context: FoldsContext, cuts: &[Cut]) -> Result<Vec<Piece>> {
    let mut pieces = vec![Piece {
        name: context.list_name().to_owned(),
        is_stretch: true,
    }];
    let mut taken = context.game.names();
    for cut in cuts {
        let Some(place) = pieces
            .iter()
            .position(|piece| piece.name == *cut.of() && piece.is_stretch)
        else {
            return Err(unproved("a cut is of something that is no uncut stretch"));
        };
        let mut made = Vec::new();
        for name in cut.pieces() {
            require(
                !taken.contains(&name.as_str()) && !name.starts_with('#'),
                "two pieces have one name",
            )?;
            taken.push(name);
            made.push(Piece {
                name: name.clone(),
                is_stretch: Some(name) != cut.entry(),
            });
        }
        pieces.splice(place..=place, made);
    }
    Ok(pieces)
}

/// The bindings without the pieces that these cuts make.
fn without_pieces_of(names: &Bindings, cuts: &[Cut]) -> Bindings {
    let is_made = |name: &String| cuts.iter().any(|cut| cut.pieces().contains(name));
    let mut names = names.clone();
    names.numbers.retain(|(name, _)| !is_made(name));
    names.lists.retain(|(name, _)| !is_made(name));
    names
}

/// Assumes what a cut says of its pieces.
fn assume_cut(
    deduction: &mut Deduction,
    names: &Bindings,
    cut: &Cut,
    contents: &Contents,
) -> Result<()> {
    match cut {
        Cut::Crossing {
            from,
            until,
            into: [front, entry, back],
            ..
        } => {
            let (without_entry, with_entry) = match from {
                End::Front => (contents.joined([front]), contents.joined([front, entry])),
                End::Back => (contents.joined([back]), contents.joined([entry, back])),
            };
            deduction.assume(&names.with_list(SEEN, without_entry), &!until.clone())?;
            deduction.assume(&names.with_list(SEEN, with_entry), until)
        }
        Cut::Split {
            test,
            into: [passed, others],
            ..
        } => {
            let passing =
                Fold::Len.of(List::name(SEEN).each(EACH, Expr::name(EACH), Some(test.clone())));
            let all_pass = passing.clone().is(Eq, Fold::Len.of(List::name(SEEN)));
            let none_passes = passing.is(Eq, Expr::int(0));
            deduction.assume(&names.with_list(SEEN, contents.joined([passed])), &all_pass)?;
            deduction.assume(
                &names.with_list(SEEN, contents.joined([others])),
                &none_passes,
            )
        }
    }
}

impl<'a> CutPosition<'a> {
    /// Makes a position out of unknown pieces, and assumes of it the given conditions and what the cuts say.
    fn new(context: FoldsContext<'a>, given: &[Cond], cuts: &[Cut]) -> Result<CutPosition<'a>> {
        let mut deduction = context.deduction();
        let pieces = pieces_after(context, cuts)?;
        let mut names = Bindings::default();
        let mut contents = Contents::default();
        let mut list = Parts::new();
        for piece in &pieces {
            let parts = deduction.bind_any(&mut names, &piece.name, piece.is_stretch)?;
            list.extend_from_slice(&parts);
            contents.0.push((&piece.name, parts));
        }
        let position = deduction.any_position(list)?;
        for cut in cuts.iter().rev() {
            let whole = contents.joined(cut.pieces());
            names.lists.push((cut.of().clone(), whole.clone()));
            contents.0.push((cut.of(), whole));
        }
        names.numbers.extend(position.numbers.clone());
        for cond in given {
            deduction.assume(&position, cond)?;
        }
        for (done, cut) in cuts.iter().enumerate() {
            // A condition that could name its own pieces would be another condition for each place, and the lemma needs one.
            let visible = without_pieces_of(&names, &cuts[done..]);
            assume_cut(&mut deduction, &visible, cut, &contents)?;
        }
        Ok(CutPosition {
            deduction,
            position,
            names,
            pieces,
        })
    }

    /// Shows that one more cut can be made: a crossing meets the premises of the lemma, and a split is of a bag.
    fn show_possible(mut self, cut: &Cut) -> Result<()> {
        let summaries = &mut self.deduction.summaries;
        match cut {
            Cut::Crossing { of, until, .. } => {
                let whole = summaries.list(&self.names, &List::name(of))?;
                let at_first = summaries.cond(&self.names.with_list(SEEN, Vec::new()), until)?;
                let at_last = summaries.cond(&self.names.with_list(SEEN, whole), until)?;
                self.deduction.show(
                    !at_first,
                    "the condition of a cut may hold of the empty list",
                )?;
                self.deduction
                    .show(at_last, "the condition of a cut may fail on the whole list")
            }
            Cut::Split { test, .. } => {
                let is_of_entry = !test.exprs().into_iter().any(|expr| expr.mentions(SEEN));
                require(
                    !self.deduction.context.kind.is_row && is_of_entry,
                    "only a bag can be split, by a test on each entry",
                )
            }
        }
    }

    /// For each name of a pattern, the places of the pieces that it gets. None is used twice, and a row keeps its order.
    fn places(&self, pattern: &[Binder], matched: &[Vec<String>]) -> Result<Vec<Vec<usize>>> {
        let place = |name: &String| self.pieces.iter().position(|piece| piece.name == *name);
        let places: Option<Vec<Vec<usize>>> = matched
            .iter()
            .map(|names| names.iter().map(place).collect())
            .collect();
        let places = places.ok_or_else(|| unproved("a pattern gets something that is no piece"))?;
        let mut used = places.concat();
        if !self.deduction.context.kind.is_row {
            used.sort_unstable();
        }
        require(
            matched.len() == pattern.len() && used.is_sorted_by(|a, b| a < b),
            "the pieces do not fit the pattern",
        )?;
        Ok(places)
    }

    /// What each piece is made of, in order.
    fn parts_of_pieces(&mut self) -> Result<Vec<Parts>> {
        let summaries = &mut self.deduction.summaries;
        let mut each = Vec::new();
        for Piece { name, is_stretch } in &self.pieces {
            if *is_stretch {
                each.push(summaries.list(&self.names, &List::name(name))?);
            } else {
                let entry = summaries.number(&self.names, &Expr::name(name))?;
                each.push(vec![Part::entry(entry)]);
            }
        }
        Ok(each)
    }

    /// The names that a rule sees, and the condition that the pieces which its pattern leaves out are empty.
    fn match_pattern(
        &mut self,
        rule: &ListMove,
        matched: &[Vec<String>],
    ) -> Result<(Bindings, Prop)> {
        let mut names = self.position.clone();
        let Some(pattern) = &rule.pattern else {
            return Ok((names, Prop::truth(true)));
        };
        let places = self.places(pattern, matched)?;
        let parts_at = self.parts_of_pieces()?;
        for (binder, places) in pattern.iter().zip(&places) {
            let parts = Parts::from_iter(places.iter().flat_map(|&place| parts_at[place].clone()));
            if binder.is_stretch {
                names.lists.push((binder.name.clone(), parts));
            } else if let [only] = &parts[..]
                && let Some((value, _)) = only.as_entry()
            {
                names.numbers.push((binder.name.clone(), value.clone()));
            } else {
                return Err(unproved("an entry of a pattern does not get one entry"));
            }
        }
        let used = places.concat();
        let mut left_out = Parts::new();
        for (place, parts) in parts_at.into_iter().enumerate() {
            if !used.contains(&place) {
                left_out.extend(parts);
            }
        }
        let length = self.deduction.summaries.fold(Fold::Len, &left_out)?;
        Ok((names, length.is_number(Eq, 0)))
    }
}

impl FoldsContext<'_> {
    /// Shows that from each position that meets `given`, the advice is a legal move of this side, to a position that meets `goal`.
    pub fn confirm(
        self,
        side: Side,
        given: &[Cond],
        advice: &StrategyMove,
        goal: Option<&Cond>,
    ) -> Result<()> {
        let cuts = &advice.cuts;
        let rule = match self.rules.get(advice.rule) {
            Some(rule) if rule.side != Some(side.other()) && cuts.len() <= MAX_CUTS => rule,
            _ => return Err(unproved("a move names no rule of its player")),
        };
        for (done, cut) in cuts.iter().enumerate() {
            pieces_after(self, &cuts[..=done])?;
            CutPosition::new(self, given, &cuts[..done])?.show_possible(cut)?;
        }
        let mut cut_position = CutPosition::new(self, given, cuts)?;
        let (rule_names, none_left_out) = cut_position.match_pattern(rule, &advice.matched)?;
        let CutPosition {
            mut deduction,
            names: piece_names,
            ..
        } = cut_position;
        deduction.show(
            none_left_out,
            "a move of the strategy may leave out some entries",
        )?;
        let mut serves = Vec::new();
        for choice in &advice.choices {
            let values = deduction.numbers(&piece_names, choice)?;
            let applied = deduction.apply(rule, rule_names.clone(), values)?;
            serves.push(applied.is_legal.and(deduction.meets(&applied.after, goal)?));
        }
        deduction.show(
            Prop::any(serves),
            "a move of the strategy may be illegal, or miss the losing positions",
        )
    }

    /// For advice that has been confirmed: shows that some choice passes its test, and that the first that does is a legal move
    /// to the goal, with the effects of its landing.
    pub fn lands(
        self,
        given: &[Cond],
        advice: &StrategyMove,
        landings: &[Landing],
        goal: &Cond,
    ) -> Result<()> {
        require(
            landings.len() == advice.choices.len(),
            "each choice of the strategy needs a landing",
        )?;
        let rule = self
            .rules
            .get(advice.rule)
            .ok_or_else(|| unproved("a move names no rule"))?;
        let mut cut_position = CutPosition::new(self, given, &advice.cuts)?;
        let (rule_names, _) = cut_position.match_pattern(rule, &advice.matched)?;
        let parts = cut_position.parts_of_pieces()?;
        let stretches = cut_position
            .pieces
            .iter()
            .zip(parts)
            .filter(|(piece, _)| piece.is_stretch);
        let names = cut_position
            .names
            .with_all(&cut_position.position)
            .with_list(REST, stretches.flat_map(|(_, parts)| parts).collect());
        let mut deduction = cut_position.deduction;
        for (choice, landing) in advice.choices.iter().zip(landings) {
            let is_chosen = deduction.meets(&names, landing.test.as_ref())?;
            let values = deduction.numbers(&names, choice)?;
            let applied = deduction.apply(rule, rule_names.clone(), values)?;
            let has_effects = deduction.has_effects(&landing.effects, &names, &applied.after)?;
            let lands = applied
                .is_legal
                .and(deduction.meets(&applied.after, Some(goal))?)
                .and(has_effects);
            deduction.show(
                (!is_chosen.clone()).or(lands),
                "a move of the strategy may not land as it is said to",
            )?;
            deduction.assume_prop(!is_chosen);
        }
        deduction.show(
            Prop::truth(false),
            "no choice of the strategy may pass its test",
        )
    }

    /// As [`FoldsContext::confirm`], for the first of a strategy's moves that applies. It also shows that one always does.
    pub fn confirm_all(
        self,
        side: Side,
        mut given: Vec<Cond>,
        strategy: &[StrategyMove],
        goal: Option<&Cond>,
    ) -> Result<()> {
        for advice in strategy {
            self.confirm(
                side,
                &[&given, advice.when.as_slice()].concat(),
                advice,
                goal,
            )?;
            let Some(when) = &advice.when else {
                return Ok(());
            };
            given.push(!when.clone());
        }
        let missed = CutPosition::new(self, &given, &[])?;
        missed
            .deduction
            .show(Prop::truth(false), "the strategy may miss a position")
    }
}
