//! Shows that a position has a move of some kind, by cutting its list where the crossing lemma allows.
//!
//! **Crossing.** If a condition fails on the empty list and holds on a whole list, that list is (...l, x, ...r) with the
//! condition false on l and true on (...l, x). The same goes from the back.

use super::hints::{Cut, EACH, End, Manoeuvre, SEEN};
use super::scene::{Scene, Stage};
use super::summaries::{Bindings, Strands};
use crate::arithmetic::Prop;
use crate::game::Relation::Eq;
use crate::game::{Binder, Fold, List, ListMove};
use crate::game::{Cond, Expr, Side};
use crate::limits::{Rejection, require, unproved};

type Result<T> = std::result::Result<T, Rejection>;

const MAX_CUTS: usize = 32;

/// Any position that meets some conditions, after some cuts that have been shown to fall.
struct Pieces<'a> {
    scene: Scene<'a>,
    position: Bindings,
    /// The position, and each piece that a cut has made.
    names: Bindings,
    /// The pieces that are not cut further, in order, each with whether it is a stretch.
    order: Vec<(String, bool)>,
}

/// Each piece has a name of its own, so that no name changes its meaning from one cut to the next.
fn order_after(stage: Stage, cuts: &[Cut]) -> Result<Vec<(String, bool)>> {
    let (mut order, mut taken) = (
        vec![(stage.list_name().to_owned(), true)],
        stage.game.names(),
    );
    for cut in cuts {
        let at = order
            .iter()
            .position(|(name, is_stretch)| name == cut.of() && *is_stretch);
        let at = at.ok_or_else(|| unproved("a cut is of something that is no uncut stretch"))?;
        for name in cut.pieces() {
            require(
                !taken.contains(&name.as_str()) && !name.starts_with('#'),
                "two pieces have one name",
            )?;
            taken.push(name);
        }
        order.splice(
            at..=at,
            cut.pieces()
                .iter()
                .map(|name| (name.clone(), Some(name) != cut.entry())),
        );
    }
    Ok(order)
}

fn passing(list: &str, test: &Cond) -> Expr {
    Fold::Len.of(List::name(list).each(EACH, Expr::name(EACH), Some(test.clone())))
}

