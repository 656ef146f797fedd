//! The short arguments in words. Each file gathers what one lemma's template is told.

mod counting;
mod mirror;
pub mod nim;
mod pairing;
mod runs;
mod stealing;
mod table;

use super::essay::Text;
use lastmove_base::pace::Pace;
use lastmove_check::argument::Case;
use lastmove_check::concrete::Interpreter;
use lastmove_check::lemmas::{LemmaProof, MoveCase};
use lastmove_check::{
    Claim, Cond, Expr, Fold, HeapRules, LemmaTheorem, Limits, List, Meter, Rank, Relation,
};
use lastmove_prove::argue::notation::Notation;
use lastmove_prove::argue::tidy::tidy;
use lastmove_prove::lemmas::nim::strategy;
use lastmove_rules::game::Game;
use minijinja::{Value, context};

/// A theorem by a short argument, and the means to speak of its game.
pub struct Telling<'a> {
    pub game: &'a Game,
    pub theorem: &'a LemmaTheorem,
    pub notation: Notation,
    pub meter: Meter<'a>,
}

fn math(text: String) -> String {
    format!("${text}$")
}

impl<'a> Telling<'a> {
    pub fn new(game: &'a Game, theorem: &'a LemmaTheorem) -> Telling<'a> {
        Telling {
            game,
            theorem,
            notation: Notation::new(&game.tree, theorem.game()),
            meter: Meter::new(Limits::default()),
        }
    }

    /// The checker's moves. `None` for a game with open parameters.
    pub fn rules(&self) -> Option<Interpreter<'_>> {
        Interpreter::new(self.theorem.game(), &self.meter).ok()
    }

    /// The game, if it is on heaps, with its open parameters as coordinates.
    fn heaps(&self) -> Option<HeapRules> {
        self.theorem.game().as_heaps()?.lifted().ok()
    }

    /// One heap, without its open parameters.
    fn heap(&self, heap: &[Expr]) -> String {
        self.notation.heap(&Vec::from_iter(
            heap[..self.game.tree.position.len()].iter().map(tidy),
        ))
    }

    /// Why the game ends, as a sentence.
    fn ending(&self, measure: &[Rank]) -> String {
        let Some(game) = self.heaps() else {
            return String::new();
        };
        let ranks =
            Vec::from_iter(measure.iter().filter_map(|rank| {
                Some(self.notation.term(&tidy(&rank.expr(&game.coordinates)?)))
            }));
        let size = match &ranks[..] {
            [only] => format!("${only}$"),
            _ => format!("$({})$ in dictionary order", ranks.join(", ")),
        };
        if game.splits() {
            return format!(
                "Each heap that a move leaves has a smaller {size} than the heap that it came from, so the game ends."
            );
        }
        format!("Every move lowers {size}, so the game ends.")
    }

    /// What each template is told.
    fn setting(&self) -> Value {
        let is_claimed = matches!(self.theorem.certificate().claim, Claim::Losing { .. });
        let own_claim = if is_claimed {
            format!(
                "{} This follows from the next statement, which we prove.\n",
                self.theorem.statement_with(math)
            )
        } else {
            String::new()
        };
        context! { misere => self.game.is_misere(), scope => self.theorem.scope(math).unwrap_or_default(), own_claim }
    }

    /// The winning moves as formulas, where the lemma has them so.
    pub fn strategy(&self) -> Vec<Case> {
        let case = |case: &MoveCase| Case {
            when: Some(case.when.clone()),
            to: case.to.clone(),
            by: Vec::new(),
        };
        match self.theorem.proof() {
            LemmaProof::Mirror(proof) => proof.won.iter().map(case).collect(),
            LemmaProof::Nim(proof) => {
                strategy::cases(self.theorem.game(), proof).unwrap_or_default()
            }
            LemmaProof::Table(_) => self
                .theorem
                .table()
                .map(|table| self.table_strategy(table))
                .unwrap_or_default(),
            _ => Vec::new(),
        }
    }

    /// The winning move in words, where the lemma has it only so.
    pub fn strategy_in_words(&self) -> Option<&'static str> {
        match self.theorem.proof() {
            LemmaProof::Counting(_) => Some("make any move"),
            LemmaProof::Pairing(_) => Some("pair the unpaired number that the proof names"),
            LemmaProof::Nim(_) if self.strategy().is_empty() => {
                Some("lower the counted heaps as the proof says")
            }
            _ => None,
        }
    }

    /// A condition that each position meets.
    pub fn always(&self) -> Cond {
        let first = if self.game.has_list() {
            Fold::Len.of(List::name(self.game.heap()))
        } else {
            Expr::name(self.game.heap())
        };
        first.is(Relation::Ge, Expr::int(0))
    }

    /// The proof as marked-up text.
    pub fn text(&self, pace: &Pace) -> Text {
        let (method, text) = match self.theorem.proof() {
            LemmaProof::Counting(proof) => ("counting", self.counting(proof)),
            LemmaProof::Mirror(proof) => ("mirror", self.mirror(proof)),
            LemmaProof::Nim(proof) => ("nim", self.nim(proof)),
            LemmaProof::Pairing(proof) => ("pairing", self.pairing(proof)),
            LemmaProof::Stealing(proof) => ("stealing", self.stealing(proof)),
            LemmaProof::StealingAt(proof) => ("stealing", self.stealing_at(proof)),
            LemmaProof::Table(proof) => return self.table(proof, pace),
        };
        Text {
            marked_up: text,
            method: Some(method),
        }
    }
}
