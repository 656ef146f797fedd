//! Works out a turn: the stones, the moves, who wins and why, and the move that perfect play makes.

use super::options::Wanted;
use super::shown::{Offer, Row, Turn};
use super::{Choice, Play, capital, mover, spelt_out};
use crate::budget::{Budget, Pace};
use crate::error::{Error, Result};
use crate::prove::argued::worded;
use crate::prove::prover::Prover;
use crate::rules::position::Position;
use crate::rules::words::brief;
use crate::schedule;
use crate::solve::cases::by_strategy;
use crate::solve::settle::settle;
use crate::syntax::position::{Part, State};
use crate::table::faults::{Starts, look_for_faults};
use lastmove_check::{Int, Period, Subject, list, position_text};

/// A longer canonical form explains nothing to a player.
const SHORT_FORM: usize = 40;

/// More moves than this, of one heap, are not listed. More stones are not drawn.
const LISTED: usize = 200;
const LISTED_BYTES: usize = 1 << 20;
const DRAWN: usize = 60;
/// The page pictures no larger heap.
const PICTURED: u32 = 500;
/// With more heaps than this, their nim-values are not spelt out.
const EXPLAINED: usize = 12;

impl Play {
    /// Solves the position. Nothing in the result is a conjecture.
    pub fn turn(&self, budget: &Budget) -> Result<Turn> {
        let pace = budget.start()?;
        if let Some(standing) = &self.standing {
            return standing.turn(&self.game, &pace);
        }
        let game = &*self.game.recognised(&pace);
        look_for_faults(game, Starts::Heaps(&mut self.heaps.iter().cloned()), &pace)?;
        let mut prover = Prover::new(game, true);
        let mut solved = settle(&mut prover, &self.position(), false, &pace)?;
        let adorning = || pace.within(schedule::FINISHING).within(schedule::ADORNING);
        let theorem =
            prover.prove(Subject::Outcomes, &adorning()).ok().map(|theorem| worded(game, theorem, &adorning()));
        theorem.iter().for_each(|theorem| by_strategy(game, theorem, &self.position(), &mut solved, &pace));
        let (mut choices, mut more_moves, brisk) = (Vec::new(), false, pace.within(schedule::FINISHING));
        for heap in 0..self.heaps.len() {
            let own = self.choices(heap, &Wanted::All, if choices.len() < 10 * LISTED { LISTED } else { 1 }, &brisk)?;
            more_moves |= own.len() == LISTED || choices.len() >= 10 * LISTED;
            choices.extend(own);
        }
        let best = match (&solved.winning_move, &solved.incomplete) {
            (Some(after), _) => Some(self.choice_between(&game.position(after, &brisk)?)?),
            (None, Some(why)) => return Err(Error::undecided(format!("no winning move was found: {why}"))),
            (None, None) => {
                let size = |heap: &State| game.given().map(|at| &heap[at]).sum::<Int>();
                choices
                    .iter()
                    .max_by_key(|choice| choice.left.iter().map(size).sum::<Int>() - size(&self.heaps[choice.heap]))
                    .cloned()
            }
        };
        // Of one small heap, the page marks all moves that win, also those past the end of the list.
        let is_small =
            matches!(&self.heaps[..], [heap] if !more_moves || heap.iter().all(|size| *size <= PICTURED.into()));
        let mut marks_all_wins = !solved.first_wins;
        let mut winning = Vec::new();
        if is_small
            && solved.first_wins
            && let Ok(all) = settle(&mut prover, &self.position(), true, &brisk)
        {
            marks_all_wins = all.incomplete.is_none();
            let mut listed = Vec::from_iter(choices.iter().map(|choice| self.essence(&choice.left, &brisk)));
            for after in all.moves.unwrap_or_default() {
                let left = spelt_out(&game.position(&after, &brisk)?)?;
                let essence = self.essence(&left, &brisk);
                if !listed.contains(&essence) {
                    listed.push(essence.clone());
                    choices.push(Choice { heap: 0, left });
                }
                winning.push(essence);
            }
        }
        let wins = |own: &Choice| {
            let is_best = |best: &Choice| solved.first_wins && (best.heap, &best.left) == (own.heap, &own.left);
            best.as_ref().is_some_and(is_best) || (is_small && winning.contains(&self.essence(&own.left, &brisk)))
        };
        // Each move holds the whole position after it.
        let room = (LISTED_BYTES / self.to_string().len()).max(20);
        more_moves |= choices.len() > room;
        choices.truncate(room);
        let reason = match (&self.heaps[..], theorem.as_ref().and_then(|theorem| theorem.claim().period())) {
            ([heap], Some(Period { period, preperiod, .. })) if heap[0] >= *preperiod && *period > Int::ONE => {
                Some(format!("{} mod {period} is {}", brief(&heap[0].to_string()), &heap[0] % period))
            }
            _ if solved.canonical.is_some() => solved
                .canonical
                .as_ref()
                .filter(|form| form.len() <= SHORT_FORM)
                .map(|form| format!("Its value is {form}")),
            ([_, _, ..], _) if game.normal.has_values() => self.nim_values(&mut prover, &brisk),
            _ => None,
        };
        let ending = format!("{} {}.", mover(game), if solved.first_wins { "wins" } else { "loses" });
        let invariant = match theorem.filter(|_| self.heaps.len() == 1).map(|theorem| theorem.statement()) {
            _ if (self.heaps.len() > 1 || game.normal.splits()) && game.normal.has_values() => {
                "The winner always leaves heaps whose nim-values have an XOR of 0.".into()
            }
            _ if solved.canonical.is_some() && (self.heaps.len() > 1 || game.normal.splits()) => {
                "Left wins by always leaving a value of at least 0, and Right by leaving one of at most 0.".into()
            }
            Some(statement) if !statement.contains('\n') => {
                format!("The winner always leaves a losing position. {statement}")
            }
            _ => "The winner always leaves a position that the player to move loses.".into(),
        };
        let hint = match &best {
            Some(best) if solved.first_wins => {
                let case = solved
                    .case
                    .as_ref()
                    .map_or(String::new(), |case| format!(" The strategy's first case that applies: {case}"));
                format!("A winning move is to {}.{case}", self.label(best))
            }
            _ => "Every move leaves a position that the other player wins.".into(),
        };
        Ok(Turn {
            hint,
            position: self.to_string(),
            mover: game.normal.partizan.then(|| game.first.to_string()),
            mover_wins: solved.first_wins,
            points: None,
            is_draw: false,
            rows: self.rows(),
            moves: choices.iter().map(|choice| self.shown(choice, wins(choice))).collect(),
            more_moves,
            marks_all_wins,
            best: best.as_ref().map(|choice| self.shown(choice, solved.first_wins)),
            verdict: reason.map_or(capital(ending.clone()), |reason| format!("{reason}, so {ending}")),
            invariant,
        })
    }

