//! A strategy for lists, in words: "If the sum of the entries is odd, take 1 from a largest entry. That makes it even."

use super::proof::attempts::other_entries;
use super::strategy::has_begun;
use super::words::ListWords;
use crate::argue::notation::capitalised;
use crate::argue::tidy::tidy;
use lastmove_check::lemmas::nim::local::{pieces_of, target_pieces};
use lastmove_check::list_words::{amount, entries};
use lastmove_check::theorems::folds::{
    Cut, EACH, End, Landing, PlayerHints, REST, SEEN, StrategyMove,
};
use lastmove_check::{
    Clause, Cond, Expr, Fold, Int, List, ListClause, ListMove, ListPiece, Op, Relation, list,
};
use lastmove_rules::lists::ListGame;

/// Says one player's strategy.
pub struct StrategyWords<'a> {
    pub words: ListWords<'a>,
    player: &'a PlayerHints,
    /// Where the other player loses.
    goal: &'a Cond,
}

/// What each move lowers, in words that follow "each move".
pub fn descent_in_words(terms: &[String], then_row: Option<End>) -> String {
    let mut amounts = terms.to_vec();
    amounts.extend(then_row.map(|end| {
        let reading = if end == End::Back {
            ", read from the back,"
        } else {
            ""
        };
        format!(
            "the {} entry that it changes, so that the row{reading} falls in dictionary order",
            first_or_last(end)
        )
    }));
    let kept = if amounts.len() > 2 {
        "all that was named"
    } else {
        "that"
    };
    format!(
        "lowers {}",
        amounts.join(&format!("; or keeps {kept}, and lowers "))
    )
}

fn first_or_last(end: End) -> &'static str {
    match end {
        End::Front => "first",
        End::Back => "last",
    }
}

/// The rule with the names of the case's entries in the place of its own, and with these values for its `for`s.
fn played(rule: &ListMove, case: &StrategyMove, values: &[Expr]) -> ListMove {
    let mut names = Vec::new();
    let mut meanings = Vec::new();
    for (binder, pieces) in rule.pattern.iter().flatten().zip(&case.matched) {
        if let (false, [piece]) = (binder.is_stretch, &pieces[..]) {
            names.push(binder.name.as_str());
            meanings.push(Expr::name(piece));
        }
    }
    for clause in &rule.clauses {
        if let ListClause::Plain(Clause::For(name, _)) = clause {
            names.push(name);
        }
    }
    let others = other_entries(case);
    let of_rest = |part: &Expr| match part {
        Expr::Fold(fold, list) if **list == others => Some(fold.of(List::name(REST))),
        _ => None,
    };
    meanings.extend(values.iter().map(|value| value.replace(&of_rest)));
    let put = |expr: &Expr| tidy(&expr.substitute(&names, &meanings));
    let piece = |piece: ListPiece| match piece {
        ListPiece::Entry(entry) => ListPiece::Entry(put(&entry)),
        ListPiece::Spread(List::Each(each)) => {
            let test = each
                .test
                .as_ref()
                .map(|test| test.substitute(&names, &meanings));
            ListPiece::Spread(each.of.each(&each.name, put(&each.value), test))
        }
        stretch => stretch,
    };
    let list = match &Vec::from_iter(target_pieces(rule).into_iter().map(piece))[..] {
        [ListPiece::Spread(whole)] => whole.clone(),
        pieces => List::Pieces(pieces.to_vec()),
    };
    ListMove {
        list: Some(list),
        numbers: rule.numbers.iter().map(put).collect(),
        ..rule.clone()
    }
}

impl<'a> StrategyWords<'a> {
    /// For a hint, which stands alone, and so has no letters for its quantities.
    pub fn new(game: &'a ListGame, player: &'a PlayerHints, goal: &'a Cond) -> StrategyWords<'a> {
        StrategyWords::with(ListWords::plain(game), player, goal)
    }

    pub fn with(
        words: ListWords<'a>,
        player: &'a PlayerHints,
        goal: &'a Cond,
    ) -> StrategyWords<'a> {
        StrategyWords {
            words,
            player,
            goal,
        }
    }

