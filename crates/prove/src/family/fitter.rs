//! Finds a formula that fits one game of a family, and as many others as can be.
//!
//! The game is moved far out, in as many directions as keep its kind. What is fitted there must fit the game itself. With no
//! direction left, the game is an exception of its own.

use super::fit::{Fitted, Neighbourhood};
use super::members::{Library, Member, Parameters};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::models::law::{Piece, REMAINDER};
use lastmove_check::{Expr, Int, Linear, Subject};
use lastmove_rules::compile::Slots;
use lastmove_rules::heaps::HeapGame;

/// For one, two and three parameters: the steps that are tried, and how often two directions are added to give a new one.
const STEPS: [&[i64]; 3] = [
    &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16],
    &[1, 2, 3, 4],
    &[1, 2],
];
const DEPTHS: [usize; 3] = [0, 3, 2];
/// How far a seed is moved along one direction, and along each of several.
const FAR: i64 = 110;
const EACH: [i64; 3] = [32, 47, 67];

/// Which columns of the tables a formula is for.
pub enum FitColumns {
    /// The outcomes or the nim-values, with their least period.
    Pattern,
    /// The least amounts that win, with the period of the outcomes.
    Amounts(Linear),
}

/// A formula for each side.
#[derive(Clone)]
pub struct Guess {
    pub sides: Vec<Fitted>,
    /// It was read from this game, and from those a step away in so many directions.
    pub seed: Parameters,
    pub step: i64,
    pub directions: usize,
}

/// Directions, each with the form in the parameters that counts the steps along it.
type Basis = Vec<(Parameters, Linear)>;

pub struct Fitter<'g> {
    pub members: Library<'g>,
    bases: Vec<Basis>,
}

/// The axes, and ever narrower cones between them.
fn bases(names: &[&str]) -> Vec<Basis> {
    let count = names.len();
    let axis = |(at, name): (usize, &&str)| {
        (
            (0..count).map(|own| i64::from(own == at)).collect(),
            Linear::name(name),
        )
    };
    let (mut all, mut from): (Vec<Basis>, _) =
        (vec![names.iter().enumerate().map(axis).collect()], 0);
    let pairs = Vec::from_iter(
        (0..count)
            .flat_map(|i| (0..count).map(move |j| (i, j)))
            .filter(|(i, j)| i != j),
    );
    for _ in 0..DEPTHS[count - 1] {
        for basis in std::mem::replace(&mut from, all.len())..all.len() {
            for &(i, j) in &pairs {
                let mut new = all[basis].clone();
                new[i].0 = moved(&new[i].0, 1, &new[j].0);
                new[j].1 = new[j].1.clone().plus(-1, &new[i].1);
                all.push(new);
            }
        }
    }
    all
}

fn moved(choice: &[i64], steps: i64, direction: &[i64]) -> Parameters {
    choice
        .iter()
        .zip(direction)
        .map(|(value, step)| value + steps * step)
        .collect()
}

impl<'g> Fitter<'g> {
    pub fn new(game: &'g HeapGame, of: Subject) -> Fitter<'g> {
        Fitter {
            members: Library::new(game, of),
            bases: bases(&game.normal.names()[1..]),
        }
    }

    pub fn heap(&self) -> &'g str {
        self.members.game.heap()
    }

