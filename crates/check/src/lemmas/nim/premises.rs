//! The premises of [Nim in disguise](super), as statements about a few whole numbers.
//!
//! A rule leaves its stretches as they are, so it *touches* only the heaps of the entries that it names. With gaps, it also
//! touches that of the first entry of each stretch. A heap that is not counted has the size 0.

use super::counted::Heap;
use super::local::{LocalGame, is_in_order, pieces_of, target_pieces};
use super::{Climb, Counted, Lowering, Result, between, chosen, goal};
use crate::arithmetic::{Affine, Prop};
use crate::game::{Relation::*, *};
use crate::limits::{Meter, require, unproved};
use crate::theorems::folds::{Bindings, Deduction, FoldsContext, Parts};

/// Each lowering takes deductions of its own.
const MAX_LOWERINGS: usize = 4096;

pub struct Premises<'a> {
    local: &'a LocalGame,
    context: FoldsContext<'a>,
}

/// A heap that a move touches.
struct Touched {
    /// The index of its piece in the pattern, or its index among the counted numbers.
    at: usize,
    before: Affine,
    after: Affine,
}

/// Any use of a rule, and what it does.
struct Use {
    is_legal: Prop,
    touched: Vec<Touched>,
}

impl Touched {
    fn is_changed(&self) -> Prop {
        self.before.is(Ne, &self.after)
    }
}

/// Each ascending choice of `count` numbers below `end`.
fn subsets(end: usize, count: usize) -> Vec<Vec<usize>> {
    if count == 0 {
        return vec![Vec::new()];
    }
    (0..end)
        .flat_map(|last| {
            subsets(last, count - 1)
                .into_iter()
                .map(move |earlier| [earlier, vec![last]].concat())
        })
        .collect()
}

fn pattern_of(rule: &ListMove) -> &[Binder] {
    rule.pattern.as_deref().unwrap_or_default()
}

