//! The main function: it follows the layout, and answers each case.

mod winning;

pub use winning::Advice;

use super::body::{Body, Language, Prelude, Ranges, identifier, quoted};
use super::computed::Storage;
use super::entry::Callee;
use crate::contest::layout::{Node, Repeated, Role, Times};
use crate::contest::setting::Setting;
use crate::contest::template::{NO_MOVE, Segment};
use crate::error::Result;
use crate::rules::Game;
use crate::rules::span::Span;
use lastmove_check::{Clause, Cond, Cycle, Expr, Move, Side};

/// How the heaps of a position make its outcome.
#[derive(Clone, Copy, PartialEq)]
pub enum Summing {
    OneHeap,
    Xor,
    Ferguson,
    /// Their values in the misère quotient are multiplied.
    Quotient,
    /// They are searched together.
    Whole,
    /// They are the entries of a list, which one function decides.
    List,
    /// One function gives the margin and the total, of the list or of the one heap.
    Score,
}

pub struct Main<'a> {
    pub game: &'a Game,
    pub setting: &'a Setting,
    pub callee: &'a Callee,
    pub summing: Summing,
    pub advice: Option<&'a Advice>,
    /// The function of an [`Advice::Formula`].
    pub least_amount: Option<&'a Callee>,
    /// That some parameter is 0, where the limits allow that and a theorem does not.
    pub has_zero: Option<Cond>,
    /// What is taken for each field of the layout, and what the coordinates and parameters of a case then are.
    pub fields: &'a [Span],
    pub inputs: &'a Ranges,
    pub storage: Option<Storage>,
    /// A heap is reduced by this while it is read, or else before it is looked up.
    pub reduced: Option<(Cycle, bool)>,
}

