//! Holds a move on a list against the syntax tree as it was written, before the move is shown.
//!
//! As [`crate::referee`], it uses neither the normal form nor the compiled moves. It tries each way to match a pattern and
//! to bind the names, and gives no opinion once that takes too long.

use super::folds;
use crate::lists::state::ListState;
use lastmove_check::value::{evaluate, holds};
use lastmove_check::{
    Binder, Clause, Comprehension, Cond, Expr, Int, Item, List, ListClause, ListKind, ListMove,
    ListPiece, Rule, Side, Tree,
};

/// So many bindings are tried, which takes about a millisecond.
const MAX_BINDINGS: usize = 2000;
/// In a longer list those would not come far.
const MAX_ENTRIES: usize = 64;
/// A range with more members is not tried one by one.
const MAX_MEMBERS: u32 = 256;

/// What the names stand for. A later one hides an earlier one.
#[derive(Clone, Default)]
struct Names<'a> {
    numbers: Vec<(&'a str, Int)>,
    lists: Vec<(&'a str, Vec<i64>)>,
}

struct Referee<'a> {
    tree: &'a Tree,
    kind: &'a ListKind,
    from: &'a ListState,
    to: &'a ListState,
    bindings: usize,
    /// Whether every way to apply the rules has been tried so far.
    is_thorough: bool,
}

/// Whether the rules let `side` move from the one position to the other. `None` if that is not sure.
pub fn judge(tree: &Tree, from: &ListState, side: Side, to: &ListState) -> Option<bool> {
    if from.list.len() > MAX_ENTRIES {
        return None;
    }
    let mut referee = Referee {
        tree,
        kind: tree.list.as_ref()?,
        from,
        to,
        bindings: 0,
        is_thorough: true,
    };
    if let Some(domain) = &tree.domain
        && !referee.holds(domain, &referee.names(to))?
    {
        return Some(false);
    }
    let names = referee.names(from);
    for rule in &tree.rules {
        let Rule::OnList(rule) = rule else {
            return None;
        };
        let is_allowed = match &rule.pattern {
            _ if rule.side == Some(side.other()) => false,
            Some(pattern) => referee.matches(rule, pattern, &from.list, &names),
            None => referee.binds(rule, &rule.clauses, &names),
        };
        if is_allowed {
            return Some(true);
        }
    }
    referee.is_thorough.then_some(false)
}