impl<'a> Premises<'a> {
    pub fn new(local: &'a LocalGame, meter: &'a Meter) -> Result<Premises<'a>> {
        Ok(Premises {
            local,
            context: FoldsContext::new(&local.rules, None, &local.order_facts, meter)?,
        })
    }

    fn numbers(&self) -> Option<&'a [Expr]> {
        if let Counted::Numbers(numbers) = &self.local.counted {
            Some(numbers)
        } else {
            None
        }
    }

    /// That a list of these pieces is in the order that the reading needs.
    fn order(&self, pieces: &[ListPiece]) -> Cond {
        match self.local.counted {
            Counted::Gaps { floor, spacing, .. } => is_in_order(pieces, floor, spacing),
            _ => Cond::And(Vec::new()),
        }
    }

    /// The size of a heap, or 0 if it is not counted.
    fn size(deduction: &mut Deduction, names: &Bindings, heap: &Heap) -> Result<Affine> {
        let is_counted = deduction.summaries.cond(names, &heap.is_counted)?;
        let size = deduction.summaries.number(names, &heap.size)?;
        require(
            deduction.summaries.xor_operands.is_empty(),
            "the lemma does not cover `xor`",
        )?;
        Ok(deduction
            .summaries
            .unknowns
            .choice(&is_counted, &size, &Affine::number(0)))
    }

    /// Any position that matches the pattern, with its names.
    fn any_match(&self, deduction: &mut Deduction, pattern: Option<&[Binder]>) -> Result<Bindings> {
        let (names, _) = deduction.any_match(pattern)?;
        deduction.assume(&names, &self.order(&pieces_of(pattern.unwrap_or_default())))?;
        Ok(names)
    }

    /// For each name of the pattern, the piece that takes its place. An entry that is removed has none.
    fn successors(&self, rule: &ListMove) -> Result<Vec<Option<ListPiece>>> {
        let is_entry = |piece: &ListPiece| matches!(piece, ListPiece::Entry(_));
        let olds = pieces_of(
            rule.pattern
                .as_ref()
                .ok_or_else(|| unproved("a rule has no pattern"))?,
        );
        let news = target_pieces(rule);
        let not_local =
            "a move does not leave the stretches of its pattern as they are, or adds an entry";
        if !matches!(self.local.counted, Counted::Entries { .. }) {
            let is_alike = |(old, new): (&ListPiece, &ListPiece)| {
                old == new || (is_entry(old) && is_entry(new))
            };
            require(
                olds.len() == news.len() && olds.iter().zip(&news).all(is_alike),
                not_local,
            )?;
            return Ok(news.into_iter().map(Some).collect());
        }
        let (old_entries, old_stretches): (Vec<_>, Vec<_>) =
            olds.iter().partition(|piece| is_entry(piece));
        let (new_entries, new_stretches): (Vec<_>, Vec<_>) =
            news.iter().partition(|piece| is_entry(piece));
        let keeps_stretches = old_stretches.len() == new_stretches.len()
            && old_stretches.iter().all(|old| new_stretches.contains(old));
        require(
            keeps_stretches && new_entries.len() <= old_entries.len(),
            not_local,
        )?;
        let mut new_entries = new_entries.into_iter().cloned();
        Ok(olds
            .iter()
            .map(|old| {
                if is_entry(old) {
                    new_entries.next()
                } else {
                    Some(old.clone())
                }
            })
            .collect())
    }

    /// The use of a rule with these values for its `for`s. If it is legal, the list that it leaves must be in order.
    fn apply(
        &self,
        deduction: &mut Deduction,
        rule: &ListMove,
        names: &Bindings,
        values: Vec<Affine>,
    ) -> Result<Use> {
        let applied = deduction.apply(rule, names.clone(), values)?;
        let mut touched = Vec::new();
        if let Some(numbers) = self.numbers() {
            for (at, number) in numbers.iter().enumerate() {
                let before = deduction.summaries.number(names, number)?;
                touched.push(Touched {
                    at,
                    before,
                    after: deduction.summaries.number(&applied.after, number)?,
                });
            }
            return Ok(Use {
                is_legal: applied.is_legal,
                touched,
            });
        }

        let is_of_gaps = matches!(self.local.counted, Counted::Gaps { .. });
        if is_of_gaps {
            assume_of_filters(deduction, rule, &applied.names)?;
        }
        let olds = pieces_of(pattern_of(rule));
        let successors = self.successors(rule)?;
        let news = Vec::from_iter(successors.iter().map(|new| {
            new.clone()
                .unwrap_or(ListPiece::Spread(List::Pieces(Vec::new())))
        }));
        for (at, binder) in pattern_of(rule).iter().enumerate() {
            if is_of_gaps || !binder.is_stretch {
                let before = Self::size(
                    deduction,
                    &applied.names,
                    &self.local.counted.heap(&olds, at),
                )?;
                let is_removed = successors[at].is_none()
                    && matches!(self.local.counted, Counted::Entries { .. });
                let after = if is_removed {
                    Affine::number(0)
                } else {
                    Self::size(
                        deduction,
                        &applied.names,
                        &self.local.counted.heap(&news, at),
                    )?
                };
                touched.push(Touched { at, before, after });
            }
        }
        Ok(Use {
            is_legal: applied.is_legal,
            touched,
        })
    }

    /// No counted heap is negative, and an entry that vanishes stands for none.
    pub fn require_sizes(&self) -> Result<()> {
        let mut deduction = self.context.deduction();
        let (_, heaps) = self.any_chosen(
            &mut deduction,
            &Vec::from_iter(0..self.numbers().map_or(1, <[Expr]>::len)),
        )?;
        require(
            deduction.summaries.xor_operands.is_empty(),
            "the lemma does not cover `xor`",
        )?;
        deduction.show(
            Prop::all(heaps.iter().map(|size| size.is_number(Ge, 0))),
            "a counted heap may be negative",
        )?;
        let Some(dropped) = &self.context.kind.drop else {
            return Ok(());
        };
        let heap = self
            .local
            .counted
            .heap(&[ListPiece::Entry(Expr::Int(dropped.0.clone()))], 0);
        let mut deduction = self.context.deduction();
        let size = Self::size(&mut deduction, &Bindings::default(), &heap)?;
        deduction.show(size.is_number(Eq, 0), "an entry that vanishes counts")
    }

    /// Premise 1 for one rule. It also keeps the list in order.
    pub fn require_change(&self, rule: &ListMove) -> Result<()> {
        let mut deduction = self.context.deduction();
        let names = self.any_match(&mut deduction, rule.pattern.as_deref())?;
        let values = deduction.any_values(rule);
        let Use { is_legal, touched } = self.apply(&mut deduction, rule, &names, values.clone())?;
        deduction.assume_prop(is_legal);
        let own_names = deduction.apply(rule, names, values)?.names;
        deduction.show_cond(
            &own_names,
            &self.order(&target_pieces(rule)),
            "a move may change the order of the entries",
        )?;

        let mut changes = Affine::number(0);
        for heap in &touched {
            let change = deduction.summaries.unknowns.choice(
                &heap.is_changed(),
                &Affine::number(1),
                &Affine::number(0),
            );
            changes = changes.plus(1, &change);
        }
        let most = if matches!(self.local.counted, Counted::Places { .. }) {
            2
        } else {
            self.local.width
        };
        deduction.show(
            changes.is_number(Ge, 1),
            "a move may change no counted heap",
        )?;
        deduction.show(
            changes.is_number(Le, most),
            "a move may change too many counted heaps",
        )?;
        let none_rises = Prop::all(touched.iter().map(|heap| heap.after.is(Le, &heap.before)));
        deduction.show(
            none_rises.or(Prop::truth(self.local.width == 1)),
            "a move may raise a counted heap",
        )
    }

    /// Premise 3 for the positions in which this rule has a move.
    pub fn require_climb(&self, rule: &ListMove, climbs: &[Climb]) -> Result<()> {
        let mut deduction = self.context.deduction();
        let names = self.any_match(&mut deduction, rule.pattern.as_deref())?;
        let values = deduction.any_values(rule);
        let Use { is_legal, touched } = self.apply(&mut deduction, rule, &names, values)?;
        deduction.assume_prop(is_legal);
        deduction.assume_prop(Prop::all(
            touched.iter().map(|heap| heap.before.is_number(Eq, 0)),
        ));
        let mut serves = Vec::new();
        for climb in climbs {
            let other = self.rule(climb.rule)?;
            if other.pattern == rule.pattern {
                let values = deduction.numbers(&names, &climb.values)?;
                let Use { is_legal, touched } =
                    self.apply(&mut deduction, other, &names, values)?;
                serves.push(is_legal.and(Prop::any(
                    touched.iter().map(|heap| heap.after.is_number(Eq, 1)),
                )));
            }
        }
        deduction.show(
            Prop::any(serves),
            "where all counted heaps are 0, there may be moves but none to 1",
        )
    }

    fn rule(&self, index: usize) -> Result<&'a ListMove> {
        self.local
            .rules
            .moves
            .get(index)
            .ok_or_else(|| unproved("a move names no rule"))
    }

    /// Each choice of heaps that a move may lower. In a list only their number matters.
    pub fn choices(&self) -> Vec<Vec<usize>> {
        let of_count = |count: usize| subsets(self.numbers().map_or(count, <[Expr]>::len), count);
        (1..=self.local.width).flat_map(of_count).collect()
    }

    /// Premise 2: each lowering does what it says, and one of them always applies.
    pub(super) fn require_lowerings(&self, lowerings: &[Lowering]) -> Result<()> {
        require(
            lowerings.len() <= MAX_LOWERINGS,
            "there are too many lowerings",
        )?;
        lowerings
            .iter()
            .try_for_each(|lowering| self.require_lowering(lowering))?;
        self.choices()
            .iter()
            .try_for_each(|at| self.require_covered(at, lowerings))
    }

    /// For this choice of heaps, and any smaller sizes, one of the lowerings applies.
    pub fn require_covered(&self, at: &[usize], lowerings: &[Lowering]) -> Result<()> {
        let mut deduction = self.context.deduction();
        let (names, heaps) = self.any_chosen(&mut deduction, at)?;
        let (names, _) = with_goals(&mut deduction, names, &heaps);
        let mut applies = Vec::new();
        for lowering in lowerings {
            if lowering.at == at || (self.numbers().is_none() && lowering.at.len() == at.len()) {
                applies.push(deduction.meets(&names, lowering.when.as_ref())?);
            }
        }
        deduction.show(Prop::any(applies), "some counted heap may lack a lowering")
    }

    /// The list as the chosen entries and the stretches between them.
    fn layout(&self, count: usize) -> Vec<Binder> {
        let stretch = |index| Binder {
            name: between(index),
            is_stretch: true,
        };
        let mut layout = vec![stretch(0)];
        for index in 0..count {
            layout.push(Binder {
                name: chosen(index),
                is_stretch: false,
            });
            if self.context.kind.is_row {
                layout.push(stretch(index + 1));
            }
        }
        layout
    }

    /// Any position with these heaps chosen: its names, and the sizes of those.
    fn any_chosen(
        &self,
        deduction: &mut Deduction,
        at: &[usize],
    ) -> Result<(Bindings, Vec<Affine>)> {
        if let Some(numbers) = self.numbers() {
            let names = self.any_match(deduction, None)?;
            let chosen = Vec::from_iter(at.iter().map(|&index| numbers[index].clone()));
            return Ok((names.clone(), deduction.numbers(&names, &chosen)?));
        }
        let layout = self.layout(at.len());
        let names = self.any_match(deduction, Some(&layout))?;
        let mut heaps = Vec::new();
        for place in (0..layout.len()).filter(|&place| !layout[place].is_stretch) {
            heaps.push(Self::size(
                deduction,
                &names,
                &self.local.counted.heap(&pieces_of(&layout), place),
            )?);
        }
        Ok((names, heaps))
    }

    /// For each stretch of the [layout](Self::layout), the indices of the names of the pattern that share it out.
    fn shares(&self, pattern: &[Binder], at: &[usize]) -> Vec<Vec<usize>> {
        let mut shares = vec![Vec::new()];
        for index in 0..pattern.len() {
            match shares.last_mut() {
                Some(share) if !at.contains(&index) => share.push(index),
                _ if self.context.kind.is_row => shares.push(Vec::new()),
                _ => {}
            }
        }
        shares
    }

    /// Wherever the lowering applies, its rule has a move that gives the chosen heaps their goals, and changes no other.
    pub fn require_lowering(&self, lowering: &Lowering) -> Result<()> {
        let rule = self.rule(lowering.rule)?;
        let pattern = pattern_of(rule);
        let is_heap = |&index: &usize| match self.numbers() {
            Some(numbers) => index < numbers.len(),
            None => pattern.get(index).is_some_and(|binder| !binder.is_stretch),
        };
        let stretches = Vec::from_iter(pattern.iter().filter(|binder| binder.is_stretch));
        let is_ascending = lowering.at.is_sorted_by(|a, b| a < b)
            && (1..=self.local.width).contains(&lowering.at.len());
        require(
            is_ascending
                && lowering.at.iter().all(is_heap)
                && stretches.len() == lowering.lengths.len(),
            "a lowering does not fit its rule",
        )?;
        if self.numbers().is_none() {
            self.require_cut(lowering, pattern)?;
        }

        let mut deduction = self.context.deduction();
        let matched = self.any_match(&mut deduction, rule.pattern.as_deref())?;
        let (layout_names, heaps) =
            self.chosen_in_match(&mut deduction, &matched, lowering, pattern)?;
        let (layout_names, goals) = with_goals(&mut deduction, layout_names, &heaps);
        let applies = deduction.meets(&layout_names, lowering.when.as_ref())?;
        deduction.assume_prop(applies);
        for (binder, length) in stretches
            .iter()
            .zip(deduction.numbers(&layout_names, &lowering.lengths)?)
        {
            let real_length = deduction
                .summaries
                .number(&matched, &Fold::Len.of(List::name(&binder.name)))?;
            deduction.assume_prop(real_length.is(Eq, &length));
        }
        let values = deduction.numbers(&layout_names.with_all(&matched), &lowering.values)?;
        let Use { is_legal, touched } = self.apply(&mut deduction, rule, &matched, values)?;
        deduction.show(is_legal, "a lowering may be illegal")?;
        deduction.show(
            self.reaches(&touched, &lowering.at, &heaps, &goals),
            "a lowering may miss its goal, or change another heap",
        )
    }

    /// The stretches of the pattern can be given the lowering's lengths.
    fn require_cut(&self, lowering: &Lowering, pattern: &[Binder]) -> Result<()> {
        let mut deduction = self.context.deduction();
        let (names, heaps) = self.any_chosen(&mut deduction, &lowering.at)?;
        let (names, _) = with_goals(&mut deduction, names, &heaps);
        let applies = deduction.meets(&names, lowering.when.as_ref())?;
        deduction.assume_prop(applies);
        let mut of_stretches = deduction.numbers(&names, &lowering.lengths)?.into_iter();
        let length_of = |binder: &Binder| {
            if binder.is_stretch {
                of_stretches.next()
            } else {
                None
            }
            .unwrap_or(Affine::number(1))
        };
        let lengths = Vec::from_iter(pattern.iter().map(length_of));
        let mut needs = Vec::from_iter(lengths.iter().map(|length| length.is_number(Ge, 0)));
        for (index, share) in self.shares(pattern, &lowering.at).iter().enumerate() {
            let total = share
                .iter()
                .fold(Affine::number(0), |total, &at| total.plus(1, &lengths[at]));
            needs.push(
                total.is(
                    Eq,
                    &deduction
                        .summaries
                        .number(&names, &Fold::Len.of(List::name(&between(index))))?,
                ),
            );
        }
        deduction.show(
            Prop::all(needs),
            "the list may not match the pattern of a lowering",
        )
    }

    /// As [`Self::any_chosen`], for a position that is given as a match of the lowering's pattern.
    fn chosen_in_match(
        &self,
        deduction: &mut Deduction,
        matched: &Bindings,
        lowering: &Lowering,
        pattern: &[Binder],
    ) -> Result<(Bindings, Vec<Affine>)> {
        if let Some(numbers) = self.numbers() {
            let chosen = Vec::from_iter(lowering.at.iter().map(|&index| numbers[index].clone()));
            return Ok((matched.clone(), deduction.numbers(matched, &chosen)?));
        }
        let pieces = pieces_of(pattern);
        // The names of the pattern are left out, since a lowering's condition must mean the same in each cut.
        let mut names = matched.without(|name| pattern.iter().any(|binder| binder.name == name));
        for (index, share) in self.shares(pattern, &lowering.at).iter().enumerate() {
            let stretch: Parts = deduction.summaries.list(
                matched,
                &List::Pieces(share.iter().map(|&at| pieces[at].clone()).collect()),
            )?;
            names = names.with_list(&between(index), stretch);
        }
        let mut heaps = Vec::new();
        for (index, &at) in lowering.at.iter().enumerate() {
            names = names.with_number(
                &chosen(index),
                deduction
                    .summaries
                    .number(matched, &Expr::name(&pattern[at].name))?,
            );
            heaps.push(Self::size(
                deduction,
                matched,
                &self.local.counted.heap(&pieces, at),
            )?);
        }
        Ok((names, heaps))
    }

    /// That the move takes the heaps `at` to their goals, and changes no other.
    fn reaches(
        &self,
        touched: &[Touched],
        at: &[usize],
        heaps: &[Affine],
        goals: &[Affine],
    ) -> Prop {
        if matches!(self.local.counted, Counted::Places { .. }) {
            // A heap that changes has its place as one of its two sizes, and 0 as the other. At most two do, by premise 1.
            let has_place = |heap: &Touched, place: &Affine| {
                heap.is_changed()
                    .and(heap.before.plus(1, &heap.after).is(Eq, place))
            };
            let changes =
                |place: &Affine| Prop::any(touched.iter().map(|heap| has_place(heap, place)));
            let only_own = Prop::all(
                touched
                    .iter()
                    .map(|heap| (!heap.is_changed()).or(has_place(heap, &heaps[0]))),
            );
            return changes(&heaps[0])
                .and(changes(&goals[0]).or(goals[0].is_number(Eq, 0).and(only_own)));
        }
        Prop::all(
            touched
                .iter()
                .map(|heap| match at.iter().position(|&index| index == heap.at) {
                    Some(index) => heap.after.is(Eq, &goals[index]),
                    None => !heap.is_changed(),
                }),
        )
    }
}

