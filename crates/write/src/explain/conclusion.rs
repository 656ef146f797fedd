//! The last part of a proof: what the theorem says of the position that was asked about, and who wins it.

use super::lemmas::nim::is_of_parities;
use lastmove_check::concrete::{Interpreter, State};
use lastmove_check::lemmas::LemmaProof;
use lastmove_check::lemmas::mirror::unpaired;
use lastmove_check::list_words::amount;
use lastmove_check::{
    Conclusion, Cond, Expr, Int, Limits, Meter, Normal, Op, Side, Verified, int, list,
};
use lastmove_prove::argue::notation::{Notation, capitalised};
use lastmove_prove::argue::remarks::is_table;
use lastmove_rules::game::Game;
use lastmove_rules::words::brief;

/// So many terms of a formula are worked out for the position.
const MAX_TERMS: usize = 3;
/// So many numbers are listed.
const MAX_LISTED: usize = 24;

/// The position that a theorem was asked about.
pub struct Concluded {
    pub position: String,
    pub first_wins: bool,
    /// The position after the winning move.
    pub after: Option<String>,
    /// What the theorem says of it, and the last sentence.
    pub words: String,
}

/// Works out the quantities of a theorem at a position.
struct Working<'a> {
    game: &'a Game,
    theorem: &'a Verified,
    normal: &'a Normal,
    rules: Interpreter<'a>,
}

/// The section that concludes a proof, as marked-up text. It is empty if there is no conclusion.
pub fn section(game: &Game, theorem: &Verified) -> String {
    let words = match theorem.conclusion() {
        None => return String::new(),
        Some(Conclusion::Position { .. }) => {
            concluded(game, theorem).map(|concluded| concluded.words)
        }
        Some(Conclusion::Each { mover, when, lost }) => of_each(game, theorem, *mover, when, *lost),
    };
    format!("\n# Conclusion\n\n{}\n", words.unwrap_or_default())
}

/// The sentence for a claim in one direction.
fn of_each(
    game: &Game,
    theorem: &Verified,
    mover: Side,
    when: &Cond,
    lost: bool,
) -> Option<String> {
    let meter = Meter::new(Limits::default());
    let normal = Normal::new(&theorem.certificate().game, &meter).ok()?;
    let player = lastmove_check::english::mover(&normal, mover);
    let condition = if game.has_list() {
        format!("`{when}`")
    } else {
        Notation::new(&game.tree, &normal).cond(when)
    };
    let (outcome, verb) = if lost {
        ("lost", "loses")
    } else {
        ("won", "wins")
    };
    Some(format!(
        "The positions of your claim are among those that we have shown to be {outcome}. {player} {verb} whenever {condition}."
    ))
}

/// What a theorem concludes of one position, if it does.
pub fn concluded(game: &Game, theorem: &Verified) -> Option<Concluded> {
    let Conclusion::Position {
        mover,
        parts,
        lost,
        winning_move,
    } = theorem.conclusion()?
    else {
        return None;
    };
    let meter = Meter::new(Limits::default());
    let normal = Normal::new(&theorem.certificate().game, &meter).ok()?;
    let rules = Interpreter::new(&normal, &meter).ok()?;
    let after = winning_move
        .as_ref()
        .map(|winning| winning.made(&rules, parts, *mover))
        .transpose()
        .ok()?;
    let working = Working {
        game,
        theorem,
        normal: &normal,
        rules,
    };
    let text = |parts: &[State]| working.rules.sum_text(parts);

    let mut sentences = Vec::from_iter(
        working
            .facts(parts, *mover)
            .map(|facts| format!("At {}, {facts}.", brief(&text(parts)))),
    );
    if let Some(after) = &after {
        sentences.extend(
            working
                .facts(after, normal.after(*mover))
                .map(|facts| format!("At {}, {facts}.", brief(&text(after)))),
        );
    }
    let winner = match (normal.partizan, *lost) {
        (false, false) => "the first player".into(),
        (false, true) => "the second player".into(),
        (true, false) => format!("{mover}, moving first,"),
        (true, true) => format!("{}, moving second,", mover.other()),
    };
    let how = match (winning_move, &after) {
        (Some(winning), Some(after)) => {
            format!(", by {}", working.move_in_words(parts, winning.part, after))
        }
        _ => String::new(),
    };
    sentences.push(format!(
        "So from {} {winner} wins{how}.",
        brief(&text(parts))
    ));
    Some(Concluded {
        position: text(parts),
        first_wins: !lost,
        after: after.map(|after| text(&after)),
        words: capitalised(&sentences.join(" ")),
    })
}

/// Some numbers and their XOR: "are 3 and 5, whose XOR is 6".
fn with_xor(numbers: &[Int]) -> Option<String> {
    let xor = numbers.iter().fold(Int::ZERO, |xor, number| xor ^ number);
    match numbers.len() {
        0 => None,
        1 => Some(format!(" is {xor}")),
        2..=MAX_LISTED => Some(format!(
            "s are {}, whose XOR is {xor}",
            list(numbers, "and")
        )),
        _ => Some(format!("s have the XOR {xor}")),
    }
}

