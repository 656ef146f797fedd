//! Finds a formula that fits one game of a family, and as many others as can be.
//!
//! The game's parameters are moved far out, in as many directions as keep its kind, and a formula is [fitted](super::fit) to
//! the games there. It must fit the game itself too. With no direction left, the game is an exception of its own.
//!
//! The directions come from *bases*. The first is the axes, and the others span ever narrower cones: with two parameters,
//! (1, 1) and (0, 1) span the games with a ≤ b.

use super::fit::{ColumnFormula, Neighbourhood};
use super::members::{Member, MemberTables, Parameters};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::models::law::{Piece, REMAINDER};
use lastmove_check::{Expr, Int, Linear, Subject};
use lastmove_rules::compile::Slots;
use lastmove_rules::heaps::HeapGame;

/// For one, two and three parameters, the largest step between games of one kind. More parameters have more directions to
/// try with each step, so they get fewer steps.
const MAX_STEPS: [i64; 3] = [16, 4, 2];
/// For one, two and three parameters, how often two directions are added to give a new basis. Each time multiplies the new
/// bases by the number of ordered pairs of directions.
const DEPTHS: [usize; 3] = [0, 3, 2];
/// How far a seed is moved along one direction: so far that the stretches which grow with the parameters are long.
const DISTANCE_ALONE: i64 = 110;
/// The same along each of several. They share no factor, so that the seed lies on no simple line such as a = 2b.
const DISTANCES: [i64; 3] = [32, 47, 67];
/// A family that has a game so far along an axis, well beyond any seed, is taken to go on for ever.
const ENDLESS: i64 = 12 * DISTANCE_ALONE;
/// The steps that are charged for each piece of a formula, at each heap at which it is tested.
const STEPS_A_PIECE: u64 = 4;

/// Which columns of the tables a formula is for.
pub enum FitColumns {
    /// The outcomes or the nim-values, with their least period.
    Pattern,
    /// The least amounts that win, with the period of the outcomes.
    Amounts(Linear),
}

/// A formula for each side, and where it was read.
#[derive(Clone)]
pub struct Guess {
    pub sides: Vec<ColumnFormula>,
    /// It was read from this game, and from those a step away in so many directions.
    pub seed: Parameters,
    pub step: i64,
    pub directions: usize,
}

/// One direction of a basis.
#[derive(Clone)]
struct Direction {
    /// What it adds to each parameter.
    vector: Parameters,
    /// The form in the parameters that counts how far they lie along it.
    distance: Linear,
}

type Basis = Vec<Direction>;

pub struct Fitter<'g> {
    pub members: MemberTables<'g>,
    /// The axes come first.
    bases: Vec<Basis>,
}

/// The axes of the parameters with these names, and ever narrower cones between them.
fn bases(names: &[&str]) -> Vec<Basis> {
    let mut axes = Basis::new();
    for (index, name) in names.iter().enumerate() {
        let mut vector = vec![0; names.len()];
        vector[index] = 1;
        let distance = Linear::name(name);
        axes.push(Direction { vector, distance });
    }
    let mut bases = vec![axes];
    let mut narrowest = 0..1;
    for _ in 0..DEPTHS[names.len() - 1] {
        let narrower = Vec::from_iter(bases[narrowest].iter().flat_map(narrower_bases));
        narrowest = bases.len()..bases.len() + narrower.len();
        bases.extend(narrower);
    }
    bases
}

/// Each basis that comes from this one by adding one of its directions to another.
fn narrower_bases(basis: &Basis) -> Vec<Basis> {
    let mut bases = Vec::new();
    for (changed_index, changed) in basis.iter().enumerate() {
        for (added_index, added) in basis.iter().enumerate() {
            if changed_index == added_index {
                continue;
            }
            let mut narrower = basis.clone();
            narrower[changed_index].vector = moved(&changed.vector, 1, &added.vector);
            narrower[added_index].distance = added.distance.clone().plus(-1, &changed.distance);
            bases.push(narrower);
        }
    }
    bases
}

/// `parameters + times * vector`.
fn moved(parameters: &[i64], times: i64, vector: &[i64]) -> Parameters {
    parameters
        .iter()
        .zip(vector)
        .map(|(value, change)| value + times * change)
        .collect()
}

