//! The statements of the rule language, and their short forms.

use crate::lexer::{self, Kind, Token};
use crate::lists::EXAMPLE;
use crate::mend::advised;
use crate::parser::{OPENINGS, Parser, nearest, spells};
use crate::{MAX_RULE_BYTES, UNHURRIED, classics};
use lastmove_base::error::{Error, Result};
use lastmove_base::remedy::Remedy;
use lastmove_check::{
    Clause, Cond, Coordinate, Expr, Heaps, Item, MAX_CLAUSES, MAX_COORDINATES, Move, Op, Param,
    Rule, Side, Target, Tree, is_keyword,
};

/// Rules that do not say have this format.
const FORMAT: u8 = 1;
/// The mend for rules that name a player.
const SIDES: &str = "as an example, `take 1, 2` is for both players, and `left take 1, 2; right take 2, 3` gives each their own moves";

/// With the warnings about its spelling, and where each rule stands in the text.
type Remarked = (Tree, Vec<String>, Vec<std::ops::Range<usize>>);

/// `values` gives parameters their values, as text. A parameter without one is left open.
pub fn rules(text: &str, values: &[(&str, &str)]) -> Result<Tree> {
    rules_and_remarks(text, values).map(|(game, ..)| game)
}

pub fn rules_and_remarks(text: &str, values: &[(&str, &str)]) -> Result<Remarked> {
    advised(within_limit(text)?, true, |text| read_rules(text, values))
}

fn read_rules(text: &str, values: &[(&str, &str)]) -> Result<Remarked> {
    let mut parser = Parser::new(text, 0..text.len(), UNHURRIED)?;
    parser.expand_classics()?;
    let starts =
        (0..parser.tokens.len()).filter(|&at| at == 0 || parser.tokens[at - 1].kind == Kind::End);
    let mut starts: Vec<usize> = starts
        .filter(|&at| parser.tokens[at].kind != Kind::End)
        .collect();
    if let Some(&first) = starts.first()
        && spells(&parser.tokens[first].kind, "format")
        && let Kind::Number(format) = &parser.tokens[first + 1].kind
    {
        if *format != FORMAT.into() {
            let cause = format!("this version reads format {FORMAT} of the rule language");
            return Err(Error::at(
                text,
                parser.tokens[first + 1].span.clone(),
                cause,
                "use a later lastmove",
            ));
        }
        parser.at = starts.remove(0) + 2;
        parser.expect_end("the rules follow on a new line, or after `;`")?;
    }
    // Declarations hold for the whole text, wherever they stand.
    let declares = |at: usize| {
        ["param", "position"]
            .iter()
            .position(|word| spells(&parser.tokens[at].kind, word))
    };
    starts.sort_by_key(|&at| declares(at).unwrap_or(2));
    let mut game = Tree {
        params: vec![],
        admits: None,
        position: vec![],
        list: None,
        domain: None,
        rules: vec![],
        symmetric: false,
        misere: false,
    };
    let mut places = Vec::new();
    for start in starts {
        parser.at = start;
        parser.statement(&mut game, values)?;
        places.resize(game.rules.len(), parser.span_from(start));
        parser.end_statement()?;
    }
    if game.rules.is_empty() {
        parser.at = parser.tokens.len() - 1;
        return Err(parser.error(
            "the rules have no move",
            "write one, such as `take 2, 3, 5`",
        ));
    }
    for (index, (name, _)) in values.iter().enumerate() {
        let Some(param) = game
            .params
            .iter()
            .find(|param| stands_for(name, &param.name, &game.params))
        else {
            return Err(Error::input(format!(
                "the rules have no parameter {name:?}; declare it with `param {name}`"
            )));
        };
        if values[..index]
            .iter()
            .any(|(other, _)| stands_for(other, &param.name, &game.params))
        {
            return Err(Error::input(format!(
                "the parameter {name} is given twice; a set is written {name}=2,5,7"
            )));
        }
    }
    Ok((game, parser.warnings, places))
}