impl<'a> Pieces<'a> {
    fn new(stage: Stage<'a>, given: &[Cond], cuts: &[Cut]) -> Result<Pieces<'a>> {
        let (mut scene, order, mut names) = (
            stage.scene(),
            order_after(stage, cuts)?,
            Bindings::default(),
        );
        let mut all: Vec<(&String, Strands)> = Vec::new();
        for (name, is_stretch) in &order {
            all.push((name, scene.bind_any(&mut names, name, *is_stretch)?));
        }
        let position = scene.position(all.iter().flat_map(|(_, own)| own.clone()).collect())?;
        for cut in cuts.iter().rev() {
            let parts = cut
                .pieces()
                .iter()
                .flat_map(|name| all.iter().filter(move |(own, _)| *own == name));
            let whole = Strands::from_iter(parts.flat_map(|(_, own)| own.clone()));
            names.lists.push((cut.of().clone(), whole.clone()));
            all.push((cut.of(), whole));
        }
        names.numbers.extend(position.numbers.clone());
        given
            .iter()
            .try_for_each(|cond| scene.assume(&position, cond))?;
        let strands = |name: &String| {
            Strands::from_iter(
                all.iter()
                    .filter(|(own, _)| *own == name)
                    .flat_map(|(_, own)| own.clone()),
            )
        };
        for (done, cut) in cuts.iter().enumerate() {
            // A condition that could name its own pieces would be another condition for each place, and the lemma needs one.
            let is_later =
                |name: &String| cuts[done..].iter().any(|cut| cut.pieces().contains(name));
            let mut names = names.clone();
            names.numbers.retain(|(name, _)| !is_later(name));
            names.lists.retain(|(name, _)| !is_later(name));
            match cut {
                Cut::Crossing {
                    from,
                    until,
                    into: [front, entry, back],
                    ..
                } => {
                    let (without, with) = match from {
                        End::Front => (strands(front), [strands(front), strands(entry)].concat()),
                        End::Back => (strands(back), [strands(entry), strands(back)].concat()),
                    };
                    scene.assume(&names.with_list(SEEN, without), &!until.clone())?;
                    scene.assume(&names.with_list(SEEN, with), until)?;
                }
                Cut::Split {
                    test,
                    into: [passed, others],
                    ..
                } => {
                    let (count, all) = (passing(SEEN, test), Fold::Len.of(List::name(SEEN)));
                    scene.assume(
                        &names.with_list(SEEN, strands(passed)),
                        &count.clone().is(Eq, all),
                    )?;
                    scene.assume(
                        &names.with_list(SEEN, strands(others)),
                        &count.is(Eq, Expr::int(0)),
                    )?;
                }
            }
        }
        Ok(Pieces {
            scene,
            position,
            names,
            order,
        })
    }

    fn show_that_it_falls(mut self, cut: &Cut) -> Result<()> {
        let summaries = &mut self.scene.summaries;
        match cut {
            Cut::Crossing { of, until, .. } => {
                let whole = summaries.list(&self.names, &List::name(of))?;
                let at_first = summaries.cond(&self.names.with_list(SEEN, Vec::new()), until)?;
                let at_last = summaries.cond(&self.names.with_list(SEEN, whole), until)?;
                self.scene.show(
                    !at_first,
                    "the condition of a cut may hold of the empty list",
                )?;
                self.scene
                    .show(at_last, "the condition of a cut may fail on the whole list")
            }
            Cut::Split { test, .. } => {
                let is_of_entry = !test.exprs().into_iter().any(|own| own.mentions(SEEN));
                require(
                    !self.scene.stage.kind.is_row && is_of_entry,
                    "only a bag can be split, by a test on each entry",
                )
            }
        }
    }

    /// The names that a rule sees, and the condition that the pieces which its pattern leaves out are empty.
    fn matching(&mut self, rule: &ListMove, matched: &[Vec<String>]) -> Result<(Bindings, Prop)> {
        let (mut names, summaries) = (self.position.clone(), &mut self.scene.summaries);
        let Some(pattern) = &rule.pattern else {
            return Ok((names, Prop::truth(true)));
        };
        let place = |name: &String| self.order.iter().position(|(own, _)| own == name);
        let places = matched
            .iter()
            .flatten()
            .map(place)
            .collect::<Option<Vec<_>>>();
        let mut places =
            places.ok_or_else(|| unproved("a pattern gets something that is no piece"))?;
        if !self.scene.stage.kind.is_row {
            places.sort_unstable();
        }
        require(
            matched.len() == pattern.len() && places.is_sorted_by(|a, b| a < b),
            "the pieces do not fit the pattern",
        )?;
        let mut strands = |(name, is_stretch): &(String, bool)| match is_stretch {
            true => summaries.list(&self.names, &List::name(name)),
            false => Ok(vec![super::summaries::Strand::entry(
                summaries.number(&self.names, &Expr::name(name))?,
            )]),
        };
        let all = self
            .order
            .iter()
            .map(&mut strands)
            .collect::<Result<Vec<_>>>()?;
        for (Binder { name, is_stretch }, own) in pattern.iter().zip(matched) {
            let own =
                Strands::from_iter(own.iter().filter_map(place).flat_map(|at| all[at].clone()));
            match (is_stretch, &own[..]) {
                (true, _) => names.lists.push((name.clone(), own)),
                (false, [only]) if only.as_entry().is_some() => {
                    names.numbers.extend(
                        only.as_entry()
                            .map(|(value, _)| (name.clone(), value.clone())),
                    );
                }
                (false, _) => return Err(unproved("an entry of a pattern does not get one entry")),
            }
        }
        let left_out = (0..all.len())
            .filter(|at| !places.contains(at))
            .flat_map(|at| all[at].clone());
        Ok((
            names,
            summaries
                .fold(Fold::Len, &Vec::from_iter(left_out))?
                .is_number(Eq, 0),
        ))
    }
}

impl Stage<'_> {
    /// From each position that meets `given`, the manoeuvre is a legal move of this side, to a position that meets `goal`.
    pub fn confirm(
        self,
        side: Side,
        given: &[Cond],
        own: &Manoeuvre,
        goal: Option<&Cond>,
    ) -> Result<()> {
        let rule = self
            .rules
            .get(own.rule)
            .filter(|rule| rule.side != Some(side.other()));
        let rule = rule
            .filter(|_| own.cuts.len() <= MAX_CUTS)
            .ok_or_else(|| unproved("a move names no rule of its player"))?;
        for (done, cut) in own.cuts.iter().enumerate() {
            order_after(self, &own.cuts[..=done])?;
            Pieces::new(self, given, &own.cuts[..done])?.show_that_it_falls(cut)?;
        }
        let mut pieces = Pieces::new(self, given, &own.cuts)?;
        let (names, is_all) = pieces.matching(rule, &own.matched)?;
        let Pieces {
            mut scene,
            names: own_names,
            ..
        } = pieces;
        scene.show(is_all, "a move of the strategy may leave out some entries")?;
        let mut serves = Vec::new();
        for choice in &own.choices {
            let values = choice
                .iter()
                .map(|value| scene.summaries.number(&own_names, value))
                .collect::<Result<_>>()?;
            let (is_legal, after) = scene.apply(rule, names.clone(), values)?;
            serves.push(is_legal.and(scene.meets(&after, goal)?));
        }
        scene.show(
            Prop::any(serves),
            "a move of the strategy may be illegal, or miss the losing positions",
        )
    }

    /// As [`Stage::confirm`], for the first of several manoeuvres that applies. One always does.
    pub fn confirm_all(
        self,
        side: Side,
        mut given: Vec<Cond>,
        all: &[Manoeuvre],
        goal: Option<&Cond>,
    ) -> Result<()> {
        for own in all {
            self.confirm(side, &[&given, own.when.as_slice()].concat(), own, goal)?;
            let Some(when) = &own.when else { return Ok(()) };
            given.push(!when.clone());
        }
        Pieces::new(self, &given, &[])?
            .scene
            .show(Prop::truth(false), "the strategy may miss a position")
    }
}