    fn game(&self) -> &'a ListGame {
        self.words.game
    }

    /// Whether each entry that the strategy picks has a plain description.
    pub fn is_plain(&self) -> bool {
        self.player
            .wins
            .iter()
            .all(|case| case.cuts.iter().all(|cut| self.picked(case, cut).is_some()))
    }

    /// One case of the strategy, as a few sentences.
    pub fn case(&self, index: usize) -> String {
        let moves = self.moves(index);
        match &self.player.wins[index].when {
            Some(when) if moves.starts_with("if ") => format!(
                "Suppose that {}. {}",
                self.words.cond(when),
                capitalised(&moves)
            ),
            Some(when) => format!("If {}, {moves}", self.words.cond(when)),
            None if index > 0 => format!("In all other cases, {moves}"),
            None => capitalised(&moves),
        }
    }

    /// What a case says to do, without its condition.
    pub fn moves(&self, index: usize) -> String {
        let case = &self.player.wins[index];
        let Some(explanation) = &self.player.explanation else {
            let actions = list(
                case.choices.iter().map(|values| self.action(case, values)),
                "or else",
            );
            return format!(
                "{actions}{}.",
                if case.choices.len() > 1 {
                    ", so as to leave a losing position"
                } else {
                    ""
                }
            );
        };
        let mut sentences = Vec::new();
        for (values, Landing { test, effects }) in
            case.choices.iter().zip(&explanation.landings[index])
        {
            let action = self.action(case, values);
            let is_first = sentences.is_empty();
            let is_evident = effects.is_empty()
                || (self.is_goal_of_rest(test.as_ref()) && action.starts_with("remove"));
            let result = match (is_evident, case.choices.len()) {
                (true, _) => String::new(),
                (false, 1) => format!(". That {}", self.words.effects(effects)),
                (false, _) => format!(", which {}", self.words.effects(effects)),
            };
            sentences.push(match test {
                Some(test) => format!(
                    "{} {}, {action}{result}.",
                    if is_first { "if" } else { "Else if" },
                    self.test(case, test)
                ),
                None if is_first => format!("{action}{result}."),
                None => format!("Otherwise {action}{result}."),
            });
        }
        sentences.join(" ")
    }

    fn is_goal_of_rest(&self, test: Option<&Cond>) -> bool {
        self.game().width() == 1
            && test
                == Some(
                    &self
                        .goal
                        .substitute(&[self.game().heap()], &[Expr::name(REST)]),
                )
    }

    /// A test that decides between the choices of a case.
    fn test(&self, case: &StrategyMove, test: &Cond) -> String {
        let picks = Vec::from_iter(
            case.cuts
                .iter()
                .filter_map(|cut| Some((cut.entry()?, self.picked(case, cut)?))),
        );
        let without = list(picks.iter().map(|(_, pick)| pick), "and");
        if self.is_goal_of_rest(Some(test)) {
            return format!("the rest, without {without}, is a losing position");
        }
        if test.exprs().iter().any(|expr| expr.mentions(REST)) {
            return format!(
                "in the rest, without {without}, {}",
                self.words
                    .cond(&test.substitute(&[REST], &[Expr::name(self.game().heap())]))
            );
        }
        match (&picks[..], test.exprs()[..].split_first()) {
            ([(name, pick)], Some((Expr::Name(tested), [Expr::Int(size)]))) if tested == *name => {
                format!("{pick} is {size}")
            }
            _ => self.words.cond(test),
        }
    }

    /// The move of a case with these values, as an order.
    fn action(&self, case: &StrategyMove, values: &[Expr]) -> String {
        let rules = &self.game().normal.moves;
        let rule = played(&rules[case.rule], case, values);
        let by_rule = if rules.len() > 1 {
            format!(" (rule {})", case.rule + 1)
        } else {
            String::new()
        };
        if let Some(action) = self.action_on_picked(case, &rule) {
            return action + &by_rule;
        }
        let mut names = Vec::new();
        for cut in &case.cuts {
            let picked = self
                .picked(case, cut)
                .unwrap_or("an entry that the certificate describes".into());
            let (name, _) = rule
                .pattern
                .iter()
                .flatten()
                .zip(&case.matched)
                .find(|(_, pieces)| **pieces == cut.pieces()[..1])
                .unzip();
            names.push(format!(
                "`{}` be {picked}",
                cut.entry()
                    .or(name.map(|binder| &binder.name))
                    .unwrap_or(&cut.pieces()[0])
            ));
        }
        let stretches = rule
            .pattern
            .iter()
            .flatten()
            .filter(|binder| binder.is_stretch)
            .count();
        for (binder, pieces) in rule.pattern.iter().flatten().zip(&case.matched) {
            if pieces.is_empty() {
                names.push(format!("`{}` be empty", binder.name));
            } else if binder.is_stretch && stretches == 1 && !names.is_empty() {
                names.push(format!("`{}` the other entries", binder.name));
            }
        }
        let target = rule.target_text().replace(REST, "rest");
        if names.is_empty() {
            return format!("move to `{target}`{by_rule}");
        }
        format!(
            "let {}, and move to `{target}`{by_rule}",
            list(names, "and")
        )
    }

    /// The order for a move that changes only what its one cut picks: "remove the first entry", "take 1 from each of the odd entries".
    fn action_on_picked(&self, case: &StrategyMove, rule: &ListMove) -> Option<String> {
        let game = self.game();
        let [cut] = &case.cuts[..] else { return None };
        let picked = self.picked(case, cut)?;
        let pattern = rule.pattern.as_ref()?;
        let piece = cut.entry().unwrap_or(&cut.pieces()[0]);
        let at = case
            .matched
            .iter()
            .position(|pieces| *pieces == [piece.clone()])?;
        let mut kept = pieces_of(pattern);
        kept.remove(at);
        let (same, changed): (Vec<_>, Vec<_>) = target_pieces(rule)
            .into_iter()
            .partition(|piece| kept.contains(piece));
        let in_place = !game.normal.list.as_ref()?.is_row
            || changed.is_empty()
            || target_pieces(rule).get(at) == changed.first();
        if same != kept || !in_place || rule.numbers != game.normal.here()[1..] {
            return None;
        }
        let (old, new, whom) = match &changed[..] {
            [] => return Some(format!("remove {picked}")),
            [ListPiece::Entry(new)] if !pattern[at].is_stretch => (Expr::name(piece), new, picked),
            [ListPiece::Spread(List::Each(each))]
                if each.of == List::name(&pattern[at].name) && each.test.is_none() =>
            {
                (
                    Expr::name(&each.name),
                    &each.value,
                    if cut.entry().is_some() {
                        picked
                    } else {
                        format!("each of {picked}")
                    },
                )
            }
            _ => return None,
        };
        let dropped = game
            .normal
            .list
            .as_ref()?
            .drop
            .as_ref()
            .map(|size| Expr::Int(size.0.clone()));
        Some(match (tidy(&old.clone().op(Op::Sub, new.clone())), new) {
            _ if Some(new) == dropped.as_ref() => format!("remove {whom}"),
            (Expr::Int(taken), _) if taken > Int::ZERO => format!("take {taken} from {whom}"),
            (_, Expr::Int(_) | Expr::Fold(..)) => {
                format!("make {whom} equal to {}", self.words.term(new))
            }
            _ => format!(
                "replace {whom}, `{old}`, by `{}`",
                new.to_string().replace(REST, "rest")
            ),
        })
    }

    /// What a cut picks, such as "a largest entry" or "the odd entries". `None` if that has no plain words.
    fn picked(&self, case: &StrategyMove, cut: &Cut) -> Option<String> {
        let main = self.game().heap();
        let is_row = self.game().normal.list.as_ref()?.is_row;
        let pick = match cut {
            Cut::Crossing {
                of, from, until, ..
            } => plain_pick(until, of, *from, is_row)?,
            Cut::Split { test, .. } => {
                let entry = Expr::name(&self.game().tree.unused_name("e"));
                let passing = List::name(main).each(
                    &entry.to_string(),
                    entry.clone(),
                    Some(test.substitute(&[EACH], std::slice::from_ref(&entry))),
                );
                format!("the {}", entries(&passing, main))
            }
        };
        let Some(earlier) = case
            .cuts
            .iter()
            .find(|earlier| earlier.pieces().contains(cut.of()))
        else {
            return Some(pick);
        };
        let side = if earlier.pieces()[0] == *cut.of() {
            "before"
        } else {
            "after"
        };
        match (is_row, cut) {
            (true, _) => Some(format!("{pick} {side} `{}`", earlier.entry()?)),
            // In a bag, the entries behind an arbitrary one are all the others.
            (false, Cut::Crossing { .. }) if matches!(earlier, Cut::Crossing { until, .. } if *until == has_begun()) => {
                Some(format!("{pick} of the others"))
            }
            _ => None,
        }
    }
}

