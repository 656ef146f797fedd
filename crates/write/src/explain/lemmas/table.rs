//! Working backwards, as a table: by runs of heaps, by nim-values, or by the winner's reply to each move.

use super::runs::{Heaps, Run, Way};
use super::{Telling, math};
use crate::explain::essay::Text;
use crate::templates::template;
use lastmove_base::pace::Pace;
use lastmove_base::remedy::Remedy;
use lastmove_check::argument::Case;
use lastmove_check::concrete::{Interpreter, State};
use lastmove_check::lemmas::table::{Row, Starts, Table, TableProof};
use lastmove_check::{Claim, Conclusion, Cond, Expr, Int, Relation, list};
use minijinja::context;

/// A table with more rows, or more words, than these is left to the checker.
const MAX_ROWS: usize = 60;
const MAX_WORDS: usize = 1200;
/// Up to so many options of a heap are named beside their nim-values.
const MAX_NAMED_OPTIONS: usize = 8;

/// What is printed of a table.
struct Sheet {
    method: &'static str,
    statement: String,
    /// The positions without a move.
    stuck: String,
    head: &'static [&'static str],
    rows: Vec<Vec<String>>,
}

/// The indices of these rows and of all that `next` leads to from them, each after those. `None` if they are too many.
fn in_order(starts: &[usize], next: &dyn Fn(usize) -> Vec<usize>) -> Option<Vec<usize>> {
    fn visit(
        index: usize,
        depth: usize,
        next: &dyn Fn(usize) -> Vec<usize>,
        order: &mut Vec<usize>,
    ) -> Option<()> {
        if !order.contains(&index) {
            next(index)
                .into_iter()
                .try_for_each(|later| visit(later, depth.checked_sub(1)?, next, order))?;
            order.push(index);
        }
        (order.len() <= 4 * MAX_ROWS).then_some(())
    }
    let mut order = Vec::new();
    starts
        .iter()
        .try_for_each(|&start| visit(start, 4 * MAX_ROWS, next, &mut order))?;
    Some(order)
}