impl Main<'_> {
    pub fn body<'h>(&self, prelude: &'h Prelude) -> Result<Body<'h>> {
        let mut body = Body::new(prelude);
        body.ranges.clone_from(self.inputs);
        if let Some(storage) = self.storage {
            body.empty("Table", "table", if let Storage::Table(_) = storage { "[]" } else { "{}" });
        }
        if self.has_score_table() {
            body.empty("List", "table", "[]");
        }
        prelude.sets.iter().for_each(|set| body.empty("List", &identifier(set), "[]"));
        if self.setting.prints(&Segment::Case) {
            body.variable("Number", "number", "0");
        }
        self.round(&mut body, &self.setting.layout.whole)?;
        Ok(body)
    }

    /// The name of a field that is no coordinate and no parameter.
    fn counter(&self, field: usize) -> String {
        let fields = &self.setting.layout.fields;
        let is_unique = fields.iter().filter(|own| own.name == fields[field].name).count() == 1
            && !fields[field].name.starts_with('_');
        let is_bound = |(_, rule): &(_, Move)| {
            rule.clauses.iter().any(|own| matches!(own, Clause::For(name, _) if *name == fields[field].name))
        };
        match fields[field].role {
            Role::Other if !is_unique || self.game.normal.moves.iter().any(is_bound) => format!("#count{field}"),
            _ => fields[field].name.clone(),
        }
    }

    fn has_score_table(&self) -> bool {
        self.summing == Summing::Score && !self.setting.layout.is_sum()
    }

    /// Whether one function is given all the heaps.
    fn is_coupled(&self) -> bool {
        matches!(self.summing, Summing::Whole | Summing::List | Summing::Score)
    }

    fn keeps_heaps(&self) -> bool {
        self.setting.layout.is_sum()
            && (self.advice.is_some() || self.is_coupled() || self.setting.layout.has_late_parameter())
    }

    fn round(&self, body: &mut Body, rounds: &Repeated) -> Result<()> {
        if rounds.is_case && self.keeps_heaps() {
            body.empty("List", "heaps", "[]");
        } else if rounds.is_case && self.setting.layout.is_sum() {
            self.start_sum(body);
        }
        for item in &rounds.items {
            match item {
                Node::Read(field) => self.read(body, *field),
                Node::Clear(parameter) => {
                    body.statement(format!("{}.clear()", identifier(self.game.open_names()[*parameter])));
                    self.forget(body);
                }
                Node::Break => {}
                Node::Rounds(inner) => {
                    let counter = body.pick([format!("round{}", body.depth()), "_".into(), "_".into()]);
                    match inner.times {
                        Times::Fixed(count) => body.open_for(&counter, "0", Some(&count.to_string())),
                        Times::Counted(field) => {
                            let count = body.name(&self.counter(field));
                            body.open_for(&counter, "0", Some(&count));
                        }
                        Times::ToEnd => body.open_while(&body.input("has_more", &[])),
                        Times::UntilZero => {
                            body.open_while(&body.input("has_round", &[&inner.closing_zeros.to_string()]))
                        }
                    }
                    self.round(body, inner)?;
                    body.close();
                }
            }
        }
        if rounds.is_case { self.answer(body) } else { Ok(()) }
    }

    fn forget(&self, body: &mut Body) {
        if self.storage.is_some() || self.has_score_table() {
            body.statement("table.clear()");
        }
    }

    fn read(&self, body: &mut Body, field: usize) {
        let (layout, names) = (&self.setting.layout, self.game.normal.names());
        let range = &self.fields[field];
        let coordinate = |body: &mut Body, at: usize| {
            let is_reduced = matches!(self.reduced, Some((_, true)));
            let number = if is_reduced { body.input("read_heap", &[]) } else { body.read(range) };
            body.declare(names[at], &number, range.clone());
            if let Some(least) = self.setting.promises[field].low.as_ref().filter(|low| is_reduced && !low.is_zero()) {
                let heap = body.name(names[at]);
                body.refuse_if(&format!("{heap} < {least}"));
            }
        };
        match layout.fields[field].role {
            Role::Coordinate(at) => coordinate(body, at),
            Role::Other => body.declare(&self.counter(field), &body.read(range), range.clone()),
            Role::Parameter(at) => {
                let name = self.game.open_names()[at];
                if layout.is_set[at] {
                    return body.append(&identifier(name), &body.read(range));
                }
                body.declare(name, &body.read(range), range.clone());
                self.forget(body);
            }
            Role::Heaps => {
                // Several heaps may stand side by side, so each has a block of its own.
                let depth = body.depth();
                if layout.fields.iter().filter(|own| own.role == Role::Heaps).count() > 1
                    && body.prelude.language == Language::Cpp
                {
                    body.open(Default::default());
                }
                layout.of_heap.iter().for_each(|&at| coordinate(body, at));
                if self.keeps_heaps() {
                    for &at in &layout.of_heap {
                        let own = body.name(names[at]);
                        body.append("heaps", &own);
                    }
                } else {
                    self.check_premise(body);
                    self.add_heap(body);
                }
                body.close_to(depth);
            }
        }
    }

    /// The coordinates of the heap that has been read, with its start values.
    fn state(&self, body: &mut Body) -> Vec<Expr> {
        for (at, own) in self.game.normal.coordinates.iter().enumerate() {
            if let Some(start) = own.start.as_ref().filter(|_| !self.setting.layout.reads(at)) {
                let start = body.operand(start);
                let start = body.bounded(start);
                body.declare(&own.name, &start.text, start.range.at_least(0));
                if !start.range.is_at_least(0) {
                    let name = body.name(&own.name);
                    body.refuse_if(&format!("{name} < 0"));
                }
            }
        }
        self.game.normal.here()
    }

    /// As [`Main::state`]. The program stops unless the heap is a position. A list's own function sees to that.
    fn checked_state(&self, body: &mut Body) -> Vec<Expr> {
        let state = self.state(body);
        if let Some(domain) = self.game.normal.domain.as_ref().filter(|_| self.game.tree.list.is_none()) {
            let is_outside = body.test(&domain.clone().opposite());
            body.refuse_if(&is_outside);
        }
        state
    }

    /// The state under which a heap is looked up.
    fn looked_up(&self, body: &Body, state: &[Expr]) -> Vec<Expr> {
        match self.reduced {
            Some((cycle, false)) => vec![body.reduced(state[0].clone(), cycle)],
            _ => state.into(),
        }
    }

    fn value(&self, body: &mut Body, state: &[Expr]) -> String {
        self.callee.call(body, &self.looked_up(body, state), Side::Left)
    }

    fn check_premise(&self, body: &mut Body) {
        if let Some(premise) = &self.game.normal.admits {
            let fails = body.test(&premise.clone().opposite());
            body.refuse_if(&fails);
        }
    }

    fn start_sum(&self, body: &mut Body) {
        body.variable("Number", "total", "0");
        if self.summing == Summing::Ferguson {
            body.variable("Number", "large", "0");
        }
    }

    fn add_heap(&self, body: &mut Body) {
        let state = self.checked_state(body);
        let value = self.value(body, &state);
        if self.summing == Summing::Quotient {
            return body.statement(format!("total = product(total, {value})"));
        } else if self.summing != Summing::Ferguson {
            return body.statement(format!("total ^= {value}"));
        }
        body.variable("Number", "own", &value);
        body.statement("total ^= own");
        body.when("own > 1", "large += 1");
    }

    /// Opens a loop over the heaps that were kept.
    fn open_heaps(&self, body: &mut Body) {
        let (of_heap, length) = (&self.setting.layout.of_heap, body.length("heaps"));
        let width = of_heap.len();
        body.open_for(
            "place",
            "0",
            Some(&if width == 1 { length } else { format!("{length} {} {width}", body.pick(["/", "//", "/"])) }),
        );
        for (offset, &at) in of_heap.iter().enumerate() {
            let (name, place) = (
                self.game.normal.names()[at],
                if width == 1 { "place".into() } else { format!("{width} * place + {offset}") },
            );
            body.declare(name, &body.index("heaps", &place), self.inputs[name].clone());
        }
    }

    fn answer(&self, body: &mut Body) -> Result<()> {
        if !self.setting.layout.is_sum() || self.keeps_heaps() {
            self.check_premise(body);
        }
        if self.keeps_heaps() && !self.is_coupled() {
            self.start_sum(body);
            self.open_heaps(body);
            self.add_heap(body);
            body.close();
        }
        let wins = match self.summing {
            Summing::Score => {
                let state = self.checked_state(body);
                let result = self.callee.call(body, &state, Side::Left);
                body.variable("List", "result", &result);
                "result[0] >= 0".into()
            }
            Summing::OneHeap | Summing::List => {
                let state = self.checked_state(body);
                self.callee.decides(body, &self.looked_up(body, &state), self.game.first, true)
            }
            Summing::Xor => "total != 0".into(),
            Summing::Quotient if self.setting.layout.is_sum() => body.negation("is_losing(total)"),
            Summing::Quotient => {
                let state = self.checked_state(body);
                let value = self.value(body, &state);
                body.negation(&format!("is_losing({value})"))
            }
            Summing::Ferguson => {
                body.comment("Misere play differs only when every nim-value is 0 or 1 (Ferguson).");
                format!("total != {}", body.choice("large == 0", "1", "0"))
            }
            Summing::Whole => {
                let heaps = match self.setting.layout.is_sum() {
                    true => {
                        if self.game.normal.domain.is_some() {
                            self.open_heaps(body);
                            self.checked_state(body);
                            body.close();
                        }
                        "heaps".into()
                    }
                    false => {
                        self.checked_state(body);
                        let heap = body.name(self.game.heap());
                        body.list(&[heap])
                    }
                };
                let key = body.helper("key_of", &[&body.lent(&heaps, false), &(self.game.first as u8).to_string()]);
                format!("{} != 0", self.callee.with_key(key).call(body, &[], Side::Left))
            }
        };
        if self.setting.prints(&Segment::Case) {
            body.statement("number += 1");
        }
        let [on_win, on_loss] = &self.setting.lines;
        if self.advice.is_none() && on_win == on_loss {
            if !self.setting.prints(&Segment::Word) && body.prelude.language == Language::Cpp {
                body.statement(format!("(void)({wins})"));
            }
            self.print(body, on_win, &wins);
            return Ok(());
        }
        body.variable("bool", "wins", &wins);
        if let Some(advice) = self.advice {
            self.advise(body, advice)?;
        }
        if on_win == on_loss {
            self.print(body, on_win, "wins");
            return Ok(());
        }
        for (test, line) in [("wins", on_win), (body.pick(["!wins", "not wins", "!wins"]), on_loss)] {
            body.open_if(test);
            self.print(body, line, "wins");
            body.close();
        }
        Ok(())
    }

    fn print(&self, body: &mut Body, segments: &[Segment], wins: &str) {
        let (language, mut format, mut arguments) = (body.prelude.language, String::new(), Vec::new());
        let in_words = |body: &Body, text: String| body.pick([format!("{text}.c_str()"), text.clone(), text]);
        for segment in segments {
            let [win, loss] = self.setting.words.each_ref().map(|word| quoted(word, language));
            arguments.push(match segment {
                Segment::Text(text) => {
                    format += &if language == Language::Rust {
                        text.replace('{', "{{").replace('}', "}}")
                    } else {
                        text.replace('%', "%%")
                    };
                    continue;
                }
                Segment::Word if self.summing == Summing::Score => body.choice(
                    "result[0] == 0",
                    &quoted(&self.setting.draw, language),
                    &body.choice(wins, &win, &loss),
                ),
                Segment::Word => body.choice(wins, &win, &loss),
                Segment::Case | Segment::Take | Segment::Score | Segment::Total => {
                    let name = match segment {
                        Segment::Case => "number",
                        Segment::Score => "result[0]",
                        Segment::Total => "result[1]",
                        _ => "take",
                    };
                    if language == Language::Cpp {
                        in_words(body, body.helper("decimal", &[name]))
                    } else {
                        name.into()
                    }
                }
                Segment::Move => {
                    let text =
                        body.helper("spaced", &[&body.lent("heaps", false), "moved >= 0", &quoted(NO_MOVE, language)]);
                    in_words(body, text)
                }
            });
            format += body.pick(["%s", "%s", "{}"]);
        }
        let more: String = arguments.iter().map(|argument| format!(", {argument}")).collect();
        let python = match &arguments[..] {
            [only] if format == "%s" => {
                format!("print({})", only.strip_prefix('(').and_then(|own| own.strip_suffix(')')).unwrap_or(only))
            }
            all => format!(
                "print({} % ({}))",
                quoted(&format, language),
                all.iter().map(|own| format!("{own}, ")).collect::<String>().trim_end()
            ),
        };
        let (line, rust) = (
            quoted(&(format.clone() + "\n"), language),
            format!("writeln!(out, {}{more}).unwrap()", quoted(&format, language)),
        );
        body.statement(body.pick([format!("printf({line}{more})"), python, rust]));
    }
}