impl<'a> Names<'a> {
    fn with_number(&self, name: &'a str, value: impl Into<Int>) -> Names<'a> {
        let mut names = self.clone();
        names.numbers.push((name, value.into()));
        names
    }

    fn with_list(&self, name: &'a str, entries: Vec<i64>) -> Names<'a> {
        let mut names = self.clone();
        names.lists.push((name, entries));
        names
    }
}

impl<'a> Referee<'a> {
    fn names(&self, state: &ListState) -> Names<'a> {
        let mut names = Names::default().with_list(&self.tree.position[0].name, state.list.clone());
        for (coordinate, &number) in self.tree.position[1..].iter().zip(&state.numbers) {
            names.numbers.push((&coordinate.name, number.into()));
        }
        for param in &self.tree.params {
            if let Some([Item::Value(value)]) = param.value.as_deref()
                && let Ok(value) = evaluate(value, &|_| None)
            {
                names.numbers.push((&param.name, value));
            }
        }
        names
    }

    /// The value of a name or of a fold.
    fn lookup(&self, expr: &Expr, names: &Names) -> Option<Int> {
        match expr {
            Expr::Name(name) => names
                .numbers
                .iter()
                .rfind(|(known, _)| known == name)
                .map(|(_, value)| value.clone()),
            Expr::Fold(fold, list) => folds::fold(*fold, &self.list(list, names)?)
                .ok()
                .map(Int::from),
            _ => None,
        }
    }

    fn number(&self, expr: &Expr, names: &Names) -> Option<i64> {
        evaluate(expr, &|part| self.lookup(part, names))
            .ok()?
            .try_into()
            .ok()
    }

    fn holds(&self, cond: &Cond, names: &Names) -> Option<bool> {
        holds(cond, &|part| self.lookup(part, names)).ok()
    }

    fn list(&self, list: &List, names: &Names) -> Option<Vec<i64>> {
        match list {
            List::Name(name) => names
                .lists
                .iter()
                .rfind(|(known, _)| known == name)
                .map(|(_, entries)| entries.clone()),
            List::Pieces(pieces) => {
                let mut entries = Vec::new();
                for piece in pieces {
                    match piece {
                        ListPiece::Entry(entry) => entries.push(self.number(entry, names)?),
                        ListPiece::Spread(list) => entries.extend(self.list(list, names)?),
                    }
                }
                Some(entries)
            }
            List::Each(each) => self.mapped(each, &each.value, names),
            List::View(view, list) => folds::view(*view, &self.list(list, names)?).ok(),
        }
    }

    /// A comprehension, with this for its value.
    fn mapped(&self, each: &Comprehension, value: &Expr, names: &Names) -> Option<Vec<i64>> {
        let mut entries = Vec::new();
        for entry in self.list(&each.of, names)? {
            let names = names.with_number(&each.name, entry);
            if each
                .test
                .as_ref()
                .map_or(Some(true), |test| self.holds(test, &names))?
            {
                entries.push(self.number(value, &names)?);
            }
        }
        Some(entries)
    }

    /// Counts a binding. `false` once they are too many.
    fn may_go_on(&mut self) -> bool {
        self.bindings += 1;
        self.is_thorough &= self.bindings <= MAX_BINDINGS;
        self.bindings <= MAX_BINDINGS
    }

    /// Whether the rest of the pattern matches the rest of the entries in a way that makes the move.
    fn matches(
        &mut self,
        rule: &'a ListMove,
        pattern: &'a [Binder],
        entries: &[i64],
        names: &Names<'a>,
    ) -> bool {
        let Some((binder, later)) = pattern.split_first() else {
            return entries.is_empty() && self.binds(rule, &rule.clauses, names);
        };
        let count = entries.len();
        // Each choice has a bit for each entry that the name stands for.
        let choices: Box<dyn Iterator<Item = u128>> = match (binder.is_stretch, self.kind.is_row) {
            (true, _) if later.is_empty() => Box::new([(1 << count) - 1].into_iter()),
            (true, true) => Box::new((0..=count).map(|length| (1 << length) - 1)),
            (true, false) => Box::new(0..1 << count),
            (false, true) => Box::new((0..count.min(1)).map(|_| 1)),
            (false, false) => Box::new((0..count).map(|place| 1 << place)),
        };
        for choice in choices {
            if !self.may_go_on() {
                return false;
            }
            let those = |bit: u128| -> Vec<i64> {
                (0..count)
                    .filter(|place| choice >> place & 1 == bit)
                    .map(|place| entries[place])
                    .collect()
            };
            let names = if binder.is_stretch {
                names.with_list(&binder.name, those(1))
            } else {
                names.with_number(&binder.name, those(1)[0])
            };
            if self.matches(rule, later, &those(0), &names) {
                return true;
            }
        }
        false
    }

    /// Whether some values of the names pass these clauses and make the move. What cannot be worked out leaves that open.
    fn binds(&mut self, rule: &'a ListMove, clauses: &'a [ListClause], names: &Names<'a>) -> bool {
        let passes = match clauses.split_first() {
            _ if !self.may_go_on() => None,
            None => self.arrives(rule, names),
            Some((clause, later)) => {
                let ways = self.ways(clause, names);
                ways.map(|ways| ways.iter().any(|names| self.binds(rule, later, names)))
            }
        };
        self.is_thorough &= passes.is_some();
        passes == Some(true)
    }

    /// The bindings with which a clause goes on.
    fn ways(&mut self, clause: &'a ListClause, names: &Names<'a>) -> Option<Vec<Names<'a>>> {
        let each_of = |name: &'a str, members: Vec<i64>| {
            members
                .into_iter()
                .map(|member| names.with_number(name, member))
                .collect()
        };
        match clause {
            ListClause::Plain(Clause::If(cond)) => Some(if self.holds(cond, names)? {
                vec![names.clone()]
            } else {
                Vec::new()
            }),
            ListClause::Plain(Clause::For(name, set)) => {
                Some(each_of(name, self.members(set, names)?))
            }
            ListClause::Entries(name, list) => Some(each_of(name, self.list(list, names)?)),
            ListClause::Between(name, low, high) => {
                let mut lists = vec![Vec::new()];
                for (low, high) in self
                    .mapped(low, &low.value, names)?
                    .into_iter()
                    .zip(self.mapped(low, high, names)?)
                {
                    if high.saturating_sub(low).saturating_mul(lists.len() as i64)
                        > MAX_MEMBERS.into()
                    {
                        return None;
                    }
                    lists = lists
                        .iter()
                        .flat_map(|list| {
                            (low..=high).map(move |entry| [list, &[entry][..]].concat())
                        })
                        .collect();
                }
                Some(
                    lists
                        .into_iter()
                        .map(|list| names.with_list(name, list))
                        .collect(),
                )
            }
        }
    }

    /// The members of a short set. Of a long one, those that the move suggests: what it leaves, and what it takes.
    fn members(&mut self, set: &[Item], names: &Names) -> Option<Vec<i64>> {
        let mut members = Vec::new();
        for item in set {
            match item {
                Item::Value(value) => members.push(self.number(value, names)?),
                Item::Range(low, Some(high))
                    if self
                        .number(high, names)?
                        .saturating_sub(self.number(low, names)?)
                        < MAX_MEMBERS.into() =>
                {
                    members.extend(self.number(low, names)?..=self.number(high, names)?);
                }
                _ => {
                    self.is_thorough = false;
                    let left = self.to.list.iter().chain(&self.to.numbers).copied();
                    let sum = |state: &ListState| {
                        state.list.iter().copied().map(i128::from).sum::<i128>()
                    };
                    let taken = i64::try_from(sum(self.from) - sum(self.to)).ok();
                    let is_member = |&member: &i64| {
                        self.holds(&Cond::In(Expr::int(member), vec![item.clone()]), names)
                            == Some(true)
                    };
                    members.extend(left.chain(taken).filter(is_member));
                }
            }
        }
        Some(members)
    }

    /// Whether the rule's target is the position after the move.
    fn arrives(&self, rule: &ListMove, names: &Names) -> Option<bool> {
        let mut list = self.list(rule.list.as_ref()?, names)?;
        let numbers = rule
            .numbers
            .iter()
            .map(|number| self.number(number, names))
            .collect::<Option<Vec<i64>>>()?;
        list.retain(|&entry| {
            self.kind
                .drop
                .as_ref()
                .is_none_or(|size| size.0 != entry.into())
        });
        if !self.kind.is_row {
            list.sort_unstable();
        }
        Some(list == self.to.list && numbers == self.to.numbers)
    }
}