/// A condition on the coordinates and parameters of a game, and the warnings about its spelling.
pub fn claim(text: &str, game: &Tree) -> Result<(Cond, Vec<String>)> {
    advised(within_limit(text)?, false, |text| {
        let mut parser = Parser::of_phrase(text, 0..text.len(), UNHURRIED)?;
        parser.names.extend(
            game.params
                .iter()
                .map(|param| (param.name.clone(), is_set(param))),
        );
        parser.params = parser.names.len();
        parser.is_claim = true;
        parser.names.extend(
            game.position
                .iter()
                .map(|coordinate| (coordinate.name.clone(), false)),
        );
        parser.lists.extend(
            game.list
                .iter()
                .zip(&game.position)
                .map(|(_, own)| own.name.clone()),
        );
        let openings = [
            &["the", "player", "to", "move", "loses"][..],
            &["exactly", "when"],
            &["when"],
        ];
        let _ = ["left", "right"]
            .iter()
            .any(|side| parser.accept_all(&[side, ",", "moving", "first", ",", "loses"]));
        for words in openings {
            parser.accept_idle(words);
        }
        let cond = parser.cond()?;
        parser.expect_end("join conditions with `and` or `or`")?;
        Ok((cond, parser.warnings))
    })
}

fn within_limit(text: &str) -> Result<&str> {
    let refusal = || {
        Error::input(format!(
            "the text is {} bytes long, and the limit is {MAX_RULE_BYTES}",
            text.len()
        ))
    };
    (text.len() <= MAX_RULE_BYTES)
        .then_some(text)
        .ok_or_else(refusal)
}

fn is_set(param: &Param) -> bool {
    !matches!(param.value.as_deref(), None | Some([Item::Value(_)]))
}

fn stands_for(given: &str, name: &str, params: &[Param]) -> bool {
    given == name
        || (given.eq_ignore_ascii_case(name) && params.iter().all(|param| param.name != given))
}

fn param_value(name: &str, text: &str, warnings: &mut Vec<String>) -> Result<Vec<Item>> {
    let read = |text: &str| {
        let mut parser = Parser::of_phrase(within_limit(text)?, 0..text.len(), UNHURRIED)?;
        let set = parser.set(false)?;
        parser
            .expect_end("write a number, or a set such as 2,5,7")
            .map(|()| (set, parser.warnings))
    };
    let (set, own) = advised(text, false, read)
        .map_err(|error| error.between(format!("in the value of {name}: "), ""))?;
    warnings.extend(
        own.iter()
            .map(|warning| format!("in the value of {name}: {warning}")),
    );
    Ok(set)
}