/// Each set of directions that belong to one basis, once.
fn direction_sets(bases: &[Basis]) -> Vec<Vec<&Direction>> {
    let mut sets: Vec<Vec<&Direction>> = Vec::new();
    for basis in bases {
        for subset in 0..1u32 << basis.len() {
            let indices = (0..basis.len()).filter(|index| subset >> index & 1 == 1);
            let set = Vec::from_iter(indices.map(|index| &basis[index]));
            let has_same_vectors = |known: &Vec<&Direction>| {
                let known_vectors = known.iter().map(|direction| &direction.vector);
                known_vectors.eq(set.iter().map(|direction| &direction.vector))
            };
            if !sets.iter().any(has_same_vectors) {
                sets.push(set);
            }
        }
    }
    sets
}

impl<'g> Fitter<'g> {
    pub fn new(game: &'g HeapGame, of: Subject) -> Fitter<'g> {
        Fitter {
            members: MemberTables::new(game, of),
            bases: bases(&game.normal.names()[1..]),
        }
    }

    pub fn heap_name(&self) -> &'g str {
        self.members.game.heap()
    }

    pub fn parameter_names(&self) -> Vec<&'g str> {
        self.members.game.normal.names().split_off(1)
    }

    fn side_count(&self) -> usize {
        self.members.game.normal.sides().len()
    }

    /// The value of the form at these parameters, or `i64::MAX` if that does not fit.
    pub fn evaluate(&self, form: &Linear, parameters: &[i64]) -> i64 {
        let terms = self
            .parameter_names()
            .into_iter()
            .zip(parameters)
            .map(|(name, &value)| form.coefficient(name) * value);
        i64::try_from(terms.sum::<Int>() + &form.constant).unwrap_or(i64::MAX)
    }

    /// The least period of both sides' patterns, if the table shows one.
    pub fn least_period(&self, member: &Member) -> Option<u64> {
        let mut period = 1;
        for &cycle in &member.cycles[..self.side_count()] {
            period = num_integer::lcm(period, cycle?.period);
        }
        Some(period)
    }

    /// Whether the family seems to go on for ever from this game, in some parameter alone.
    pub fn is_endless_from(&self, parameters: &[i64]) -> bool {
        self.bases[0]
            .iter()
            .any(|axis| self.members.has(&moved(parameters, ENDLESS, &axis.vector)))
    }

    /// One side's formula, in the form in which the checker gets it.
    pub fn pieces(&self, columns: &FitColumns, formula: &ColumnFormula) -> Vec<Piece> {
        match (columns, self.members.of) {
            (FitColumns::Amounts(_), _) => formula.pieces(Some(&Expr::int(0))),
            (FitColumns::Pattern, Subject::Values) => formula.pieces(None),
            (FitColumns::Pattern, Subject::Outcomes) => {
                let lost = Piece {
                    when: Some(formula.zeros(self.heap_name())),
                    is: Expr::int(0),
                };
                let won = Piece {
                    when: None,
                    is: Expr::int(1),
                };
                vec![lost, won]
            }
        }
    }

    /// The index of the first of these columns in a [`Member`].
    fn first_column(&self, columns: &FitColumns) -> usize {
        match columns {
            FitColumns::Pattern => 0,
            FitColumns::Amounts(_) => self.side_count(),
        }
    }

    /// Whether the guess gives these columns of the table of the game with these parameters.
    pub fn fits(
        &mut self,
        columns: &FitColumns,
        guess: &Guess,
        parameters: &[i64],
        pace: &Pace,
    ) -> Result<bool> {
        let member = self.members.get(parameters, pace)?;
        let period = self.evaluate(&guess.sides[0].period, parameters);
        if period <= 0 {
            return Ok(false);
        }
        let names = self.members.game.normal.names().into_iter();
        let slots = Slots(names.chain([REMAINDER]).map(String::from).collect());
        // The heap, the parameters, and the heap's remainder.
        let mut state = [&[0], parameters, &[0]].concat();

        let tables = &member.columns[self.first_column(columns)..];
        for (formula, table) in guess.sides.iter().zip(tables) {
            let mut pieces = Vec::new();
            for Piece { when, is } in self.pieces(columns, formula) {
                pieces.push((when.map(|when| slots.test::<i64>(&when)), slots.term(&is)));
            }
            for (heap, &entry) in (0..).zip(table) {
                // Where no amount wins, any will do.
                if entry == 0 && matches!(columns, FitColumns::Amounts(_)) {
                    continue;
                }
                pace.tick(STEPS_A_PIECE * pieces.len() as u64)?;
                state[0] = heap;
                state[parameters.len() + 1] = heap % period;
                let applying = pieces.iter().find(|(when, _)| {
                    when.as_ref()
                        .is_none_or(|when| when.holds(&state) == Ok(true))
                });
                let is_right =
                    applying.is_some_and(|(_, term)| term.value(&state) == Ok(entry.into()));
                if !is_right && self.members.is_position(&state) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// The seed that lies many steps from these parameters in each direction, and its neighbours. `None` if one of them is no
    /// game of the family, or shows no period.
    fn neighbourhood(
        &mut self,
        parameters: &[i64],
        directions: &[&Direction],
        step: i64,
        pace: &Pace,
    ) -> Result<Option<Neighbourhood>> {
        let lengths: &[i64] = if directions.len() == 1 {
            &[DISTANCE_ALONE]
        } else {
            &DISTANCES
        };
        let mut seed = parameters.to_vec();
        for (direction, length) in directions.iter().zip(lengths) {
            seed = moved(&seed, (length / step + 1) * step, &direction.vector);
        }
        let neighbours = directions
            .iter()
            .map(|direction| moved(&seed, step, &direction.vector));

        let mut games = Vec::new();
        for game in [seed.clone()].into_iter().chain(neighbours) {
            if !self.members.has(&game) {
                return Ok(None);
            }
            let member = self.members.get(&game, pace)?;
            if self.least_period(&member).is_none() {
                return Ok(None);
            }
            games.push((game, member));
        }
        let mut distances = Vec::new();
        for Direction { distance, .. } in directions {
            let at_seed = self.evaluate(distance, &seed);
            distances.push(distance.clone().plus(-at_seed, &Linear::number(1)));
        }
        Ok(Some(Neighbourhood {
            games,
            distances,
            step,
        }))
    }

    /// A formula for each side that gives these columns in all the games of the neighbourhood.
    fn fit(&self, columns: &FitColumns, neighbourhood: &Neighbourhood) -> Option<Guess> {
        let mut periods = Vec::new();
        for (parameters, member) in &neighbourhood.games {
            periods.push(match columns {
                FitColumns::Pattern => self.least_period(member)?,
                FitColumns::Amounts(period) => u64::try_from(self.evaluate(period, parameters))
                    .ok()
                    .filter(|&period| period > 0)?,
            });
        }
        let first = self.first_column(columns);
        let holds_numbers =
            matches!(columns, FitColumns::Amounts(_)) || self.members.of == Subject::Values;
        let mut sides = Vec::new();
        for column in first..first + self.side_count() {
            sides.push(neighbourhood.fit(column, self.heap_name(), &periods, holds_numbers)?);
        }
        let (seed, _) = &neighbourhood.games[0];
        Some(Guess {
            sides,
            seed: seed.clone(),
            step: neighbourhood.step,
            directions: neighbourhood.distances.len(),
        })
    }

    /// The most general guess that fits the game with these parameters, with at least so many directions.
    pub fn guess(
        &mut self,
        columns: &FitColumns,
        parameters: &[i64],
        min_directions: usize,
        pace: &Pace,
    ) -> Result<Option<Guess>> {
        let spans_the_game = |basis: &&Basis| {
            basis
                .iter()
                .all(|direction| self.evaluate(&direction.distance, parameters) >= 0)
        };
        let bases = Vec::from_iter(self.bases.iter().filter(spans_the_game).cloned());
        let sets = direction_sets(&bases);
        for count in (min_directions..=parameters.len()).rev() {
            for step in 1..=MAX_STEPS[parameters.len() - 1] {
                for directions in sets.iter().filter(|set| set.len() == count) {
                    if let Some(around) = self.neighbourhood(parameters, directions, step, pace)?
                        && let Some(guess) = self.fit(columns, &around)
                        && self.fits(columns, &guess, parameters, pace)?
                    {
                        return Ok(Some(guess));
                    }
                }
            }
        }
        Ok(None)
    }
}
