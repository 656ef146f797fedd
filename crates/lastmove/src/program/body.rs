//! The statements of one function, in any of the three languages.

use crate::rules::span::Span;
use lastmove_check::Int;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

/// The languages of [`Game::code`](crate::Game::code).
///
/// ```
/// # use lastmove::*;
/// assert!(Game::parse("stones")?.code(Language::Cpp, false, ["A", "B"], &Budget::default())?.contains("int main"));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// C++11 or later.
    Cpp,
    /// Python 3.
    Python,
    /// Rust 2018 or later.
    Rust,
}

/// What each name can be.
pub type Ranges = BTreeMap<String, Span>;

/// What the functions of a program need at its top.
pub struct Prelude {
    pub language: Language,
    /// The names of the helpers in the language's template.
    pub helpers: RefCell<BTreeSet<&'static str>>,
    /// Constant lists of numbers, with their names.
    pub arrays: RefCell<Vec<(String, Vec<Int>)>>,
    /// No number that the program works out without a check is further from 0.
    pub widest: RefCell<Int>,
    /// What each coordinate and parameter can be, in the functions that `main` calls.
    pub ranges: Ranges,
    /// The parameters that are lists.
    pub sets: Vec<String>,
    /// The bound on the numbers of which nothing was promised. Python needs none.
    pub usual: Option<Int>,
}

enum Line {
    Text(String),
    /// The head of a block.
    Opens(String),
    /// It is written only if a later line of its block mentions the name.
    Helps {
        name: String,
        text: String,
    },
    /// If its name is never used, only its effect is written.
    Declares {
        name: String,
        text: String,
        effect: Option<String>,
        is_used: bool,
    },
}

pub struct Body<'a> {
    pub prelude: &'a Prelude,
    pub ranges: Ranges,
    /// Its expressions are a theorem's, so each has a value wherever it is reached.
    pub is_theorem: bool,
    /// About how many rounds its loops over moves make, at most. `None` if one has no bound.
    pub rounds: Option<Int>,
    used: BTreeSet<String>,
    lines: Vec<(usize, Line)>,
    depth: usize,
}

impl Prelude {
    pub fn new(language: Language, ranges: Ranges, sets: Vec<String>) -> Prelude {
        Prelude {
            language,
            ranges,
            sets,
            usual: None,
            helpers: RefCell::default(),
            arrays: RefCell::default(),
            widest: RefCell::default(),
        }
    }

    pub fn pick<T>(&self, [cpp, python, rust]: [T; 3]) -> T {
        match self.language {
            Language::Cpp => cpp,
            Language::Python => python,
            Language::Rust => rust,
        }
    }

    /// Returns its name, which is this one unless that is taken.
    pub fn array(&self, name: &str, numbers: Vec<Int>) -> String {
        let mut arrays = self.arrays.borrow_mut();
        if let Some((known, _)) = arrays.iter().find(|(_, own)| *own == numbers) {
            return known.clone();
        }
        let name = if arrays.iter().any(|(known, _)| known == name) {
            format!("{name}{}", arrays.len() + 1)
        } else {
            name.into()
        };
        arrays.push((name.clone(), numbers));
        name
    }

    pub fn widen(&self, number: Int) {
        self.widest.replace_with(|widest| number.max(widest.clone()));
    }

    /// Widens the numbers to so many times the span's finite ends.
    pub fn make_room(&self, span: &Span, times: usize) {
        for end in span.low().into_iter().chain(span.high()) {
            self.widen((-end).max(end.clone()) * times);
        }
    }
}

/// Our own names have several letters, and none ends with `_`. Nor does a word of any of the languages.
pub fn identifier(name: &str) -> String {
    match name.strip_prefix('#') {
        Some(ours) => ours.into(),
        None if name.len() == 1 => name.into(),
        None => format!("{name}_"),
    }
}