impl Parser<'_> {
    /// Puts the rules of a built-in game in the place of its name.
    fn expand_classics(&mut self) -> Result<()> {
        let mut tokens = Vec::new();
        for line in self.tokens.split_inclusive(|token| token.kind == Kind::End) {
            let span = line[0].span.start..line[line.len().saturating_sub(2)].span.end;
            match classics::find(&self.text[span.clone()]) {
                None => tokens.extend_from_slice(line),
                Some(rules) => {
                    let own = lexer::tokens(rules, 0..rules.len(), UNHURRIED)?;
                    tokens.extend(own.into_iter().map(|token| Token {
                        span: span.clone(),
                        ..token
                    }));
                }
            }
        }
        self.tokens = tokens;
        Ok(())
    }

    fn statement(&mut self, game: &mut Tree, values: &[(&str, &str)]) -> Result<()> {
        let first = self.at;
        if self.accept("param") {
            let spelt = |name: &str| {
                self.tokens
                    .iter()
                    .any(|token| token.kind == Kind::Word(name))
            };
            let unspelt: Vec<_> = values.iter().filter(|(name, _)| !spelt(name)).collect();
            let params = self.separated(|parser| {
                let name = parser.new_name()?;
                let given = values.iter().find(|(given, _)| *given == name);
                let given = given.or(unspelt
                    .iter()
                    .copied()
                    .find(|(given, _)| given.eq_ignore_ascii_case(&name)));
                let param = Param {
                    value: given
                        .map(|(_, text)| param_value(&name, text, &mut parser.warnings))
                        .transpose()?,
                    name,
                };
                parser.names.push((param.name.clone(), is_set(&param)));
                Ok(param)
            })?;
            game.params.extend(params);
            self.params = game.params.len();
            if self.accept("where") {
                game.admits = Cond::all(game.admits.take().into_iter().chain([self.cond()?]));
                return Ok(());
            }
            return self
                .expect_end("")
                .map_err(|error| error.with(Remedy::ValueElsewhere));
        }
        if self.accept("position") {
            if !game.position.is_empty() {
                return Err(self.error_from(
                    first,
                    "the position is declared twice",
                    "write `position a, b` once",
                ));
            }
            return self.position_statement(game);
        }
        if game.position.is_empty() {
            if game.params.iter().any(|param| param.name == "n") {
                return Err(self.error(
                    "`n` is both a parameter and the heap",
                    "rename one, or add `position heap`",
                ));
            }
            game.position.push(Coordinate {
                name: "n".into(),
                start: None,
            });
            self.names.push(("n".into(), false));
        }
        if matches!(self.peek(), Kind::Word(word) if ["misere", "misère", "mise\u{300}re"].contains(&word.to_lowercase().as_str()))
        {
            self.at += 1;
            game.misere = true;
        } else if self.accept("symmetric") {
            game.symmetric = true;
        } else if self.sees("drop") {
            self.drop_statement(game)?;
        } else {
            let outer = self.names.len();
            let rule = self.rule(game.position.len())?;
            game.rules.push(
                self.score()?
                    .map_or(rule.clone(), |score| Rule::Scored(rule.into(), score)),
            );
            self.names.truncate(outer);
            self.lists.truncate(1);
        }
        Ok(())
    }

    /// Anything but the end gets the advice that fits what stands there.
    fn end_statement(&self) -> Result<()> {
        let span = self.span_from(self.at);
        let refusal = |mend| self.unexpected("nothing more", mend);
        let in_condition = || {
            self.tokens[..self.at]
                .iter()
                .rev()
                .take_while(|token| token.kind != Kind::End)
                .any(|token| spells(&token.kind, "if") || spells(&token.kind, "where"))
        };
        Err(match self.peek() {
            Kind::End => return Ok(()),
            _ if self.sees("when") || self.sees("where") => {
                refusal("a rule's condition starts with `if`").or_write(span, "if", "")
            }
            _ if self.sees("else") || self.sees("otherwise") => {
                refusal("write a second rule, with the opposite condition")
            }
            _ if self.sees(",") && in_condition() => refusal("join conditions with `and` or `or`")
                .or_write(span.clone(), " and", "if both must hold")
                .or_write(span, " or", "if one is enough"),
            Kind::Sign("not") if &self.text[span.clone()] == "!" => {
                refusal("there is no factorial; list the numbers, as in `1, 2, 6, 24`")
            }
            _ if OPENINGS.iter().any(|word| self.sees(word)) => {
                let space = self.tokens[self.at - 1].span.end..span.start;
                refusal("separate statements with `;`").or_write(space, "; ", "")
            }
            _ => refusal("a rule ends here, or goes on with `for` or `if`"),
        })
    }

    fn position_statement(&mut self, game: &mut Tree) -> Result<()> {
        let first = self.at;
        let bracketed = self.accept("(");
        game.list = self.list_kind()?;
        let mut is_list = game.list.is_some();
        game.position = self.separated(|parser| {
            let own = parser.at;
            if parser.list_kind()?.is_some() {
                return Err(parser.error_from(
                    own,
                    "a position has one list, which comes first",
                    "write `position row a, k`",
                ));
            }
            let name = parser.new_name()?;
            let start = (!is_list && parser.accept("="))
                .then(|| parser.expr())
                .transpose()?;
            parser
                .lists
                .extend(std::mem::take(&mut is_list).then(|| name.clone()));
            parser.names.push((name.clone(), false));
            Ok(Coordinate { name, start })
        })?;
        if bracketed {
            self.expect(")", "close the bracket")?;
        }
        if game.position.len() > MAX_COORDINATES {
            return Err(self.error_from(
                first,
                "there are too many coordinates",
                format!("the limit is {MAX_COORDINATES}"),
            ));
        }
        game.domain = self.accept("where").then(|| self.cond()).transpose()?;
        Ok(())
    }

    fn rule(&mut self, width: usize) -> Result<Rule> {
        let first = self.at;
        let hex = self.accept("hex");
        if hex || self.accept("octal") || matches!(self.peek(), Kind::Pointed(_)) {
            let code = self.code(hex)?;
            let misfit = || {
                self.error_from(
                    first,
                    "a code is for heaps of one coordinate",
                    "write its moves with `move`",
                )
            };
            return (width == 1).then_some(Rule::Code(code)).ok_or_else(misfit);
        }
        let side = [("left", Side::Left), ("right", Side::Right)]
            .into_iter()
            .find(|(word, _)| self.sees(word));
        let side = side.map(|(_, side)| side).inspect(|_| self.at += 1);
        if self.accept("move") {
            if !self.lists.is_empty() {
                return self.list_move(side, width - 1).map(Rule::OnList);
            } else if let Some(arrow) = self.tokens[self.at..]
                .iter()
                .take_while(|own| own.kind != Kind::End)
                .position(|own| own.kind == Kind::Sign("->"))
            {
                self.at += arrow;
                return Err(self.unexpected("a target", ""));
            }
            let (target, clauses) = self.with_clauses(|parser| parser.target(width))?;
            return Ok(Rule::Move(Move {
                side,
                target,
                clauses,
            }));
        }
        if !self.accept("take") {
            self.short_form(side.is_some())?;
        }
        if !self.lists.is_empty() {
            return Err(self.error_from(
                first,
                "a rule for a list says which entry it changes",
                format!("write it like `{EXAMPLE}`"),
            ));
        }
        self.accept_idle(&["away"]);
        if self.accept("all") {
            self.expect("but", "write `take all but 2, 3`; `take n` takes the whole heap, and `take 1..` any amount")?;
            let set = self.set(false)?;
            // "All but 2 stones" leaves 2, where `all but 2` forbids taking 2.
            self.expect_end("`take all but 2` takes any amount except 2; to leave 2 stones write `move 2 if n > 2`")?;
            return Ok(Rule::TakeAllBut { side, set });
        }
        let (set, clauses) =
            self.with_clauses(|parser| parser.set(true).inspect(|_| parser.accept_stones()))?;
        Ok(Rule::Take { side, set, clauses })
    }

    /// Succeeds before a set that stands without its `take`.
    fn short_form(&mut self, after_side: bool) -> Result<()> {
        match (self.peek(), self.ahead(1)) {
            _ if after_side => Err(self.unexpected("`take` or `move`", "as in `left take 1, 3`")),
            (Kind::Number(_), Kind::End) => {
                let (span, number) = (self.span_from(self.at), &self.text[self.span_from(self.at)]);
                Err(self
                    .error(
                        "a number alone is not a rule",
                        "start with `take`, `move` or `octal`",
                    )
                    .or_write(span.clone(), format!("take {number}"), "for an amount")
                    .or_write(span, format!("octal 0.{number}"), "for a code"))
            }
            (Kind::Word("S" | "s"), Kind::Sign(sign @ ("(" | "{" | "="))) => {
                self.at += if *sign == "=" { 2 } else { 1 };
                Ok(())
            }
            (Kind::Number(_) | Kind::Sign("{" | "[" | "("), _) => Ok(()),
            (Kind::Word(word), next) => {
                let known = OPENINGS
                    .into_iter()
                    .chain(classics::ALL.iter().map(|(name, _)| *name));
                let message = format!("no rule starts with `{}`", self.text_from(self.at));
                let is_player = ["take", "takes", "move", "moves", "may", "can"]
                    .iter()
                    .any(|verb| spells(next, verb));
                let error = match is_player {
                    true => self.error(message, SIDES),
                    false => self.error(message, "").with(Remedy::KnownStart),
                };
                let span = self.span_from(self.at);
                Err(
                    match nearest(word, known).filter(|meant| !meant.eq_ignore_ascii_case(word)) {
                        Some(meant) => error.or_write(span, meant, ""),
                        None if ["range", "powers", "divisors", "digits", "primes"]
                            .contains(word) =>
                        {
                            error.or_write(span.start..span.start, "take ", "")
                        }
                        None => error,
                    },
                )
            }
            _ => Err(self.unexpected("a rule", "such as `take 2, 3, 5`")),
        }
    }

    /// The head of a rule sees all the names that its clauses bind. A clause sees those bound before it.
    fn with_clauses<T>(
        &mut self,
        head: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Vec<Clause>)> {
        let outer = self.names.len();
        let line = self.tokens[self.at..]
            .windows(2)
            .take_while(|pair| pair[0].kind != Kind::End);
        let bound =
            line.filter(|pair| spells(&pair[0].kind, "for"))
                .filter_map(|pair| match pair[1].kind {
                    Kind::Word(name) if !is_keyword(name) => Some((name.to_owned(), false)),
                    _ => None,
                });
        self.names.extend(bound.take(MAX_CLAUSES + 1));
        let head = head(self)?;
        self.names.truncate(outer);
        let mut clauses = Vec::new();
        while self.sees("for") || self.sees("if") {
            if clauses.len() == MAX_CLAUSES {
                return Err(self.error(
                    "this rule has too many clauses",
                    format!("the limit is {MAX_CLAUSES}"),
                ));
            }
            if self.accept("if") {
                clauses.push(Clause::If(self.cond()?));
                continue;
            }
            self.at += 1;
            let name = self.new_name()?;
            self.expect("in", "write `for k in 1..n`")?;
            clauses.push(Clause::For(name.clone(), self.set(false)?));
            self.names.push((name, false));
        }
        Ok((head, clauses))
    }

    fn target(&mut self, width: usize) -> Result<Target> {
        if !self.accept("[") {
            let state = self.state(width)?;
            if self.sees(",") || self.sees("..") {
                let mend =
                    "use brackets for several heaps at once, or `move k for k in …` for a choice";
                return Err(self.error("a move has one target", mend));
            }
            return Ok(Target::State(state));
        }
        let heap = |parser: &mut Self| {
            let mut state = parser.state(width)?;
            let is_run = width == 1 && (parser.accept("..") || parser.accept("to"));
            Ok(if is_run {
                Heaps::Run(state.remove(0), parser.expr()?)
            } else {
                Heaps::State(state)
            })
        };
        let heaps = if self.sees("]") {
            Vec::new()
        } else {
            self.separated(heap)?
        };
        self.expect("]", "separate heaps with commas, and close the bracket")?;
        let (first, copies) = (self.at, self.accept("*").then(|| self.expr()).transpose()?);
        if let Some(sum @ Expr::Binary(Op::Add | Op::Sub, ..)) = &copies
            && !spells(&self.tokens[first + 1].kind, "(")
        {
            self.warn(
                first,
                format!("this is read as `({sum})` copies"),
                "another heap goes inside the square brackets",
            );
        }
        Ok(Target::Heaps { heaps, copies })
    }

    fn state(&mut self, width: usize) -> Result<Vec<Expr>> {
        let first = self.at;
        let state = self.tuple(Self::expr)?;
        let mend = match width {
            1 => "write [a, b] for several heaps, or declare `position a, b`".into(),
            _ => format!("a move gives all {width}, in round brackets"),
        };
        let misfit = |count| {
            self.error_from(
                first,
                format!("positions have {width} coordinate(s), and this has {count}"),
                mend,
            )
        };
        if state.len() == width {
            Ok(state)
        } else {
            Err(misfit(state.len()))
        }
    }

    /// One item, or several in round brackets.
    pub fn tuple<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if !self.sees_tuple() {
            return Ok(vec![item(self)?]);
        }
        self.at += 1;
        let mut items = vec![item(self)?];
        // Python writes one coordinate as `(3,)`.
        if self.accept(",") && !self.sees(")") {
            items.extend(self.separated(item)?);
        }
        self.expect(
            ")",
            "separate coordinates with commas, and close the bracket",
        )
        .map(|()| items)
    }
}
