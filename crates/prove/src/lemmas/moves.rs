//! Finds the use of a rule that makes a winning move, also where the moves are far too many to list.
//!
//! A [`Lead`] has the numbers that the move is likely to involve. Each `for` of the rules is narrowed to those, and the checker's
//! own interpreter then lists what is left.

use super::LemmaSearch;
use super::nim::strategy::goals;
use lastmove_base::pace::Pace;
use lastmove_check::concrete::{Choice, Interpreter, State};
use lastmove_check::lemmas::LemmaProof;
use lastmove_check::lemmas::mirror::unpaired;
use lastmove_check::{
    Clause, Cond, Expr, Int, Item, LemmaTheorem, ListClause, Op, Outcome, PartMove, Rejection,
    Side, Verified, list,
};

type Checked<T> = Result<T, Rejection>;

/// Small amounts are always tried, up to this.
const SMALL_AMOUNTS: i64 = 16;
/// A part with more numbers than this gets its lead from those that change.
const MAX_PAIRED_NUMBERS: usize = 6;

/// What is known of a winning move.
pub struct Lead {
    /// The index of the part that it is made in.
    pub part: usize,
    /// What it leaves, if that is known.
    pub to: Option<Vec<State>>,
    /// By how much some number falls.
    pub amounts: Vec<Int>,
    /// What the theorem's strategy says to do.
    pub advice: String,
}

impl Lead {
    /// The lead for a move that is known.
    pub fn to(part: usize, from: &[Int], to: Vec<State>, advice: String) -> Lead {
        let left = to.concat();
        let mut amounts = vec![&from[0] - to.iter().filter_map(|heap| heap.first()).sum::<Int>()];
        let (olds, news) = if from.len() <= MAX_PAIRED_NUMBERS {
            (from.to_vec(), left.clone())
        } else {
            (difference(from, &left), difference(&left, from))
        };
        for old in olds.iter().take(MAX_PAIRED_NUMBERS) {
            amounts.push(old.clone());
            for new in news.iter().take(2 * MAX_PAIRED_NUMBERS) {
                amounts.extend([old - new, new - old, new.clone(), (old - new) / 2]);
            }
        }
        Lead {
            part,
            to: Some(to),
            amounts,
            advice,
        }
    }
}

/// The numbers of the one list that the other lacks, as bags.
fn difference(numbers: &[Int], others: &[Int]) -> Vec<Int> {
    let mut others = others.to_vec();
    others.sort_unstable();
    let mut left = Vec::new();
    for number in numbers {
        match others.binary_search(number) {
            Ok(at) => drop(others.remove(at)),
            Err(_) => left.push(number.clone()),
        }
    }
    left
}

/// What a lemma's own strategy says of a position.
pub fn lead(theorem: &LemmaTheorem, rules: &Interpreter, parts: &[State]) -> Checked<Option<Lead>> {
    match theorem.proof() {
        LemmaProof::Mirror(proof) => {
            let odd = unpaired(parts);
            for (part, from) in parts
                .iter()
                .enumerate()
                .filter(|(_, part)| odd.contains(part))
            {
                let names = rules.names(from);
                for case in &proof.won {
                    if names.holds(&case.when)? {
                        let to = case
                            .to
                            .iter()
                            .map(|heap| names.numbers(heap))
                            .collect::<Checked<_>>()?;
                        return Ok(Some(Lead::to(
                            part,
                            from,
                            to,
                            "Leave two equal parts, and then copy each move.".into(),
                        )));
                    }
                }
            }
            Ok(None)
        }
        LemmaProof::Nim(proof) => {
            let mut heaps = Vec::new();
            let mut owners = Vec::new();
            for (part, state) in parts.iter().enumerate() {
                heaps.extend(
                    rules
                        .names(state)
                        .list(&proof.counted.heaps(theorem.game()))?,
                );
                owners.resize(heaps.len(), part);
            }
            let goals = goals(&heaps, proof.width, theorem.game().convention);
            let Some(&(first, _)) = goals.first() else {
                return Ok(None);
            };
            let changes = goals
                .iter()
                .map(|(index, size)| format!("{} to {size}", heaps[*index]));
            let advice = format!("Lower the counted heap {}.", list(changes, "and"));
            let part = owners[first];
            if proof.width > 1 {
                let mut to = heaps.clone();
                goals.into_iter().for_each(|(index, size)| to[index] = size);
                return Ok(Some(Lead::to(part, &heaps, vec![to], advice)));
            }
            let excess = &heaps[first] - &goals[0].1;
            // A size such as x/2 falls by less than its entry does.
            let amounts = (1..=3)
                .flat_map(|factor| (-2..=2).map(move |more| (factor, more)))
                .map(|(factor, more)| &excess * factor + more);
            Ok(Some(Lead {
                part,
                to: None,
                amounts: amounts.collect(),
                advice,
            }))
        }
        _ => Ok(None),
    }
}