/// Gives each chosen heap any goal that is below its size. Returns the names with those, and the goals.
fn with_goals(
    deduction: &mut Deduction,
    mut names: Bindings,
    heaps: &[Affine],
) -> (Bindings, Vec<Affine>) {
    let mut goals = Vec::new();
    for (index, heap) in heaps.iter().enumerate() {
        let size = deduction.summaries.unknowns.fresh(|_| Prop::truth(true));
        deduction.assume_prop(size.is_number(Ge, 0).and(size.is(Lt, heap)));
        names = names.with_number(&goal(index), size.clone());
        goals.push(size);
    }
    (names, goals)
}

/// For each test on entries in the rule's clauses, and each stretch S of its pattern, assumes what is true of the list F of the
/// entries of S that pass: if F is not empty, its least and its greatest entry pass, and lie between those of S; and if the
/// least or the greatest entry of S passes, it is that of F.
fn assume_of_filters(deduction: &mut Deduction, rule: &ListMove, names: &Bindings) -> Result<()> {
    let filters = std::cell::RefCell::new(Vec::new());
    for clause in &rule.clauses {
        let ListClause::Plain(clause) = clause else {
            continue;
        };
        for expr in clause.exprs() {
            expr.has_part(&|part| {
                if let Expr::Fold(_, list) = part
                    && let List::Each(each) = &**list
                    && let Some(test) = &each.test
                {
                    filters.borrow_mut().push((each.name.clone(), test.clone()));
                }
                false
            });
        }
    }
    for (name, test) in filters.into_inner() {
        for binder in pattern_of(rule).iter().filter(|binder| binder.is_stretch) {
            let whole = List::name(&binder.name);
            let passing = whole
                .clone()
                .each(&name, Expr::name(&name), Some(test.clone()));
            let passes = |entry: Expr| test.substitute(&[&name], &[entry]);
            let is_empty = |list: &List| Fold::Len.of(list.clone()).is(Eq, Expr::int(0));
            for extreme in [Fold::Min, Fold::Max] {
                let of_passing = extreme.of(passing.clone());
                let of_whole = extreme.of(whole.clone());
                let is_inside = Cond::Compare(
                    Fold::Min.of(whole.clone()),
                    vec![(Le, of_passing.clone()), (Le, Fold::Max.of(whole.clone()))],
                );
                let is_entry = Cond::And(vec![
                    !is_empty(&whole),
                    passes(of_passing.clone()),
                    is_inside,
                ]);
                deduction.assume(names, &Cond::Or(vec![is_empty(&passing), is_entry]))?;
                let is_kept = Cond::And(vec![
                    !is_empty(&passing),
                    of_passing.is(Eq, of_whole.clone()),
                ]);
                deduction.assume(
                    names,
                    &Cond::Or(vec![is_empty(&whole), !passes(of_whole), is_kept]),
                )?;
            }
        }
    }
    Ok(())
}