/// Words such as "the first entry" or "a largest entry" for an entry at which `until` turns true, if it has any.
fn plain_pick(until: &Cond, stretch: &str, from: End, is_row: bool) -> Option<String> {
    let end = first_or_last(from);
    let one_of = |those: String| {
        if is_row {
            format!("the {end} of the {those}")
        } else {
            format!("one of the {those}")
        }
    };
    match until.conjuncts() {
        [only] if *only == has_begun() => Some(if is_row {
            format!("the {end} entry")
        } else {
            "any entry".into()
        }),
        [Cond::Compare(Expr::Fold(Fold::Len, counted), links)]
            if *links == [(Relation::Gt, Expr::int(0))] =>
        {
            Some(entries(counted, SEEN))
                .filter(|those| !those.contains(SEEN))
                .map(one_of)
        }
        [Cond::Compare(Expr::Binary(Op::Xor, so_far, whole), links)]
            if links.len() == 1 && **so_far == Fold::Xor.of(List::name(SEEN)) =>
        {
            Some(one_of(format!(
                "entries that have the highest binary 1 of {}",
                amount(whole, stretch)
            )))
        }
        [begun, reached] if *begun == has_begun() => {
            let size = extreme_in_words(reached, stretch)?;
            // In a row it matters which of several equal entries is taken, and the checker verified it for this one.
            Some(if is_row {
                one_of(format!("{size} entries"))
            } else {
                format!("a {size} entry")
            })
        }
        _ => None,
    }
}

/// "largest" or "smallest", if the condition says that the entries passed so far include such an entry of the stretch.
fn extreme_in_words(cond: &Cond, stretch: &str) -> Option<&'static str> {
    for (fold, word) in [(Fold::Max, "largest"), (Fold::Min, "smallest")] {
        let so_far = fold.of(List::name(SEEN));
        if *cond == so_far.is(Relation::Eq, fold.of(List::name(stretch))) {
            return Some(word);
        }
    }
    None
}
