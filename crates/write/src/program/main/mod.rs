//! The main function: it follows the layout, and answers each case.

mod output;
mod winning;

use super::advice::Advice;
use super::body::{Body, Prelude, Ranges, identifier, named};
use super::callee::{Callee, Gives};
use super::folds::{ArrayPart, LONGEST, ListScope};
use super::plan::Summing;
use super::search::Moves;
use super::tree::{
    Access, Expression, Head, Operator, Parameter, Statement, Type, call, choice, variable,
};
use lastmove_base::error::Result;
use lastmove_check::Relation::{Eq, Ge, Gt, Lt, Ne};
use lastmove_check::{Clause, Cond, Cycle, Expr, Int, Move, Side};
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::span::Span;
use lastmove_solve::contest::layout::{Node, Repeated, Role, Times};
use lastmove_solve::contest::setting::Setting;
use lastmove_solve::contest::template::Segment;

/// When a heap is reduced by a period.
#[derive(Clone, Copy)]
pub enum Reduction {
    /// It may then have any length.
    WhileRead,
    BeforeLookUp(Cycle),
}

pub struct Main<'a> {
    pub game: &'a AnyGame,
    pub setting: &'a Setting,
    pub summing: Summing,
    /// The function that knows one part. A search has none.
    pub callee: Option<&'a Callee>,
    /// The function that lists moves, where there is one.
    pub moves: Option<&'a Moves>,
    /// The type of the table that those functions fill.
    pub table: Option<Type>,
    /// How a move is found in a game on heaps that is not searched whole.
    pub advice: Option<&'a Advice>,
    /// The function of an [`Advice::Formula`].
    pub least_amount: Option<&'a Callee>,
    /// That some parameter is 0, where the limits allow that and a theorem does not.
    pub has_zero: Option<Cond>,
    /// What is taken for each field of the layout, and what the coordinates and parameters of a case then are.
    pub fields: &'a [Span],
    pub inputs: &'a Ranges,
    pub reduction: Option<Reduction>,
}