    /// The game after one of the moves of [`Play::turn`].
    pub fn follow(&self, made: &Offer) -> Play {
        let own = self.standing.as_ref().zip(made.ply.as_ref());
        own.map_or_else(|| self.after(&made.choice), |(standing, ply)| standing.after(&self.game, ply))
    }

    /// The solver puts what a move leaves in the place of the heap.
    fn choice_between(&self, after: &Position) -> Result<Choice> {
        let mut after = spelt_out(after)?;
        let same = self.heaps.iter().zip(&after).take_while(|(before, after)| before == after).count();
        let heap = same.min(self.heaps.len() - 1);
        after.truncate(after.len() - (self.heaps.len() - 1 - heap));
        Ok(Choice { heap, left: after.split_off(heap) })
    }

    fn nim_values(&self, prover: &mut Prover, pace: &Pace) -> Option<String> {
        (self.heaps.len() <= EXPLAINED).then_some(())?;
        let mut value = |heap| settle(prover, &Position(vec![Part::one(heap)]), false, pace).ok()?.value?.parse().ok();
        let values: Vec<Int> = self.heaps.iter().cloned().map(&mut value).collect::<Option<_>>()?;
        let all = values.iter().fold(Int::ZERO, |all, value| all ^ value);
        Some(brief(&format!("The nim-values are {}. Their XOR is {all}", list(values, "and"))))
    }

    fn rows(&self) -> Vec<Row> {
        let counted: Vec<usize> = self.game.given().collect();
        let row = |heap: &[Int], at: usize| {
            let label = match counted.len() {
                1 => position_text(heap),
                _ => format!("{} = {}", self.game.normal.coordinates[at].name, heap[at]),
            };
            Row { label: brief(&label), stones: usize::try_from(&heap[at]).ok().filter(|&stones| stones <= DRAWN) }
        };
        self.heaps.iter().flat_map(|heap| counted.iter().map(|&at| row(heap, at))).collect()
    }

    fn shown(&self, choice: &Choice, wins: bool) -> Offer {
        let (counted, heap, mut stones) = (Vec::from_iter(self.game.given()), &self.heaps[choice.heap], Vec::new());
        for (row, &at) in (choice.heap * counted.len()..).zip(&counted) {
            let size = |stones: &Int| usize::try_from(stones).unwrap_or(usize::MAX);
            let (whole, mut kept) = (size(&heap[at]), Vec::from_iter(choice.left.iter().map(|part| size(&part[at]))));
            let taken = kept.iter().fold(whole, |left, &part| left.saturating_sub(part));
            // A row that splits in two may do so from either end.
            match kept.len() {
                0 => kept.push(0),
                1 if self.game.normal.splits() && kept[0] > 0 && counted.len() == 1 => kept.push(0),
                _ => {}
            }
            let places = kept.into_iter().filter(|&place| place < whole && whole <= DRAWN);
            stones.extend(places.map(|place| (row, place, place + taken)));
        }
        stones.dedup();
        let after = self.heaps_after(choice.heap, &choice.left);
        Offer {
            label: self.label(choice),
            to: Position(after.into_iter().map(Part::one).collect()).to_string(),
            leaves: choice.left.iter().map(|part| position_text(part)).collect(),
            stones,
            wins,
            choice: choice.clone(),
            ply: None,
        }
    }
}
