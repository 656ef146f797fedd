//! The main function of a program: it reads the input as the layout says, and answers each case.
//!
//! Its parts pass results through variables of the program. `heaps` has the numbers of a sum or a list, where they are kept.
//! `total` is the value of the sum so far, and `large` counts its nim-values above 1.

mod output;
mod winning;

use super::advice::Advice;
use super::body::{Body, Prelude, Ranges, identifier, named};
use super::callee::{Callee, Returns};
use super::folds::{ArrayPart, LONGEST, ListScope};
use super::lookups::reduced;
use super::plan::Summing;
use super::search::Moves;
use super::tree::{
    Access, Expression, Head, Operator, Parameter, Statement, Type, call, choice, variable,
};
use lastmove_base::error::Result;
use lastmove_check::Relation::{Eq, Ge, Gt, Lt, Ne};
use lastmove_check::{Clause, Cond, Cycle, Expr, Int, ListKind, Side};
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

/// All that is needed to write the main function.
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

/// Declares `result` with a payoff, and gives the test that its margin is not negative.
fn wins_by_payoff(body: &mut Body, payoff: Expression) -> Expression {
    body.variable(Type::List, "result", payoff).at(0).is(Ge, 0)
}

impl Main<'_> {
    /// Writes the whole main function.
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
        self.read_round(&mut body, &self.setting.layout.whole)?;
        Ok(body)
    }

    /// The function that decides one part.
    fn callee(&self) -> &Callee {
        self.callee
            .expect("only a search has no function for one part")
    }

    /// The name for a field. One that is no coordinate and no parameter gets a name of ours if its own could clash.
    fn field_name(&self, field: usize) -> String {
        let fields = &self.setting.layout.fields;
        let name = &fields[field].name;
        let is_unique = fields.iter().filter(|other| other.name == *name).count() == 1
            && !name.starts_with('_');
        if fields[field].role == Role::Other && (!is_unique || self.is_loop_name(name)) {
            format!("#count{field}")
        } else {
            name.clone()
        }
    }

    /// Whether a `for` in the rules of a game on heaps binds this name.
    fn is_loop_name(&self, name: &str) -> bool {
        let Some(game) = self.game.as_heaps() else {
            return false;
        };
        let mut clauses = game.normal.moves.iter().flat_map(|(_, rule)| &rule.clauses);
        clauses.any(|clause| matches!(clause, Clause::For(bound, _) if bound == name))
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

    /// Writes what reads one round of a repeated part of the layout, and answers it if it is a case.
    fn read_round(&self, body: &mut Body, rounds: &Repeated) -> Result<()> {
        if rounds.is_case && self.keeps_heaps() {
            body.empty(Type::List, "heaps");
        } else if rounds.is_case && self.adds_values() {
            self.start_sum(body);
        }
        for item in &rounds.items {
            match item {
                Node::Read(field) => self.read(body, *field),
                Node::Clear(parameter) => {
                    let set = identifier(self.game.open_names()[*parameter]);
                    body.push(Statement::Clear(set));
                    self.clear_table(body);
                }
                Node::Break => {}
                Node::Rounds(inner) => {
                    self.open_rounds(body, inner);
                    self.read_round(body, inner)?;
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

    /// Opens the loop over the rounds of a repeated part of the layout.
    fn open_rounds(&self, body: &mut Body, rounds: &Repeated) {
        let name = format!("round{}", body.depth() + 1);
        match rounds.times {
            Times::Fixed(count) => {
                body.open_count(&name, 0, Int::from(count));
            }
            Times::Counted(field) => {
                body.open_count(&name, 0, named(&self.field_name(field)));
            }
            Times::ToEnd => body.open(Head::While(Expression::Input("has_more", Vec::new()))),
            Times::UntilZero => {
                let has_round = Expression::Input("has_round", vec![rounds.closing_zeros.into()]);
                body.open(Head::While(has_round));
            }
        }
    }

    /// Writes what clears the table, since what was computed for other parameters is of no more use.
    fn clear_table(&self, body: &mut Body) {
        if self.table.is_some() {
            body.push(Statement::Clear("table".into()));
        }
    }

    /// Writes what reads one field of the layout.
    fn read(&self, body: &mut Body, field: usize) {
        let layout = &self.setting.layout;
        let range = &self.fields[field];
        match layout.fields[field].role {
            Role::Coordinate(at) => {
                self.read_coordinate(body, field, at);
            }
            Role::Other => {
                body.declare(&self.field_name(field), body.read(range), range.clone());
            }
            Role::Parameter(at) if layout.is_set[at] => {
                body.append(&identifier(self.game.open_names()[at]), body.read(range))
            }
            Role::Parameter(at) => {
                body.declare(self.game.open_names()[at], body.read(range), range.clone());
                self.clear_table(body);
            }
            Role::Heaps => self.read_heap(body, field),
        }
    }

    /// Writes what reads a field into the coordinate with the index `at`, and gives its variable.
    fn read_coordinate(&self, body: &mut Body, field: usize, at: usize) -> Expression {
        let name = &self.game.setup.coordinates[at].name;
        let range = self.fields[field].clone();
        if !matches!(self.reduction, Some(Reduction::WhileRead)) {
            return body.declare(name, body.read(&range), range);
        }
        let heap = body.declare(name, Expression::Input("read_heap", Vec::new()), range);
        if let Some(least) = &self.setting.promises[field].low
            && !least.is_zero()
        {
            body.refuse_if(heap.clone().is(Lt, least.clone()));
        }
        heap
    }

    /// Writes what reads one heap of a sum, or one entry of a list, and keeps it or adds it up.
    fn read_heap(&self, body: &mut Body, field: usize) {
        let layout = &self.setting.layout;
        let depth = body.depth();
        // Several may stand side by side, and each declares the same names.
        let heap_fields = layout
            .fields
            .iter()
            .filter(|field| field.role == Role::Heaps);
        if heap_fields.count() > 1 {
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
    fn declare_start_values(&self, body: &mut Body, list: Option<&ListScope>) {
        for (at, coordinate) in self.game.setup.coordinates.iter().enumerate() {
            let Some(start) = &coordinate.start else {
                continue;
            };
            if self.setting.layout.reads(at) {
                continue;
            }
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
        let list = self
            .game
            .tree
            .list
            .as_ref()
            .map(|kind| self.declare_entries(body, kind));
        self.declare_start_values(body, list.as_ref());
        match (&setup.domain, list) {
            (Some(domain), Some(scope)) => scope.require(body, domain),
            (Some(domain), None) => body.require(domain),
            (None, _) => {}
        }
        setup.here()
    }

    /// Declares `entries`, the list of the position, from the numbers in `heaps`. The program stops if they are too many.
    fn declare_entries(&self, body: &mut Body, kind: &ListKind) -> ListScope {
        let range = self.inputs[self.game.heap()].clone();
        let read = ArrayPart::whole("heaps", range, LONGEST.into());
        body.refuse_if(read.to.clone().is(Gt, LONGEST as usize));
        ListScope::new(
            self.game.heap(),
            body.declare_normalised(kind, &read, "entries"),
        )
    }

    /// The state under which a heap is looked up: reduced by the period, where that is done before each lookup.
    fn looked_up(&self, state: &[Expr]) -> Vec<Expr> {
        match self.reduction {
            Some(Reduction::BeforeLookUp(cycle)) => vec![reduced(state[0].clone(), cycle)],
            _ => state.into(),
        }
    }

    /// The call that gives the value of a part: its nim-value, its element of the quotient, or its payoff.
    fn value(&self, body: &mut Body, state: &[Expr]) -> Expression {
        self.callee().call(body, &self.looked_up(state), Side::Left)
    }

    /// Writes what stops the program unless the rules admit the parameters that were read.
    fn check_parameters(&self, body: &mut Body) {
        if let Some(admits) = &self.game.setup.admits {
            body.require(admits);
        }
    }

    /// Declares the variables in which a sum is added up.
    fn start_sum(&self, body: &mut Body) {
        body.variable(Type::Number, "total", 0);
        if self.summing == Summing::Ferguson {
            body.variable(Type::Number, "large", 0);
        }
    }

    /// Writes what checks the heap that has been read, and adds its value to the sum.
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
            let entry = body.open_each("each", variable("entries"));
            body.append("part", entry);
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

    /// The test that the player to move wins or draws. Where there is a payoff, it then stands in `result`.
    fn wins(&self, body: &mut Body) -> Expression {
        match self.summing {
            Summing::Xor => variable("total").is(Ne, 0),
            Summing::Ferguson => {
                body.push(Statement::Comment(
                    "Misere play differs only when every nim-value is 0 or 1 (Ferguson).",
                ));
                variable("total").is(Ne, choice(variable("large").is(Eq, 0), 1, 0))
            }
            Summing::Quotient if self.setting.layout.is_sum() => {
                !call("is_losing", [variable("total")])
            }
            Summing::Quotient => {
                let state = self.checked_state(body);
                !call("is_losing", [self.value(body, &state)])
            }
            Summing::One if self.callee().returns == Returns::Payoff => {
                let state = self.checked_state(body);
                let payoff = self.value(body, &state);
                wins_by_payoff(body, payoff)
            }
            Summing::One => {
                let state = self.checked_state(body);
                self.callee()
                    .wins(body, &self.looked_up(&state), self.game.first)
            }
            Summing::Search => {
                self.declare_parts(body);
                wins_by_payoff(body, self.search("payoff"))
            }
        }
    }

    /// Declares `parts`, with a list for each part of the position. The program stops unless each is a position.
    fn declare_parts(&self, body: &mut Body) {
        let depth = body.depth();
        body.empty(Type::Stack, "parts");
        if self.has_several_parts() {
            self.open_heaps(body);
        }
        self.checked_state(body);
        let part = self.declare_part(body);
        body.append("parts", part);
        body.close_to(depth);
    }

    /// Writes what decides the case that has been read, finds its move if that is wanted, and prints its line.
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