impl Main<'_> {
    pub fn body<'p>(&self, prelude: &'p Prelude) -> Result<Body<'p>> {
        let mut body = Body::new(prelude);
        body.ranges.clone_from(self.inputs);
        if let Some(kind) = self.table {
            body.empty(kind, "table");
        }
        for set in &prelude.sets {
            body.empty(Type::List, &identifier(set));
        }
        if self.setting.prints(&Segment::Case) {
            body.variable(Type::Number, "number", 0);
        }
        self.round(&mut body, &self.setting.layout.whole)?;
        Ok(body)
    }

    fn callee(&self) -> &Callee {
        self.callee
            .expect("only a search has no function for one part")
    }

    /// The name of a field that is no coordinate and no parameter. It keeps its own unless something else has that too.
    fn counter(&self, field: usize) -> String {
        let fields = &self.setting.layout.fields;
        let name = &fields[field].name;
        let is_unique = fields.iter().filter(|other| other.name == *name).count() == 1
            && !name.starts_with('_');
        let binds_it = |(_, rule): &(_, Move)| {
            rule.clauses
                .iter()
                .any(|clause| matches!(clause, Clause::For(bound, _) if bound == name))
        };
        let is_bound = self
            .game
            .as_heaps()
            .is_some_and(|game| game.normal.moves.iter().any(binds_it));
        if fields[field].role == Role::Other && (!is_unique || is_bound) {
            format!("#count{field}")
        } else {
            name.clone()
        }
    }

    /// Whether the heaps of a sum, or the entries of a list, are kept in `heaps`. Otherwise each is added up as it is read.
    fn keeps_heaps(&self) -> bool {
        let layout = &self.setting.layout;
        layout.is_sum()
            && (self.setting.wants_move() || !self.adds_values() || layout.has_late_parameter())
    }

    /// Whether the values of the heaps of a sum are added up in `total`.
    fn adds_values(&self) -> bool {
        self.setting.layout.is_sum() && !matches!(self.summing, Summing::One | Summing::Search)
    }

    fn round(&self, body: &mut Body, rounds: &Repeated) -> Result<()> {
        if rounds.is_case && self.keeps_heaps() {
            body.empty(Type::List, "heaps");
        } else if rounds.is_case && self.adds_values() {
            self.start_sum(body);
        }
        for item in &rounds.items {
            match item {
                Node::Read(field) => self.read(body, *field),
                Node::Clear(parameter) => {
                    body.push(Statement::Clear(identifier(
                        self.game.open_names()[*parameter],
                    )));
                    self.forget(body);
                }
                Node::Break => {}
                Node::Rounds(inner) => {
                    self.open_rounds(body, inner);
                    self.round(body, inner)?;
                    body.close();
                }
            }
        }
        if rounds.is_case {
            self.answer(body)
        } else {
            Ok(())
        }
    }

    fn open_rounds(&self, body: &mut Body, rounds: &Repeated) {
        let name = format!("round{}", body.depth() + 1);
        body.open(match rounds.times {
            Times::Fixed(count) => Head::Count {
                name,
                from: 0.into(),
                end: Some(Int::from(count).into()),
            },
            Times::Counted(field) => Head::Count {
                name,
                from: 0.into(),
                end: Some(named(&self.counter(field))),
            },
            Times::ToEnd => Head::While(Expression::Input("has_more", Vec::new())),
            Times::UntilZero => Head::While(Expression::Input(
                "has_round",
                vec![rounds.closing_zeros.into()],
            )),
        });
    }

    /// What was computed for other parameters is of no more use.
    fn forget(&self, body: &mut Body) {
        if self.table.is_some() {
            body.push(Statement::Clear("table".into()));
        }
    }

    fn read(&self, body: &mut Body, field: usize) {
        let layout = &self.setting.layout;
        let range = &self.fields[field];
        match layout.fields[field].role {
            Role::Coordinate(at) => drop(self.read_coordinate(body, field, at)),
            Role::Other => {
                drop(body.declare(&self.counter(field), body.read(range), range.clone()))
            }
            Role::Parameter(at) if layout.is_set[at] => {
                body.append(&identifier(self.game.open_names()[at]), body.read(range))
            }
            Role::Parameter(at) => {
                body.declare(self.game.open_names()[at], body.read(range), range.clone());
                self.forget(body);
            }
            Role::Heaps => self.read_heap(body, field),
        }
    }

    fn read_coordinate(&self, body: &mut Body, field: usize, at: usize) -> Expression {
        let name = &self.game.setup.coordinates[at].name;
        let range = self.fields[field].clone();
        if !matches!(self.reduction, Some(Reduction::WhileRead)) {
            return body.declare(name, body.read(&range), range);
        }
        let heap = body.declare(name, Expression::Input("read_heap", Vec::new()), range);
        if let Some(least) = self.setting.promises[field]
            .low
            .clone()
            .filter(|low| !low.is_zero())
        {
            body.refuse_if(heap.clone().is(Lt, least));
        }
        heap
    }

    /// One heap of a sum, or one entry of a list.
    fn read_heap(&self, body: &mut Body, field: usize) {
        let layout = &self.setting.layout;
        let depth = body.depth();
        // Several may stand side by side.
        if layout
            .fields
            .iter()
            .filter(|field| field.role == Role::Heaps)
            .count()
            > 1
        {
            body.open(Head::Scope);
        }
        for &at in &layout.of_heap {
            let number = self.read_coordinate(body, field, at);
            if self.keeps_heaps() {
                body.append("heaps", number);
            }
        }
        if !self.keeps_heaps() {
            self.check_parameters(body);
            self.add_heap(body);
        }
        body.close_to(depth);
    }

    /// Declares the start values of the part that has been read. `list` holds the entries, in a game on a list.
    fn complete(&self, body: &mut Body, list: Option<&ListScope>) {
        for (at, coordinate) in self.game.setup.coordinates.iter().enumerate() {
            let Some(start) = coordinate
                .start
                .as_ref()
                .filter(|_| !self.setting.layout.reads(at))
            else {
                continue;
            };
            let start = list.map_or(start.clone(), |scope| scope.hoist(body, start));
            let start = body.bounded_term(&start);
            let value = body.declare(&coordinate.name, start.value, start.range.at_least(0));
            if !start.range.is_at_least(0) {
                body.refuse_if(value.is(Lt, 0));
            }
        }
    }

    /// Completes the part that has been read, and gives its coordinates. The program stops unless it is a position. A list
    /// then stands in `entries`.
    fn checked_state(&self, body: &mut Body) -> Vec<Expr> {
        let setup = &self.game.setup;
        let list = self.game.tree.list.as_ref().map(|kind| {
            let read = ArrayPart::whole(
                "heaps",
                self.inputs[self.game.heap()].clone(),
                LONGEST.into(),
            );
            body.refuse_if(read.to.clone().is(Gt, LONGEST as usize));
            ListScope::new(self.game.heap(), body.settle(kind, &read, "entries"), false)
        });
        self.complete(body, list.as_ref());
        match (&setup.domain, list) {
            (Some(domain), Some(scope)) => scope.require(body, domain),
            (Some(domain), None) => body.require(domain),
            (None, _) => {}
        }
        setup.here()
    }

    /// The state under which a heap is looked up.
    fn looked_up(&self, body: &Body, state: &[Expr]) -> Vec<Expr> {
        match self.reduction {
            Some(Reduction::BeforeLookUp(cycle)) => vec![body.reduced(state[0].clone(), cycle)],
            _ => state.into(),
        }
    }

    fn value(&self, body: &mut Body, state: &[Expr]) -> Expression {
        self.callee()
            .call(body, &self.looked_up(body, state), Side::Left)
    }

    fn check_parameters(&self, body: &mut Body) {
        if let Some(admits) = &self.game.setup.admits {
            body.require(admits);
        }
    }

    fn start_sum(&self, body: &mut Body) {
        body.variable(Type::Number, "total", 0);
        if self.summing == Summing::Ferguson {
            body.variable(Type::Number, "large", 0);
        }
    }

    fn add_heap(&self, body: &mut Body) {
        let state = self.checked_state(body);
        let value = self.value(body, &state);
        match self.summing {
            Summing::Quotient => body.assign("total", call("product", [variable("total"), value])),
            Summing::Ferguson => {
                let value = body.constant("nim_value", value);
                body.update("total", Operator::Xor, &value);
                body.when(
                    value.is(Gt, 1),
                    Statement::Assign(variable("large"), Some(Operator::Add), 1.into()),
                );
            }
            _ => body.update("total", Operator::Xor, value),
        }
    }

    /// Opens a loop over the heaps that were kept, in which `place` is the index of each.
    fn open_heaps(&self, body: &mut Body) {
        let of_heap = &self.setting.layout.of_heap;
        let width = of_heap.len();
        let length = variable("heaps").length();
        let place = body.open_count("place", 0, if width == 1 { length } else { length / width });
        for (offset, &at) in of_heap.iter().enumerate() {
            let name = &self.game.setup.coordinates[at].name;
            let index = if width == 1 {
                place.clone()
            } else {
                place.clone() * width + offset
            };
            body.declare(name, variable("heaps").at(index), self.inputs[name].clone());
        }
    }

    /// Whether a position is a sum whose parts are coordinates.
    fn has_several_parts(&self) -> bool {
        self.setting.layout.is_sum() && !self.game.has_list()
    }

    /// Declares `part`, with the numbers of the part that has been completed and then its entries.
    fn declare_part(&self, body: &mut Body) -> Expression {
        let numbers = self
            .game
            .numbers()
            .map(|at| named(&self.game.setup.coordinates[at].name))
            .collect();
        let part = body.variable(Type::List, "part", Expression::List(numbers));
        if self.game.has_list() {
            body.open(Head::Each {
                name: "each".into(),
                list: variable("entries"),
            });
            body.append("part", "each");
            body.close();
        }
        part
    }

    /// A call of one of the search's functions, for the position in `parts`.
    fn search(&self, function: &str) -> Expression {
        let table = Parameter::new("table", Type::Map, Access::Change).passed();
        self.moves.expect("a search has its moves").call(
            function,
            [table, variable("parts").lent()],
            self.game.first,
        )
    }

    /// Whether the player to move wins or draws. Where there is a payoff, it then stands in `result`.
    fn wins(&self, body: &mut Body) -> Expression {
        let is_sum = self.setting.layout.is_sum();
        let payoff = match self.summing {
            Summing::Xor => return variable("total").is(Ne, 0),
            Summing::Ferguson => {
                body.push(Statement::Comment(
                    "Misere play differs only when every nim-value is 0 or 1 (Ferguson).",
                ));
                return variable("total").is(Ne, choice(variable("large").is(Eq, 0), 1, 0));
            }
            Summing::Quotient if is_sum => return !call("is_losing", [variable("total")]),
            Summing::Quotient => {
                let state = self.checked_state(body);
                return !call("is_losing", [self.value(body, &state)]);
            }
            Summing::One => {
                let state = self.checked_state(body);
                if self.callee().gives != Gives::Payoff {
                    return self.callee().wins(
                        body,
                        &self.looked_up(body, &state),
                        self.game.first,
                    );
                }
                self.value(body, &state)
            }
            Summing::Search => {
                let depth = body.depth();
                body.empty(Type::Stack, "parts");
                if self.has_several_parts() {
                    self.open_heaps(body);
                }
                self.checked_state(body);
                let part = self.declare_part(body);
                body.append("parts", part);
                body.close_to(depth);
                self.search("payoff")
            }
        };
        body.variable(Type::List, "result", payoff).at(0).is(Ge, 0)
    }

    fn answer(&self, body: &mut Body) -> Result<()> {
        if !self.setting.layout.is_sum() || self.keeps_heaps() {
            self.check_parameters(body);
        }
        if self.keeps_heaps() && self.adds_values() {
            self.start_sum(body);
            self.open_heaps(body);
            self.add_heap(body);
            body.close();
        }
        let mut wins = self.wins(body);
        if self.setting.prints(&Segment::Case) {
            body.update("number", Operator::Add, 1);
        }
        if self.setting.wants_move() || self.setting.lines[0] != self.setting.lines[1] {
            wins = body.variable(Type::Truth, "wins", wins);
        }
        if self.setting.wants_move() {
            self.find_move(body)?;
        }
        self.print_case(body, wins);
        Ok(())
    }
}