/// Narrows each `for` over numbers to the amounts, and to what they leave of each number in scope.
fn narrow(rules: &mut Interpreter, amounts: &[Int]) {
    let mut amounts = Vec::from_iter(
        amounts
            .iter()
            .cloned()
            .chain((0..=SMALL_AMOUNTS).map(Int::from)),
    );
    amounts.sort_unstable();
    amounts.dedup();
    let numbers = rules
        .setup
        .here()
        .split_off(usize::from(rules.list.is_some()));
    for rule in &mut rules.rules {
        let entries = rule
            .pattern
            .iter()
            .flatten()
            .filter(|binder| !binder.is_stretch)
            .map(|binder| Expr::name(&binder.name));
        let wholes = Vec::from_iter(entries.chain(numbers.iter().cloned()));
        let mut clauses = Vec::new();
        for clause in std::mem::take(&mut rule.clauses) {
            let ListClause::Plain(Clause::For(name, set)) = clause else {
                clauses.push(clause);
                continue;
            };
            let mut likely = Vec::from_iter(amounts.iter().cloned().map(Expr::Int));
            // A `for` that starts at 1 mostly gives an amount, so what the amounts leave would only multiply the tries.
            if rule.list.is_some() || wholes.len() <= MAX_PAIRED_NUMBERS {
                let left = wholes.iter().filter(|whole| {
                    set.iter()
                        .flat_map(Item::exprs)
                        .any(|end| end.mentions(&whole.to_string()))
                });
                likely.extend(left.flat_map(|whole| {
                    amounts
                        .iter()
                        .map(|amount| whole.clone().op(Op::Sub, Expr::Int(amount.clone())))
                }));
            }
            clauses.push(ListClause::Plain(Clause::For(
                name.clone(),
                likely.into_iter().map(Item::Value).collect(),
            )));
            clauses.push(ListClause::Plain(Clause::If(Cond::In(
                Expr::Name(name),
                set,
            ))));
        }
        rule.clauses = clauses;
    }
}

/// For a rule `(...s, ...r) -> (...t, ...r)` on a bag, the use that changes the bag into another one, whose 0s may yet vanish.
fn exchange(rules: &Interpreter, from: &[Int], to: &[Int]) -> Vec<Choice> {
    let changed = difference(from, to);
    let mut news = difference(to, from);
    news.sort_unstable();
    let values = vec![changed.clone(), difference(from, &changed), news];
    let has_lists = |rule: &usize| {
        rules.rules[*rule]
            .clauses
            .iter()
            .any(|clause| matches!(clause, ListClause::Between(..)))
    };
    (0..rules.rules.len())
        .filter(has_lists)
        .map(|rule| Choice {
            rule,
            values: values.clone(),
        })
        .collect()
}

/// The parts that matter in a comparison of moves: those that are not all 0s, ascending.
fn essence(parts: &[State]) -> Vec<&State> {
    let mut essence = Vec::from_iter(parts.iter().filter(|part| !part.iter().all(Int::is_zero)));
    essence.sort_unstable();
    essence
}

impl LemmaSearch<'_> {
    /// A move to a position that the theorem calls lost: the lead's if that is one, and else any that is found.
    pub fn winning_move(
        &self,
        theorem: &Verified,
        parts: &[State],
        lead: Option<&Lead>,
        pace: &Pace,
    ) -> Option<PartMove> {
        let by_lead = lead.and_then(|lead| {
            self.interpreting(u64::MAX, pace, |rules| {
                self.following(theorem, rules, parts, lead)
            })?
        });
        by_lead.or_else(|| {
            let first_of_kind =
                (0..parts.len()).filter(|&part| !parts[..part].contains(&parts[part]));
            self.interpreting(u64::MAX, pace, |rules| {
                for part in first_of_kind {
                    if let Some(found) = self.among(theorem, &rules, &rules, parts, part, None)? {
                        return Ok(Some(found));
                    }
                }
                Ok(None)
            })?
        })
    }

    fn following(
        &self,
        theorem: &Verified,
        rules: Interpreter,
        parts: &[State],
        lead: &Lead,
    ) -> Checked<Option<PartMove>> {
        for choice in lead
            .to
            .iter()
            .flat_map(|to| exchange(&rules, &parts[lead.part], &to.concat()))
        {
            let candidate = PartMove {
                part: lead.part,
                choice,
            };
            if candidate
                .made(&rules, parts, self.first)
                .is_ok_and(|after| self.is_lost(theorem, &rules, &after) == Ok(true))
            {
                return Ok(Some(candidate));
            }
        }
        let mut narrowed = Interpreter::new(&self.normal, rules.meter)?;
        narrow(&mut narrowed, &lead.amounts);
        if let Some(found) = self.among(
            theorem,
            &rules,
            &narrowed,
            parts,
            lead.part,
            lead.to.as_deref(),
        )? {
            return Ok(Some(found));
        }
        self.among(theorem, &rules, &narrowed, parts, lead.part, None)
    }

    fn is_lost(&self, theorem: &Verified, rules: &Interpreter, after: &[State]) -> Checked<bool> {
        let next: Side = self.normal.after(self.first);
        Ok(theorem.outcome(rules, after, next)? == Some(Outcome::Lost))
    }

    /// The first winning move in one part that `listed` has, and that leaves what is wanted.
    fn among(
        &self,
        theorem: &Verified,
        rules: &Interpreter,
        listed: &Interpreter,
        parts: &[State],
        part: usize,
        wanted: Option<&[State]>,
    ) -> Checked<Option<PartMove>> {
        let mut winning = None;
        listed.each_move(&parts[part], self.first, &mut |found| {
            let choice = listed.choice(&found);
            let left = found.leaving.spelt_out(rules.meter)?;
            if wanted.is_some_and(|wanted| essence(wanted) != essence(&left)) {
                return Ok(true);
            }
            if self.is_lost(
                theorem,
                rules,
                &[&parts[..part], &left, &parts[part + 1..]].concat(),
            )? {
                winning = Some(PartMove { part, choice });
            }
            Ok(winning.is_none())
        })?;
        Ok(winning)
    }
}