impl<'a> Body<'a> {
    pub fn new(prelude: &'a Prelude) -> Body<'a> {
        Body {
            prelude,
            ranges: prelude.ranges.clone(),
            is_theorem: false,
            rounds: Some(Int::ZERO),
            used: BTreeSet::new(),
            lines: Vec::new(),
            depth: 1,
        }
    }

    pub fn of_theorem(prelude: &'a Prelude) -> Body<'a> {
        Body { is_theorem: true, ..Body::new(prelude) }
    }

    /// Writes into a body with the same spans, whose text is thrown away.
    pub fn on_trial<T>(&self, write: impl FnOnce(&mut Body) -> T) -> T {
        let prelude = Prelude::new(self.prelude.language, self.ranges.clone(), self.prelude.sets.clone());
        write(&mut Body::new(&prelude))
    }

    /// Whether this would write an operation that may have no value.
    pub fn needs_guard(&self, write: impl FnOnce(&mut Body)) -> bool {
        self.on_trial(|body| {
            write(body);
            let helpers = body.prelude.helpers.borrow();
            helpers.contains("at_least") || helpers.contains("at_most")
        })
    }

    pub fn pick<T>(&self, choices: [T; 3]) -> T {
        self.prelude.pick(choices)
    }

    pub fn name(&mut self, name: &str) -> String {
        self.used.insert(name.into());
        let declaration = self.lines.iter_mut().rev().find_map(|(_, line)| match line {
            Line::Declares { name: own, is_used, .. } if own == name => Some(is_used),
            _ => None,
        });
        declaration.into_iter().for_each(|is_used| *is_used = true);
        identifier(name)
    }

    pub fn uses(&self, name: &str) -> bool {
        self.used.contains(name)
    }

    /// A call of one of the template's helpers.
    pub fn helper(&self, name: &'static str, arguments: &[&str]) -> String {
        self.prelude.helpers.borrow_mut().insert(name);
        format!("{name}({})", arguments.join(", "))
    }

    /// A call of a helper that reads the input.
    pub fn input(&self, name: &'static str, arguments: &[&str]) -> String {
        let words = self.pick([None, None, Some("&mut words")]);
        self.helper(name, &Vec::from_iter(words.into_iter().chain(arguments.iter().copied())))
    }

    /// The next number of the input. The program stops unless it is in the span.
    pub fn read(&self, range: &Span) -> String {
        self.prelude.make_room(range, 1);
        // The reader of C++ may take one digit more before it sees that the number is too large.
        self.prelude.widen(range.size().unwrap_or_default() + 9);
        let end = |end: Option<&Int>| match end {
            None => "None".into(),
            Some(end) if self.prelude.usual.as_ref() == Some(end) => "LARGEST".into(),
            Some(end) => self.literal(end),
        };
        self.input("read_number", &[&end(range.low()), &end(range.high())])
    }

    pub fn choice(&self, test: &str, then: &str, otherwise: &str) -> String {
        self.pick([
            format!("({test} ? {then} : {otherwise})"),
            format!("({then} if {test} else {otherwise})"),
            format!("(if {test} {{ {then} }} else {{ {otherwise} }})"),
        ])
    }

    pub fn lines_so_far(&self) -> usize {
        self.lines.len()
    }

    /// An entry of a list.
    pub fn index(&self, list: &str, place: &str) -> String {
        let is_simple = place.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        match self.prelude.language {
            Language::Rust if is_simple => format!("{list}[{place} as usize]"),
            Language::Rust => format!("{list}[({place}) as usize]"),
            Language::Cpp | Language::Python => format!("{list}[{place}]"),
        }
    }

    pub fn list(&self, members: &[String]) -> String {
        let members = members.join(", ");
        self.pick([format!("List{{{members}}}"), format!("[{members}]"), format!("vec![{members}]")])
    }

    /// A list as an argument that is only read, or that is changed.
    pub fn lent(&self, list: &str, changed: bool) -> String {
        format!("{}{list}", self.pick(["", "", if changed { "&mut " } else { "&" }]))
    }

    pub fn length(&self, list: &str) -> String {
        self.pick([format!("Number({list}.size())"), format!("len({list})"), format!("({list}.len() as Number)")])
    }

    pub fn truth(&self, truth: bool) -> &'static str {
        self.pick([["false", "true"], ["False", "True"], ["false", "true"]])[usize::from(truth)]
    }

    fn push(&mut self, line: Line) {
        self.lines.push((self.depth, line));
    }

    fn ended(&self, statement: &str) -> String {
        format!("{statement}{}", self.pick([";", "", ";"]))
    }

    pub fn statement(&mut self, statement: impl AsRef<str>) {
        self.push(Line::Text(self.ended(statement.as_ref())));
    }

    pub fn assign(&mut self, name: &str, value: &str) {
        self.statement(format!("{name} = {value}"));
    }

    /// Stops the program if the test holds, because its input is not what was promised.
    pub fn refuse_if(&mut self, test: &str) {
        self.when(test, &self.helper("fail", &[]));
    }

    /// Stops the program with this message if the test holds.
    pub fn stop_if(&mut self, test: &str, why: &str) {
        self.when(test, &self.helper("stop", &[&quoted(why, self.prelude.language)]));
    }

    pub fn comment(&mut self, text: &str) {
        self.push(Line::Text(format!("{} {text}", self.pick(["//", "#", "//"]))));
    }

    pub fn give(&mut self, value: impl AsRef<str>) {
        self.statement(format!("return {}", value.as_ref()));
    }

    pub fn append(&mut self, list: &str, value: &str) {
        self.statement(format!("{list}.{}({value})", self.pick(["push_back", "append", "push"])));
    }

    /// A variable of a type that both C++ and Rust have by this name.
    pub fn variable(&mut self, kind: &str, name: &str, value: &str) {
        self.statement(self.pick([
            format!("{kind} {name} = {value}"),
            format!("{name} = {value}"),
            format!("let mut {name}: {kind} = {value}"),
        ]));
    }

    fn constant(&self, name: &str, value: &str) -> String {
        self.ended(&self.pick([
            format!("Number {name} = {value}"),
            format!("{name} = {value}"),
            format!("let {name}: Number = {value}"),
        ]))
    }

    /// A number that does not change, and that is left out unless later text mentions it. That is only for blocks that
    /// print nothing, since a word in a literal would count too.
    pub fn interim(&mut self, name: &str, value: &str) {
        self.push(Line::Helps { name: name.into(), text: self.constant(name, value) });
    }

    /// A list, a table or the like, with nothing in it.
    pub fn empty(&mut self, kind: &str, name: &str, in_python: &str) {
        self.statement(self.pick([
            format!("{kind} {name}"),
            format!("{name} = {in_python}"),
            format!("let mut {name} = {kind}::new()"),
        ]));
    }

    /// A number that does not change. It is left out if nothing uses it, though input is still read.
    pub fn declare(&mut self, name: &str, value: &str, range: Span) {
        let text = self.constant(&identifier(name), value);
        let effect = value.starts_with("read_").then(|| self.ended(value));
        self.ranges.insert(name.into(), range);
        self.push(Line::Declares { name: name.into(), text, effect, is_used: false });
    }

    /// Starts a block, whose head is given for each language.
    pub fn open(&mut self, heads: [String; 3]) {
        self.push(Line::Opens((self.pick(heads) + self.pick([" {", ":", " {"])).trim_start().into()));
        self.depth += 1;
    }

    pub fn close(&mut self) {
        self.depth -= 1;
        if self.prelude.language != Language::Python {
            self.push(Line::Text("}".into()));
        }
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn close_to(&mut self, depth: usize) {
        (depth..self.depth).for_each(|_| self.close());
    }

    pub fn open_if(&mut self, test: &str) {
        self.open([format!("if ({test})"), format!("if {test}"), format!("if {test}")]);
    }

    pub fn open_while(&mut self, test: &str) {
        self.open([format!("while ({test})"), format!("while {test}"), format!("while {test}")]);
    }

    /// A block of one statement.
    pub fn when(&mut self, test: &str, statement: &str) {
        match self.prelude.language {
            Language::Cpp => self.statement(format!("if ({test}) {statement}")),
            Language::Rust => self.push(Line::Text(format!("if {test} {{ {statement}; }}"))),
            Language::Python => {
                self.open_if(test);
                self.statement(statement);
                self.close();
            }
        }
    }

    /// From `low` up, for ever or to before `end`.
    pub fn open_for(&mut self, name: &str, low: &str, end: Option<&str>) {
        let python = match (low, end) {
            ("0", Some(end)) => format!("range({end})"),
            (_, Some(end)) => format!("range({low}, {end})"),
            (_, None) => self.helper("count_from", &[low]),
        };
        let (test, end) = (end.map_or(String::new(), |end| format!(" {name} < {end}")), end.unwrap_or_default());
        let low_as_number = if low.chars().all(|c| c.is_ascii_digit()) && end.chars().all(|c| c.is_ascii_digit()) {
            format!("({low} as Number)")
        } else {
            low.into()
        };
        self.open([
            format!("for (Number {name} = {low};{test}; ++{name})"),
            format!("for {name} in {python}"),
            format!("for {name} in {low_as_number}..{end}"),
        ]);
    }

    pub fn open_each(&mut self, name: &str, list: &str) {
        self.open([
            format!("for (Number {name} : {list})"),
            format!("for {name} in {list}"),
            format!("for &{name} in {list}.iter()"),
        ]);
    }

    /// Its lines, indented.
    pub fn text(&self) -> String {
        let mut later: Vec<(usize, &str)> = Vec::new();
        for (depth, line) in self.lines.iter().rev() {
            let text = match line {
                Line::Declares { effect, is_used: false, .. } => effect.as_ref(),
                Line::Text(text) | Line::Declares { text, .. } => Some(text),
                Line::Opens(text) => {
                    let is_empty = later.last().is_none_or(|(next, _)| next <= depth);
                    if is_empty && self.prelude.language == Language::Python {
                        later.push((depth + 1, "pass"));
                    }
                    Some(text)
                }
                Line::Helps { name, text } => {
                    let block = later.iter().rev().take_while(|(own, _)| own >= depth);
                    let mut words = block.flat_map(|(_, text)| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
                    words.any(|word| word == name).then_some(text)
                }
            };
            later.extend(text.map(|text| (*depth, text.as_str())));
        }
        later.iter().rev().map(|(depth, text)| format!("{}{text}\n", "    ".repeat(*depth))).collect()
    }

    /// As a parameter of a function.
    pub fn parameter(&self, name: &str) -> String {
        let own = identifier(name);
        match self.prelude.sets.iter().any(|set| set == name) {
            true => self.pick([format!("const List &{own}"), own.clone(), format!("{own}: &List")]),
            false => self.pick([format!("Number {own}"), own.clone(), format!("{own}: Number")]),
        }
    }

    /// The function of which it is the body.
    pub fn function(&self, remark: &str, name: &str, parameters: &[String], result: &str) -> String {
        let (parameters, text) = (parameters.join(", "), self.text());
        self.pick([
            format!("// {remark}\n{result} {name}({parameters}) {{\n{text}}}\n"),
            format!("def {name}({parameters}):\n    \"\"\"{remark}\"\"\"\n{text}"),
            format!("/// {remark}\nfn {name}({parameters}) -> {result} {{\n{text}}}\n"),
        ])
    }
}

/// A literal that holds just this text.
pub fn quoted(text: &str, language: Language) -> String {
    let escape = |c: char| match (c, language) {
        ('"' | '\\', _) | ('?', Language::Cpp) => format!("\\{c}"),
        ('\n', _) => "\\n".into(),
        (' '..='~', _) => c.to_string(),
        (_, Language::Rust) => c.escape_unicode().to_string(),
        (_, Language::Cpp) => c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
        (_, Language::Python) => format!("\\U{:08x}", u32::from(c)),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