impl Telling<'_> {
    pub(super) fn table(&self, proof: &TableProof, pace: &Pace) -> Text {
        let table = self
            .theorem
            .table()
            .expect("it is the lemma of working backwards");
        let rules = self.rules().expect("the checker has made these moves");
        let sheet = match Heaps::new(table, &rules)
            .filter(|_| !self.game.has_list() && matches!(proof.starts, Starts::Box { .. }))
        {
            Some(heaps) => Some(self.by_runs(&heaps, table.is_all)),
            None if table.of_values => self.by_values(table, &rules),
            None => self.by_replies(table, &rules),
        };
        let words = |sheet: &Sheet| {
            sheet
                .rows
                .iter()
                .flatten()
                .chain([&sheet.statement])
                .map(|cell| cell.split(' ').count())
                .sum::<usize>()
        };
        let sheet = sheet.filter(|sheet| sheet.rows.len() <= MAX_ROWS && words(sheet) <= MAX_WORDS);
        let scope = match &proof.starts {
            Starts::Box { is_all: true, .. } => "Only finitely many positions have a move.".into(),
            Starts::Box { last, .. } => format!(
                "We look at the heaps up to {}, and all that can arise from them.",
                rules.text(last)
            ),
            Starts::Position(parts) => format!(
                "Only finitely many positions can arise from {}.",
                rules.sum_text(parts)
            ),
        };
        let is_claimed = matches!(self.theorem.certificate().claim, Claim::Losing { .. });
        let marked_up = template!("proofs/table.txt").fill(context! {
            statement => sheet.as_ref().filter(|_| !is_claimed).map_or_else(|| self.theorem.statement_with(math), |sheet| sheet.statement.clone()),
            stuck => sheet.as_ref().map(|sheet| &sheet.stuck),
            head => sheet.as_ref().map(|sheet| sheet.head.to_vec()),
            rows => sheet.as_ref().map(|sheet| sheet.rows.clone()),
            count => table.rows.len(),
            of_values => table.of_values,
            repeat => pace.word(Remedy::Recheck),
            scope,
            misere => self.game.is_misere(),
        });
        Text {
            marked_up,
            method: sheet.map(|sheet| sheet.method),
        }
    }

    /// For a short table of outcomes in a game on heaps: a winning move for each run, or for each position.
    pub(super) fn table_strategy(&self, table: &Table) -> Vec<Case> {
        if table.of_values
            || self.game.has_list()
            || self.game.setup.partizan
            || table.rows.iter().any(|row| row.parts.len() != 1)
        {
            return Vec::new();
        }
        let here = self.game.setup.here();
        let numbers = |row: &Row| Vec::from_iter(row.parts[0].iter().cloned().map(Expr::Int));
        let case = |when: Option<Cond>, to: Vec<Expr>| Case {
            when,
            to: vec![to],
            by: Vec::new(),
        };
        let cases = match self.rules().and_then(|rules| Heaps::new(table, &rules)) {
            Some(heaps) => Vec::from_iter(heaps.runs().into_iter().filter_map(
                |Run { low, high, way, .. }| {
                    let is_in_run = Cond::Compare(
                        Expr::Int(low),
                        vec![
                            (Relation::Le, here[0].clone()),
                            (Relation::Le, Expr::Int(high)),
                        ],
                    );
                    Some(case(Some(is_in_run), vec![way?.expr(here[0].clone())]))
                },
            )),
            None => Vec::from_iter(table.rows.iter().filter_map(|row| {
                let reply = row
                    .options
                    .iter()
                    .map(|option| &table.rows[option[0]])
                    .find(|option| option.value == 0)?;
                Some(case(
                    Cond::all(
                        here.iter()
                            .cloned()
                            .zip(numbers(row))
                            .map(|(name, size)| name.is(Relation::Eq, size)),
                    ),
                    numbers(reply),
                ))
            })),
        };
        if cases.len() <= MAX_ROWS {
            cases
        } else {
            Vec::new()
        }
    }

    fn by_runs(&self, heaps: &Heaps, is_all: bool) -> Sheet {
        let last_with_move = heaps.last_with_move();
        // In a whole game the heaps past the last move are said in a word, since the table has only some of them.
        let is_listed = |heap: &Int| !is_all || last_with_move.is_some_and(|last| heap <= last);
        let such = |test: &dyn Fn(&Row) -> bool| {
            Vec::from_iter(
                heaps
                    .rows
                    .iter()
                    .filter(|(heap, row)| is_listed(heap) && test(row))
                    .map(|(heap, _)| (*heap).clone()),
            )
        };
        let mut beyond = Vec::from_iter(
            heaps
                .rows
                .keys()
                .filter(|heap| !is_listed(heap))
                .map(|heap| heap.to_string()),
        );
        let has_end = self.game.setup.domain.is_some()
            && beyond.len() == 1
            && !self.rules().is_some_and(|rules| {
                rules.is_position(&[last_with_move.map_or(Int::ZERO, |last| last + 2)]) == Ok(true)
            });
        if is_all && !has_end {
            beyond = vec![
                last_with_move.map_or("any heap".into(), |last| format!("any heap above {last}")),
            ];
        }
        let with_beyond = |listed: Vec<Int>, has_beyond: bool| {
            let parts = [heaps.in_words(&listed, false, if has_beyond { "or" } else { "and" })]
                .into_iter()
                .chain(beyond.iter().filter(|_| has_beyond).cloned());
            Vec::from_iter(parts.filter(|part| !part.is_empty())).join(", or at ")
        };
        let lost = with_beyond(
            such(&|row| row.value == 0),
            is_all && !self.game.is_misere(),
        );
        let among = if is_all {
            "The player"
        } else {
            "Among the heaps below, the player"
        };
        let row = |run: &Run| {
            let from = if run.low == run.high {
                run.low.to_string()
            } else {
                format!("{} to {}", run.low, run.high)
            };
            let reached = heaps.in_words(&run.reached, true, "or");
            match &run.way {
                None => [from, "lost".into(), format!("each move leaves {reached}")],
                Some(Way::To(to)) => [from, "won".into(), format!("move to {to}")],
                Some(Way::Adding(amount)) if *amount < Int::ZERO => [
                    from,
                    "won".into(),
                    format!("take {}, which leaves {reached}", -amount),
                ],
                Some(Way::Adding(amount)) => [
                    from,
                    "won".into(),
                    format!("add {amount}, which gives {reached}"),
                ],
                Some(Way::Multiplying(factor)) => [
                    from,
                    "won".into(),
                    format!("multiply by {factor}, which gives {reached}"),
                ],
                Some(Way::Dividing(divisor)) => [
                    from,
                    "won".into(),
                    format!("divide by {divisor} and round down, which leaves {reached}"),
                ],
            }
        };
        Sheet {
            method: "intervals",
            statement: if lost.is_empty() {
                format!("{among} to move never loses.")
            } else {
                format!("{among} to move loses exactly at {lost}.")
            },
            stuck: with_beyond(such(&|row| row.options.is_empty()), is_all)
                .replace(", or at ", ", or from "),
            head: &["Heaps", "Outcome", "Why"],
            rows: heaps.runs().iter().map(|run| row(run).to_vec()).collect(),
        }
    }

    /// The rows that the conclusion is about or, without one, all of them.
    fn starts(&self, table: &Table) -> Vec<usize> {
        let all = 0..table.rows.len();
        let Some(Conclusion::Position { parts, mover, .. }) =
            &self.theorem.certificate().conclusion
        else {
            return all.collect();
        };
        let mut sorted = parts.clone();
        sorted.sort_unstable();
        let is_start = |row: &Row| {
            if table.of_values {
                parts.contains(&row.parts[0])
            } else {
                row.parts == sorted && (row.mover == *mover || !self.game.setup.partizan)
            }
        };
        all.filter(|&index| is_start(&table.rows[index])).collect()
    }

    fn stuck_among(&self, table: &Table, rules: &Interpreter, order: &[usize]) -> String {
        list(
            order
                .iter()
                .map(|&index| &table.rows[index])
                .filter(|row| row.options.is_empty())
                .map(|row| self.position(rules, row)),
            "or",
        )
    }

    fn position(&self, rules: &Interpreter, row: &Row) -> String {
        let text = if row.parts.is_empty() {
            "nothing".into()
        } else {
            rules.sum_text(&row.parts)
        };
        if self.game.setup.partizan {
            format!("{text} with {} to move", row.mover)
        } else {
            text
        }
    }

    fn by_values(&self, table: &Table, rules: &Interpreter) -> Option<Sheet> {
        let mut starts = self.starts(table);
        starts.sort_by_key(|&index| &table.rows[index].parts);
        let next = |index: usize| {
            let mut parts = table.rows[index].options.concat();
            parts.sort_by_key(|&part| &table.rows[part].parts);
            parts
        };
        let order = in_order(&starts, &next)?;
        let mut rows = Vec::new();
        for row in order
            .iter()
            .map(|&index| &table.rows[index])
            .filter(|row| !row.options.is_empty())
        {
            let mut options = Vec::from_iter(row.options.iter().map(|option| {
                let mut parts = Vec::from_iter(
                    option
                        .iter()
                        .map(|&index| table.rows[index].parts[0].clone()),
                );
                parts.sort_unstable();
                (parts, table.value_of(option))
            }));
            options.sort_unstable_by(|(first, _), (second, _)| {
                (first.len(), first).cmp(&(second.len(), second))
            });
            let mut values = Vec::from_iter(options.iter().map(|(_, value)| *value));
            let named = |(parts, _): &(Vec<State>, usize)| {
                if parts.is_empty() {
                    "nothing".into()
                } else {
                    rules.sum_text(parts)
                }
            };
            let options = if options.len() <= MAX_NAMED_OPTIONS {
                Vec::from_iter(options.iter().map(named)).join("; ")
            } else {
                values.sort_unstable();
                values.dedup();
                format!("{} in all", options.len())
            };
            let values = Vec::from_iter(values.iter().map(usize::to_string)).join("; ");
            rows.push(vec![
                rules.sum_text(&row.parts),
                options,
                values,
                row.value.to_string(),
            ]);
        }
        Some(Sheet {
            method: "nim",
            statement: "The player to move loses exactly when the nim-values of the heaps, which the table gives, have an XOR of 0.".into(),
            stuck: self.stuck_among(table, rules, &order),
            head: &["Heap", "Options", "Their nim-values", "Its nim-value"],
            rows,
        })
    }

    /// Only the lost positions that the winner's play meets, each with a reply to each of its moves.
    fn by_replies(&self, table: &Table, rules: &Interpreter) -> Option<Sheet> {
        let options = |index: usize| {
            let mut options =
                Vec::from_iter(table.rows[index].options.iter().map(|option| option[0]));
            options.sort_by_key(|&option| &table.rows[option].parts);
            options.into_iter()
        };
        // The reply with the fewest moves keeps the table short.
        let reply = |index: usize| {
            options(index)
                .filter(|&option| table.rows[option].value == 0)
                .min_by_key(|&option| table.rows[option].options.len())
        };
        let next = |index: usize| {
            if table.rows[index].value == 0 {
                options(index).collect()
            } else {
                Vec::from_iter(reply(index))
            }
        };
        let order = in_order(&self.starts(table), &next)?;
        let text = |index: usize| self.position(rules, &table.rows[index]);
        let mut rows = Vec::new();
        for &index in order
            .iter()
            .filter(|&&index| !table.rows[index].options.is_empty())
        {
            rows.push(match reply(index) {
                Some(reply) => vec![
                    text(index),
                    "won".into(),
                    format!("move to {}", text(reply)),
                ],
                None => vec![
                    text(index),
                    "lost".into(),
                    format!("each move leaves {}", list(options(index).map(text), "or")),
                ],
            });
        }
        let lost = list(
            order
                .iter()
                .copied()
                .filter(|&index| table.rows[index].value == 0)
                .map(text),
            "and",
        );
        let is_whole = table.is_all && self.theorem.certificate().conclusion.is_none();
        let statement = match (lost.is_empty(), is_whole) {
            (_, true) => self.theorem.statement_with(math),
            (true, _) => "The player to move wins by having no move.".into(),
            _ => format!("The player to move loses at {lost}."),
        };
        Some(Sheet {
            method: "table",
            statement,
            stuck: self.stuck_among(table, rules, &order),
            head: &["Position", "Outcome", "Why"],
            rows,
        })
    }
}
