//! Any position of a game on a list, what is assumed of it, and the moves from it.

use super::summaries::{Bindings, Strand, Strands, Summaries};
use crate::arithmetic::{Affine, Prop};
use crate::game::Relation::Ge;
use crate::game::{Clause, Cond, ListRules};
use crate::game::{ListClause, ListKind, ListMove};
use crate::limits::{Meter, Rejection, uncovered, unproved};

type Result<T> = std::result::Result<T, Rejection>;

/// What all the obligations of one proof share.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub game: &'a ListRules,
    pub kind: &'a ListKind,
    pub rules: &'a [ListMove],
    pub within: Option<&'a Cond>,
    pub facts: &'a [Cond],
    pub meter: &'a Meter<'a>,
}

pub struct Scene<'a> {
    pub stage: Stage<'a>,
    pub summaries: Summaries<'a>,
    pub premises: Vec<Prop>,
}

impl<'a> Stage<'a> {
    pub fn new(
        game: &'a ListRules,
        within: Option<&'a Cond>,
        facts: &'a [Cond],
        meter: &'a Meter,
    ) -> Result<Stage<'a>> {
        let kind = game
            .list
            .as_ref()
            .filter(|_| !game.is_scored() && game.open.is_empty())
            .ok_or_else(uncovered)?;
        Ok(Stage {
            game,
            kind,
            rules: &game.moves,
            within,
            facts,
            meter,
        })
    }

    pub fn list_name(&self) -> &'a str {
        &self.game.coordinates[0].name
    }

    pub fn scene(self) -> Scene<'a> {
        Scene {
            stage: self,
            summaries: Summaries::new(self.kind, self.meter),
            premises: Vec::new(),
        }
    }
}

impl Scene<'_> {
    pub fn assume(&mut self, names: &Bindings, cond: &Cond) -> Result<()> {
        self.summaries
            .cond(names, cond)
            .map(|prop| self.premises.push(prop))
    }

    /// A missing condition is true.
    pub fn meets(&mut self, names: &Bindings, cond: Option<&Cond>) -> Result<Prop> {
        cond.map_or(Ok(Prop::truth(true)), |cond| {
            self.summaries.cond(names, cond)
        })
    }

    pub fn show(&self, goal: Prop, otherwise: impl Into<String>) -> Result<()> {
        let follows = self
            .summaries
            .unknowns
            .follows(&self.premises, goal, self.stage.meter)?;
        if follows {
            Ok(())
        } else {
            Err(unproved(otherwise))
        }
    }

    /// For a fact about this list.
    pub fn alone(&self, list: Strands) -> Bindings {
        Bindings::default().with_list(self.stage.list_name(), list)
    }

    /// Any list, with the facts assumed of it.
    pub fn stretch(&mut self) -> Result<Strands> {
        let stretch = self.summaries.any_stretch();
        let names = self.alone(stretch.clone());
        self.stage
            .facts
            .iter()
            .try_for_each(|fact| self.assume(&names, fact))
            .map(|()| stretch)
    }

    /// Gives the name any entry or any list, and returns that.
    pub fn bind_any(
        &mut self,
        names: &mut Bindings,
        name: &str,
        is_stretch: bool,
    ) -> Result<Strands> {
        if is_stretch {
            return self
                .stretch()
                .inspect(|stretch| names.lists.push((name.into(), stretch.clone())));
        }
        let entry = self.summaries.any_entry();
        names.numbers.push((name.into(), entry.clone()));
        Ok(vec![Strand::entry(entry)])
    }

    fn coordinates(&self, list: Strands, numbers: Vec<Affine>) -> Bindings {
        let names = self
            .stage
            .game
            .names()
            .into_iter()
            .skip(1)
            .map(String::from);
        Bindings {
            numbers: names.zip(numbers).collect(),
            ..self.alone(list)
        }
    }

    pub fn with_any_numbers(&mut self, list: Strands) -> Bindings {
        let others = 1..self.stage.game.coordinates.len();
        let numbers = others
            .map(|_| self.summaries.unknowns.fresh(|own| own.is_number(Ge, 0)))
            .collect();
        self.coordinates(list, numbers)
    }

    /// Any of the theorem's positions that has this list.
    pub fn position(&mut self, list: Strands) -> Result<Bindings> {
        let position = self.with_any_numbers(list);
        self.stage
            .game
            .domain
            .iter()
            .chain(self.stage.within)
            .try_for_each(|cond| self.assume(&position, cond))?;
        Ok(position)
    }

    /// When a rule is legal, and where it leads. `names` has the position and the pattern; `values` are for the `for`s.
    pub fn apply(
        &mut self,
        rule: &ListMove,
        mut names: Bindings,
        values: Vec<Affine>,
    ) -> Result<(Prop, Bindings)> {
        let (mut needs, mut values, xors) = (
            Vec::new(),
            values.into_iter(),
            self.summaries.xor_operands.len(),
        );
        for clause in &rule.clauses {
            needs.push(match clause {
                ListClause::Plain(Clause::If(cond)) => self.summaries.cond(&names, cond)?,
                ListClause::Plain(Clause::For(name, set)) => {
                    let value = values
                        .next()
                        .ok_or_else(|| unproved("a move lacks a value"))?;
                    let is_member = self.summaries.member(&names, &value, set)?;
                    names.numbers.push((name.clone(), value));
                    is_member
                }
                ListClause::Entries(..) | ListClause::Between(..) => {
                    return Err(unproved(format!(
                        "`{clause}` chooses from a list, which no fold follows"
                    )));
                }
            });
        }
        let list = self
            .summaries
            .list(&names, rule.list.as_ref().ok_or_else(uncovered)?)?;
        let (is_allowed, list) = self.summaries.settled(list)?;
        let numbers = rule
            .numbers
            .iter()
            .map(|own| self.summaries.number(&names, own))
            .collect::<Result<Vec<_>>>()?;
        needs.extend(
            numbers
                .iter()
                .map(|own| own.is_number(Ge, 0))
                .chain([is_allowed]),
        );
        let after = self.coordinates(list, numbers);
        needs.push(self.meets(&after, self.stage.game.domain.as_ref())?);
        // The XOR of a negative number is a fault in the rules, which would go unseen here.
        if self.summaries.xor_operands.len() > xors {
            return Err(unproved("the theorem does not cover rules that use `xor`"));
        }
        Ok((Prop::all(needs), after))
    }

    /// The positions before and after any legal use of a rule.
    pub fn any_move(&mut self, rule: &ListMove) -> Result<[Bindings; 2]> {
        let mut names = Bindings::default();
        let list = match &rule.pattern {
            Some(pattern) => {
                let pieces = pattern
                    .iter()
                    .map(|own| self.bind_any(&mut names, &own.name, own.is_stretch));
                pieces.collect::<Result<Vec<_>>>()?.concat()
            }
            None => self.stretch()?,
        };
        let before = self.position(list)?;
        names.numbers.extend(before.numbers.clone());
        names.lists.extend(before.lists.clone());
        let values = rule
            .clauses
            .iter()
            .map(|_| self.summaries.unknowns.fresh(|_| Prop::truth(true)))
            .collect();
        let (is_legal, after) = self.apply(rule, names, values)?;
        self.premises.push(is_legal);
        Ok([before, after])
    }
}