impl Working<'_> {
    /// "taking 5", "moving to [9, 9]".
    fn move_in_words(&self, parts: &[State], part: usize, after: &[State]) -> String {
        let from = &parts[part];
        let left = &after[part..after.len() - (parts.len() - part - 1)];
        match (&from[..], left) {
            ([size], [heap]) if !self.game.has_list() && self.game.only_takes() => {
                let source = if parts.len() > 1 {
                    format!(" from the heap of {}", brief(&size.to_string()))
                } else {
                    String::new()
                };
                format!("taking {}{source}", brief(&(size - &heap[0]).to_string()))
            }
            _ if after.is_empty() => "leaving nothing".into(),
            _ => format!("moving to {}", brief(&self.rules.sum_text(after))),
        }
    }

    /// The numbers that decide a position by the theorem, as part of a sentence.
    fn facts(&self, parts: &[State], mover: Side) -> Option<String> {
        let facts = match self.theorem {
            Verified::Heaps(theorem) if parts.len() != 1 => {
                let values = parts
                    .iter()
                    .map(|part| Some(theorem.model().value(part)?.0))
                    .collect::<Option<Vec<_>>>()?;
                Some(format!("the nim-value{}", with_xor(&values)?))
            }
            Verified::Heaps(theorem) => self.terms(
                &theorem.argued(mover).or_else(|| theorem.formula(mover))?,
                &parts[0],
            ),
            Verified::Lists(theorem) => {
                self.terms(theorem.rule().loses.get(mover as usize)?, parts.first()?)
            }
            Verified::Lemma(theorem) => match theorem.proof() {
                LemmaProof::Counting(proof) => {
                    let weights = parts
                        .iter()
                        .map(|part| self.rules.names(part).number(&proof.weight).ok());
                    Some(format!("$M$ is {}", weights.sum::<Option<Int>>()?))
                }
                LemmaProof::Nim(proof) => {
                    let heaps = parts.iter().map(|part| {
                        self.rules
                            .names(part)
                            .list(&proof.counted.heaps(self.normal))
                            .ok()
                    });
                    let heaps = heaps.collect::<Option<Vec<_>>>()?.concat();
                    if is_of_parities(proof, self.game) {
                        return Some(format!("$M$ is {}", heaps.iter().sum::<Int>()));
                    }
                    if proof.width == 1 {
                        let xor = heaps.iter().fold(Int::ZERO, |xor, heap| xor ^ heap);
                        let terms = Vec::from_iter(heaps.iter().map(Int::to_string)).join(" ⊕ ");
                        let is_listed =
                            (2..=MAX_LISTED).contains(&heaps.len()) && brief(&terms) == terms;
                        return Some(if is_listed {
                            format!("$X = {terms} = {xor}$")
                        } else {
                            format!("$X$ is {}", brief(&xor.to_string()))
                        });
                    }
                    let places = heaps
                        .iter()
                        .map(int::bits)
                        .max()
                        .filter(|places| (1..=MAX_LISTED).contains(places))?;
                    let ones = (0..places).rev().map(|place| {
                        heaps
                            .iter()
                            .filter(|heap| int::has_bit(heap, place))
                            .count()
                    });
                    Some(format!("the columns have {} ones", list(ones, "and")))
                }
                LemmaProof::Table(proof) if proof.of_values => {
                    let value = |part: &State| {
                        Some(Int::from(theorem.table()?.value(
                            self.normal,
                            std::slice::from_ref(part),
                            mover,
                        )?))
                    };
                    Some(format!(
                        "the nim-value{}",
                        with_xor(&parts.iter().map(value).collect::<Option<Vec<_>>>()?)?
                    ))
                }
                LemmaProof::Mirror(_) if parts.len() > 2 && unpaired(parts).is_empty() => {
                    Some("the heaps form equal pairs".into())
                }
                _ => None,
            },
        };
        facts.map(|facts| brief(&facts))
    }

    /// The value of each term of a formula that a reader would have to work out.
    fn terms(&self, formula: &Cond, part: &State) -> Option<String> {
        let names = self.rules.names(part);
        let notation = Notation::new(&self.game.tree, self.normal);
        let mut said = Vec::new();
        for term in formula.exprs() {
            let term = match term {
                Expr::Binary(Op::Mod, whole, modulus) if **modulus == Expr::int(2) => whole,
                _ => term,
            };
            let subject = match term {
                Expr::Int(_) | Expr::Name(_) => continue,
                Expr::Fold(..) => amount(term, self.game.heap()),
                _ if is_table(term) => continue,
                _ if self.game.has_list() => format!("`{term}`"),
                _ => notation.math(term),
            };
            let fact = format!("{subject} is {}", names.number(term).ok()?);
            if !said.contains(&fact) {
                said.push(fact);
            }
        }
        (1..=MAX_TERMS)
            .contains(&said.len())
            .then(|| list(said, "and"))
    }
}