    pub fn parameters(&self) -> Vec<&'g str> {
        self.members.game.normal.names().split_off(1)
    }

    fn sides(&self) -> usize {
        self.members.game.normal.sides().len()
    }

    pub fn at(&self, form: &Linear, choice: &[i64]) -> i64 {
        let terms = self
            .parameters()
            .into_iter()
            .zip(choice)
            .map(|(name, &value)| form.coefficient(name) * value);
        i64::try_from(terms.sum::<Int>() + &form.constant).unwrap_or(i64::MAX)
    }

    /// The least period of both sides' patterns.
    pub fn least_period(&self, member: &Member) -> Option<u64> {
        member.cycles[..self.sides()]
            .iter()
            .try_fold(1, |all, cycle| {
                Some(num_integer::lcm(all, (*cycle)?.period))
            })
    }

    /// Whether the family goes on for ever from this game, in some parameter alone.
    pub fn has_room(&self, choice: &[i64]) -> bool {
        self.bases[0]
            .iter()
            .any(|(axis, _)| self.members.has(&moved(choice, 12 * FAR, axis)))
    }

    /// One side's formula, in the form in which the checker gets it.
    pub fn pieces(&self, aim: &FitColumns, side: &Fitted) -> Vec<Piece> {
        match (aim, self.members.of) {
            (FitColumns::Amounts(_), _) => side.pieces(Some(&Expr::int(0))),
            (FitColumns::Pattern, Subject::Values) => side.pieces(None),
            (FitColumns::Pattern, Subject::Outcomes) => {
                vec![
                    Piece {
                        when: Some(side.zeros(self.heap())),
                        is: Expr::int(0),
                    },
                    Piece {
                        when: None,
                        is: Expr::int(1),
                    },
                ]
            }
        }
    }

    fn first_column(&self, aim: &FitColumns) -> usize {
        if let FitColumns::Amounts(_) = aim {
            self.sides()
        } else {
            0
        }
    }

    pub fn fits(
        &mut self,
        aim: &FitColumns,
        guess: &Guess,
        choice: &[i64],
        pace: &Pace,
    ) -> Result<bool> {
        let (member, period) = (
            self.members.get(choice, pace)?,
            self.at(&guess.sides[0].period, choice),
        );
        let slots = Slots(
            self.members
                .game
                .normal
                .names()
                .into_iter()
                .chain([REMAINDER])
                .map(String::from)
                .collect(),
        );
        let compiled = |Piece { when, is }: &Piece| {
            (
                when.as_ref().map(|when| slots.test::<i64>(when)),
                slots.term(is),
            )
        };
        let mut state = [&[0], choice, &[0]].concat();
        for (side, column) in guess
            .sides
            .iter()
            .zip(&member.columns[self.first_column(aim)..])
            .filter(|_| period > 0)
        {
            let pieces = Vec::from_iter(self.pieces(aim, side).iter().map(compiled));
            // Where no amount wins, any will do.
            for (heap, &entry) in (0..)
                .zip(column)
                .filter(|(_, entry)| **entry > 0 || matches!(aim, FitColumns::Pattern))
            {
                pace.tick(4 * pieces.len() as u64)?;
                (state[0], state[choice.len() + 1]) = (heap, heap % period);
                let piece = pieces
                    .iter()
                    .find(|(when, _)| when.iter().all(|when| when.holds(&state) == Ok(true)));
                if piece.is_none_or(|(_, is)| is.value(&state) != Ok(entry.into()))
                    && self.members.is_position(&state)
                {
                    return Ok(false);
                }
            }
        }
        Ok(period > 0)
    }

    fn frame(
        &mut self,
        choice: &[i64],
        face: &[&(Parameters, Linear)],
        step: i64,
        pace: &Pace,
    ) -> Result<Option<Neighbourhood>> {
        let lengths = if face.len() == 1 { &[FAR][..] } else { &EACH };
        let far = |seed: Parameters, ((way, _), far): (&&(Parameters, _), &i64)| {
            moved(&seed, (far / step + 1) * step, way)
        };
        let (seed, mut games) = (
            face.iter().zip(lengths).fold(choice.to_vec(), far),
            Vec::new(),
        );
        for own in [seed.clone()]
            .into_iter()
            .chain(face.iter().map(|(way, _)| moved(&seed, step, way)))
        {
            if !self.members.has(&own) {
                return Ok(None);
            }
            let member = self.members.get(&own, pace)?;
            if self.least_period(&member).is_none() {
                return Ok(None);
            }
            games.push((own, member));
        }
        let distance =
            |(_, form): &&(_, Linear)| form.clone().plus(-self.at(form, &seed), &Linear::number(1));
        Ok(Some(Neighbourhood {
            games,
            distances: face.iter().map(distance).collect(),
            step,
        }))
    }

    fn fit(&self, aim: &FitColumns, frame: &Neighbourhood) -> Option<Guess> {
        let periods = frame.games.iter().map(|(choice, member)| match aim {
            FitColumns::Pattern => self.least_period(member),
            FitColumns::Amounts(period) => u64::try_from(self.at(period, choice))
                .ok()
                .filter(|&period| period > 0),
        });
        let (periods, first) = (
            periods.collect::<Option<Vec<u64>>>()?,
            self.first_column(aim),
        );
        let counts = first > 0 || self.members.of == Subject::Values;
        let sides = (first..first + self.sides())
            .map(|column| frame.fit(column, self.heap(), &periods, counts));
        let (seed, directions) = (frame.games[0].0.clone(), frame.distances.len());
        Some(Guess {
            sides: sides.collect::<Option<_>>()?,
            seed,
            step: frame.step,
            directions,
        })
    }

    /// The most general guess that fits the game, with at least so many directions.
    pub fn guess(
        &mut self,
        aim: &FitColumns,
        choice: &[i64],
        least: usize,
        pace: &Pace,
    ) -> Result<Option<Guess>> {
        let holds = |basis: &&Basis| basis.iter().all(|(_, form)| self.at(form, choice) >= 0);
        let bases = Vec::from_iter(self.bases.iter().filter(holds).cloned());
        let mut faces: Vec<Vec<&(Parameters, Linear)>> = Vec::new();
        for (basis, mask) in bases
            .iter()
            .flat_map(|basis| (0..1u32 << choice.len()).map(move |mask| (basis, mask)))
        {
            let face = Vec::from_iter(
                (0..choice.len())
                    .filter(|at| mask >> at & 1 == 1)
                    .map(|at| &basis[at]),
            );
            let is_known = |known: &Vec<&(Parameters, _)>| {
                known
                    .iter()
                    .map(|own| &own.0)
                    .eq(face.iter().map(|own| &own.0))
            };
            faces.extend((!faces.iter().any(is_known)).then_some(face));
        }
        for directions in (least..=choice.len()).rev() {
            for &step in STEPS[choice.len() - 1] {
                for face in faces.iter().filter(|face| face.len() == directions) {
                    if let Some(guess) = self
                        .frame(choice, face, step, pace)?
                        .and_then(|frame| self.fit(aim, &frame))
                        && self.fits(aim, &guess, choice, pace)?
                    {
                        return Ok(Some(guess));
                    }
                }
            }
        }
        Ok(None)
    }
}
