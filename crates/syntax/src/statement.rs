//! Parses the statements of the rule language and their short forms, and claims about a game.
//!
//! The name of a classic is first replaced by its rules. Then `param` statements are read, then `position`, and then the
//! rest in the order of the text. The crate's root has the grammar.

use crate::lexer::{self, Kind, Token};
use crate::lists::EXAMPLE;
use crate::mend::advised;
use crate::parser::{Name, OPENINGS, Parser, nearest, spells, spells_any};
use crate::{MAX_RULE_BYTES, NEVER_STOP, arrays, classics};
use lastmove_base::error::{Error, Result, Source};
use lastmove_base::remedy::Remedy;
use lastmove_check::{
    Array, Clause, Cond, Coordinate, Expr, Heaps, Item, ListClause, MAX_CLAUSES, MAX_COORDINATES,
    Move, Op, Param, Rule, Side, Target, Tree, is_keyword,
};
use std::ops::Range;
use std::sync::Arc;

/// Rules that do not say have this format.
const FORMAT: u8 = 1;
/// The mend for rules that name a player.
const LAST_MOVE: &str =
    "whoever makes the last move wins; if that player is to lose, write `misere`";
const SEVERAL_HEAPS: &str = "give the heaps as the position, as in [3, 5]; only if a move may change two, name them, as in `position a, b`";
const SIDES: &str = "as an example, `take 1, 2` is for both players, and `left take 1, 2; right take 2, 3` gives each their own moves";

/// The rules, the warnings about their spelling, and where each rule stands in the text.
type Remarked = (Tree, Vec<String>, Vec<Range<usize>>);

/// Parses rules. `values` gives parameters their values, as text. A parameter without one is left open.
pub fn rules(text: &str, values: &[(&str, &str)]) -> Result<Tree> {
    rules_and_remarks(text, values).map(|(game, ..)| game)
}

/// As [`rules`], with the warnings and the place of each rule.
pub fn rules_and_remarks(text: &str, values: &[(&str, &str)]) -> Result<Remarked> {
    advised(within_limit(text)?, true, |text| read_rules(text, values))
}

/// As [`rules_and_remarks`], without trying whether another spelling would mend an error.
fn read_rules(text: &str, values: &[(&str, &str)]) -> Result<Remarked> {
    let mut parser = Parser::new(text, 0..text.len(), NEVER_STOP)?;
    parser.expand_classics()?;
    let mut starts = parser.statement_starts();
    if let Some(&first) = starts.first()
        && parser.format_statement(first)?
    {
        starts.remove(0);
    }
    // Declarations hold for the whole text, wherever they stand.
    starts.sort_by_key(|&at| match &parser.tokens[at].kind {
        opening if spells(opening, "param") => 0,
        opening if spells(opening, "position") => 1,
        _ => 2,
    });
    let mut game = Tree::default();
    let mut places = Vec::new();
    // Where a statement first names a winner or a draw.
    let mut unscored_ending = None;
    for start in starts {
        parser.at = start;
        parser.statement(&mut game, values)?;
        places.resize(game.rules.len(), parser.span_from(start));
        if game.endless || game.endings.iter().any(|ending| !ending.is_scored()) {
            unscored_ending.get_or_insert(parser.span_from(start));
        }
        parser.end_statement()?;
    }
    parser.refuse_beside_score(&game, unscored_ending)?;
    if game.rules.is_empty() {
        parser.at = parser.tokens.len() - 1;
        return Err(parser.error(
            "the rules have no move",
            "write one, such as `take 2, 3, 5`",
        ));
    }
    refuse_stray_values(values, &game)?;
    Ok((game, parser.warnings, places))
}

/// Refuses a value that is for no parameter, or for one that has a value already.
fn refuse_stray_values(values: &[(&str, &str)], game: &Tree) -> Result<()> {
    let numbers = game.params.iter().map(|param| &param.name[..]);
    let params = &Vec::from_iter(numbers.chain(game.arrays.iter().map(|array| &array.name[..])));
    for (index, (name, _)) in values.iter().enumerate() {
        let Some(param) = params.iter().find(|param| stands_for(name, param, params)) else {
            return Err(Error::input(format!(
                "the rules have no parameter {name:?}; declare it with `param {name}`"
            )));
        };
        if values[..index]
            .iter()
            .any(|(other, _)| stands_for(other, param, params))
        {
            return Err(Error::input(format!(
                "the parameter {name} is given twice; a set is written {name}=2,5,7"
            )));
        }
    }
    Ok(())
}

/// A condition on the coordinates and parameters of a game, and the warnings about its spelling.
pub fn claim(text: &str, game: &Tree) -> Result<(Cond, Vec<String>)> {
    advised(within_limit(text)?, false, |text| {
        let mut parser = Parser::of_phrase(text, 0..text.len(), NEVER_STOP)?;
        parser.is_claim = true;
        parser.names.extend(game.params.iter().map(name_of_param));
        parser.params = parser.names.len();
        for coordinate in &game.position {
            parser.names.push(Name::plain(&coordinate.name));
        }
        if game.list.is_some()
            && let Some(list) = game.position.first()
        {
            parser.lists.push(list.name.clone());
            parser.has_list = true;
        }
        parser.accept_claim_opening();
        let cond = parser.cond()?;
        parser.expect_end("join conditions with `and` or `or`")?;
        Ok((cond, parser.warnings))
    })
}

/// The text, unless it is too long to be read.
fn within_limit(text: &str) -> Result<&str> {
    if text.len() > MAX_RULE_BYTES {
        return Err(Error::input(format!(
            "the text is {} bytes long, and the limit is {MAX_RULE_BYTES}",
            text.len()
        )));
    }
    Ok(text)
}

/// The name that a parameter brings into scope.
pub(crate) fn name_of_param(param: &Param) -> Name {
    Name {
        spelling: param.name.clone(),
        is_set: !matches!(param.value.as_deref(), None | Some([Item::Value(_)])),
    }
}

/// Whether the name `given` with a value means the parameter `name`. Letter case counts only if it tells parameters apart.
fn stands_for(given: &str, name: &str, params: &[&str]) -> bool {
    given == name || (given.eq_ignore_ascii_case(name) && !params.contains(&given))
}

/// Parses the text of a parameter's value, and adds to the warnings.
fn param_value(name: &str, text: &str, warnings: &mut Vec<String>) -> Result<Vec<Item>> {
    let read = |text: &str| {
        let mut parser = Parser::of_phrase(within_limit(text)?, 0..text.len(), NEVER_STOP)?;
        let set = parser.set(false)?;
        parser.expect_end("write a number, or a set such as 2,5,7")?;
        Ok((set, parser.warnings))
    };
    let (set, found) = advised(text, false, read)
        .map_err(|error| error.in_text(Source::Parameter(name.to_string())))?;
    warnings.extend(
        found
            .iter()
            .map(|warning| format!("in the value of {name}: {warning}")),
    );
    Ok(set)
}

/// The rule that `make` makes of these clauses. If one of them goes through a list, they stand round it.
fn with_own_clauses(clauses: Vec<ListClause>, make: impl FnOnce(Vec<Clause>) -> Rule) -> Rule {
    let plain = clauses.iter().map(|clause| match clause {
        ListClause::Plain(clause) => Some(clause.clone()),
        _ => None,
    });
    match plain.collect() {
        Some(plain) => make(plain),
        None => Rule::OverLists(make(Vec::new()).into(), clauses),
    }
}

impl Parser<'_> {
    /// The first token of each statement that is not empty.
    fn statement_starts(&self) -> Vec<usize> {
        let is_end = |at: usize| self.tokens[at].kind == Kind::End;
        (0..self.tokens.len())
            .filter(|&at| !is_end(at) && (at == 0 || is_end(at - 1)))
            .collect()
    }

    /// Reads `format 1` if such a statement starts at token `first`, and says whether it does. Other formats are refused.
    fn format_statement(&mut self, first: usize) -> Result<bool> {
        if !spells(&self.tokens[first].kind, "format") {
            return Ok(false);
        }
        let Token {
            kind: Kind::Number(format),
            span,
        } = &self.tokens[first + 1]
        else {
            return Ok(false);
        };
        if *format != FORMAT.into() {
            let cause = format!("this version reads format {FORMAT} of the rule language");
            return Err(Error::at(
                self.text,
                span.clone(),
                cause,
                "use a later lastmove",
            ));
        }
        self.at = first + 2;
        self.expect_end("the rules follow on a new line, or after `;`")?;
        Ok(true)
    }

    /// Passes over the words with which a theorem opens, so that one can be pasted as a claim.
    fn accept_claim_opening(&mut self) {
        for side in ["left", "right"] {
            if self.accept_all(&[side, ",", "moving", "first", ",", "loses"]) {
                break;
            }
        }
        self.accept_unless_name(&["the", "player", "to", "move", "loses"]);
        self.accept_unless_name(&["exactly", "when"]);
        self.accept_unless_name(&["when"]);
    }

    /// Puts the rules of a built-in game in the place of its name.
    fn expand_classics(&mut self) -> Result<()> {
        let mut tokens = Vec::new();
        for line in self.tokens.split_inclusive(|token| token.kind == Kind::End) {
            let span = line[0].span.start..line[line.len().saturating_sub(2)].span.end;
            match classics::find(&self.text[span.clone()]) {
                None => tokens.extend_from_slice(line),
                Some(rules) => {
                    let expansion = lexer::tokens(rules, 0..rules.len(), NEVER_STOP)?;
                    tokens.extend(expansion.into_iter().map(|token| Token {
                        span: span.clone(),
                        ..token
                    }));
                }
            }
        }
        self.tokens = tokens;
        Ok(())
    }

    /// Reads one statement into the game. Before the first that declares nothing, the position defaults to one heap, `n`.
    fn statement(&mut self, game: &mut Tree, values: &[(&str, &str)]) -> Result<()> {
        let first = self.at;
        if self.accept("param") {
            return self.param_statement(game, values);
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
            if game.unused_name("n") != "n" {
                return Err(self.error(
                    "`n` is both a parameter and the heap",
                    "rename one, or add `position heap`",
                ));
            }
            game.position.push(Coordinate {
                name: "n".into(),
                start: None,
            });
            self.names.push(Name::plain("n"));
        }
        if matches!(self.peek(), Kind::Word(word) if ["misere", "misère", "mise\u{300}re"].contains(&word.to_lowercase().as_str()))
        {
            self.at += 1;
            game.misere = true;
        } else if self.accept("symmetric") {
            game.symmetric = true;
        } else if self.sees("drop") {
            self.drop_statement(game)?;
        } else if !self.ending_statement(game)? {
            let outer = self.names.len();
            let outer_lists = self.lists.len();
            let rule = self.rule(game.position.len())?;
            game.rules.push(match self.score()? {
                Some(score) => Rule::Scored(rule.into(), score),
                None => rule,
            });
            // What the rule bound goes out of scope.
            self.names.truncate(outer);
            self.lists.truncate(outer_lists);
        }
        Ok(())
    }

    /// Reads what follows `param`: the names, which get their `values`, and perhaps a condition on them.
    fn param_statement(&mut self, game: &mut Tree, values: &[(&str, &str)]) -> Result<()> {
        self.separated(|parser| parser.param(game, values))?;
        self.params = self.names.len();
        if self.accept("where") {
            let first = self.at;
            let cond = self.cond()?;
            if cond
                .exprs()
                .iter()
                .any(|expr| expr.has_name(&|name| self.is_list(name)))
            {
                return Err(self.error_from(
                    first,
                    "the `where` of the parameters cannot read an array",
                    "put this condition on the position",
                ));
            }
            game.admits = Cond::all(game.admits.take().into_iter().chain([cond]));
            return Ok(());
        }
        self.expect_end("")
            .map_err(|error| error.with(Remedy::ValueElsewhere))
    }

    /// Reads the name of a parameter or an array into the game, and gives it its value.
    fn param(&mut self, game: &mut Tree, values: &[(&str, &str)]) -> Result<()> {
        let name = self.new_name()?;
        let text = self.given_value(&name, values);

        if let Some(has_rows) = self.array_brackets()? {
            let value = text
                .map(|text| arrays::value(within_limit(text)?, has_rows).map(Arc::new))
                .transpose()
                .map_err(|error| error.in_text(Source::Parameter(name.to_string())))?;
            self.bind_array(&name, has_rows);
            game.arrays.push(Array {
                name,
                has_rows,
                value,
            });
            return Ok(());
        }

        let value = text.map(|text| param_value(&name, text, &mut self.warnings));
        let param = Param {
            value: value.transpose()?,
            name,
        };
        self.names.push(name_of_param(&param));
        game.params.push(param);
        Ok(())
    }

    /// The value given under this name, or else under another letter case of it that the rules do not use.
    fn given_value<'v>(&self, name: &str, values: &[(&str, &'v str)]) -> Option<&'v str> {
        if let Some(&(_, text)) = values.iter().find(|(given, _)| *given == name) {
            return Some(text);
        }
        let is_used = |word: &str| {
            self.tokens
                .iter()
                .any(|token| token.kind == Kind::Word(word))
        };
        let &(_, text) = values
            .iter()
            .find(|(given, _)| given.eq_ignore_ascii_case(name) && !is_used(given))?;
        Some(text)
    }

    /// Whether the statement has had an `if` or a `where`.
    fn is_in_condition(&self) -> bool {
        let earlier = self.tokens[..self.at].iter().rev();
        earlier
            .take_while(|token| token.kind != Kind::End)
            .any(|token| spells_any(&token.kind, &["if", "where"]))
    }

    /// Fails unless the statement ends here, with the advice that fits what stands there instead.
    fn end_statement(&self) -> Result<()> {
        let span = self.span_from(self.at);
        let refusal = |mend| self.unexpected("nothing more", mend);

        Err(match self.peek() {
            Kind::End => return Ok(()),
            _ if self.sees("when") || self.sees("where") => {
                refusal("a rule's condition starts with `if`").or_write(span, "if", "")
            }
            _ if self.sees("else") || self.sees("otherwise") => {
                refusal("write a second rule, with the opposite condition")
            }
            _ if self.sees(",") && self.is_in_condition() => {
                refusal("join conditions with `and` or `or`")
                    .or_write(span.clone(), " and", "if both must hold")
                    .or_write(span, " or", "if one is enough")
            }
            Kind::Sign("not") if &self.text[span.clone()] == "!" => {
                refusal("there is no factorial; list the numbers, as in `1, 2, 6, 24`")
            }
            _ if self.sees_any(&OPENINGS) => {
                let space = self.tokens[self.at - 1].span.end..span.start;
                refusal("separate statements with `;`").or_write(space, "; ", "")
            }
            _ => refusal("a rule ends here, or goes on with `for` or `if`"),
        })
    }

    /// Reads what follows `position`: the coordinates, and perhaps a condition on them.
    fn position_statement(&mut self, game: &mut Tree) -> Result<()> {
        let first = self.at;
        let bracketed = self.accept("(");
        game.list = self.list_kind()?;
        self.has_list = game.list.is_some();
        let mut is_list = self.has_list;
        game.position = self.separated(|parser| {
            let coordinate = parser.coordinate(is_list);
            // Only the first can be the list.
            is_list = false;
            coordinate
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
        game.domain = self.optional("where", Self::cond)?;
        Ok(())
    }

    /// Reads the name of a coordinate and brings it into scope. A number may have its starting value, as in `k = n-1`.
    fn coordinate(&mut self, is_list: bool) -> Result<Coordinate> {
        let first = self.at;
        if self.list_kind()?.is_some() {
            return Err(self.error_from(
                first,
                "a position has one list, which comes first",
                "write `position row a, k`",
            ));
        }
        let name = self.new_name()?;
        let start = if is_list {
            None
        } else {
            self.optional("=", Self::expr)?
        };
        self.bind(&name, is_list);
        Ok(Coordinate { name, start })
    }

    /// Reads a code, a `move` or a `take`, for positions of `width` coordinates.
    fn rule(&mut self, width: usize) -> Result<Rule> {
        let first = self.at;
        let hex = self.accept("hex");
        if hex || self.accept("octal") || matches!(self.peek(), Kind::Pointed(_)) {
            let code = self.code(hex)?;
            if width != 1 {
                return Err(self.error_from(
                    first,
                    "a code is for heaps of one coordinate",
                    "write its moves with `move`",
                ));
            }
            return Ok(Rule::Code(code));
        }
        let side = if self.accept("left") {
            Some(Side::Left)
        } else if self.accept("right") {
            Some(Side::Right)
        } else {
            None
        };
        if self.accept("move") {
            return self.move_rule(side, width);
        }
        if !self.accept("take") {
            self.short_form(side.is_some())?;
        }
        if self.has_list {
            return Err(self.error_from(
                first,
                "a rule for a list says which entry it changes",
                format!("write it like `{EXAMPLE}`"),
            ));
        }
        self.take_rule(side)
    }

    /// Reads what follows `move`.
    fn move_rule(&mut self, side: Option<Side>, width: usize) -> Result<Rule> {
        if self.has_list {
            return self.list_move(side, width - 1).map(Rule::OnList);
        }
        let mut statement = self.tokens[self.at..]
            .iter()
            .take_while(|token| token.kind != Kind::End);
        if let Some(arrow) = statement.position(|token| token.kind == Kind::Sign("->")) {
            self.at += arrow;
            return Err(self.unexpected("a target", ""));
        }
        let (target, clauses) = self.with_clauses(|parser| parser.target(width))?;
        Ok(with_own_clauses(clauses, |clauses| {
            Rule::Move(Move {
                side,
                target,
                clauses,
            })
        }))
    }

    /// Reads what follows `take`.
    fn take_rule(&mut self, side: Option<Side>) -> Result<Rule> {
        self.accept_unless_name(&["away"]);
        if self.accept("all") {
            self.expect("but", "write `take all but 2, 3`; `take n` takes the whole heap, and `take 1..` any amount")?;
            let set = self.set(false)?;
            // "All but 2 stones" leaves 2, where `all but 2` forbids taking 2.
            self.expect_end("`take all but 2` takes any amount except 2; to leave 2 stones write `move 2 if n > 2`")?;
            return Ok(Rule::TakeAllBut { side, set });
        }
        if self.sees_entries() {
            let first = self.at;
            let list = self.list()?;
            let each = self.free_name();
            let error = self.error_from(
                first,
                "this is a list, and an amount is needed here",
                "go through it with `for`",
            );
            return Err(error.or_write(
                self.span_from(first),
                format!("{each} for {each} in {list}"),
                "",
            ));
        }

        let (set, clauses) = self.with_clauses(|parser| {
            let set = parser.set(true)?;
            parser.accept_stones();
            Ok(set)
        })?;
        Ok(with_own_clauses(clauses, |clauses| Rule::Take {
            side,
            set,
            clauses,
        }))
    }

    /// Fails unless a set comes next that may stand without its `take`, as in `1, 3` or `S = {1, 3}`. Moves over the `S =`.
    fn short_form(&mut self, after_side: bool) -> Result<()> {
        match (self.peek(), self.ahead(1)) {
            _ if after_side => Err(self.unexpected("`take` or `move`", "as in `left take 1, 3`")),
            (Kind::Number(_), Kind::End) => {
                let span = self.span_from(self.at);
                let number = &self.text[span.clone()];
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
            (Kind::Word(word), _) => Err(self.unknown_opening(word)),
            _ => Err(self.unexpected("a rule", "such as `take 2, 3, 5`")),
        }
    }

    /// The error for a statement that starts with `word`, which is the next token.
    fn unknown_opening(&self, word: &str) -> Error {
        let cause = format!("no rule starts with `{}`", self.text_from(self.at));
        let names_player = spells_any(
            self.ahead(1),
            &["take", "takes", "move", "moves", "may", "can"],
        );
        let error = if names_player {
            self.error(cause, SIDES)
        } else if word.eq_ignore_ascii_case("last") {
            self.error(cause, LAST_MOVE)
        } else if spells_any(self.ahead(1), &["heaps", "piles"]) {
            self.error(cause, SEVERAL_HEAPS)
        } else {
            self.error(cause, "").with(Remedy::KnownStart)
        };
        let span = self.span_from(self.at);
        let classics = classics::ALL.iter().map(|(name, _)| *name);
        if let Some(meant) = nearest(
            word,
            OPENINGS.into_iter().chain(["endless"]).chain(classics),
        ) && !meant.eq_ignore_ascii_case(word)
        {
            return error.or_write(span, meant, "");
        }
        if ["range", "powers", "divisors", "digits", "primes"].contains(&word) {
            return error.or_write(span.start..span.start, "take ", "");
        }
        error
    }

    /// The names that follow a `for` in the rest of the statement, up to one more than a rule may have.
    fn names_bound_ahead(&self) -> Vec<Name> {
        let mut names = Vec::new();
        for pair in self.tokens[self.at..].windows(2) {
            if pair[0].kind == Kind::End || names.len() > MAX_CLAUSES {
                break;
            }
            if spells(&pair[0].kind, "for")
                && let Kind::Word(name) = pair[1].kind
                && !is_keyword(name)
            {
                names.push(Name::plain(name));
            }
        }
        names
    }

    /// Reads the head of a rule and its clauses. The head sees all the names that they bind, and a clause those bound before it.
    fn with_clauses<T>(
        &mut self,
        head: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Vec<ListClause>)> {
        let outer = self.names.len();
        self.names.extend(self.names_bound_ahead());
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
            clauses.push(self.list_clause()?);
        }
        Ok((head, clauses))
    }

    /// Reads what a move leads to: one position, or heaps in square brackets with perhaps a number of copies.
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

        let heaps = if self.sees("]") {
            Vec::new()
        } else {
            self.separated(|parser| parser.heap_or_run(width))?
        };
        self.expect("]", "separate heaps with commas, and close the bracket")?;
        let first = self.at;
        let copies = self.optional("*", Self::expr)?;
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

    /// Reads one heap of a target, or a run of heaps such as `1..n-1`.
    fn heap_or_run(&mut self, width: usize) -> Result<Heaps> {
        let mut state = self.state(width)?;
        if width == 1 && self.accept_any(&["..", "to"]) {
            return Ok(Heaps::Run(state.remove(0), self.expr()?));
        }
        Ok(Heaps::State(state))
    }

    /// Reads the coordinates of one position, which must be `width` many.
    fn state(&mut self, width: usize) -> Result<Vec<Expr>> {
        let first = self.at;
        let state = self.tuple(Self::expr)?;
        let count = state.len();
        if count == width {
            return Ok(state);
        }
        let mend = match width {
            1 => "write [a, b] for several heaps, or declare `position a, b`".into(),
            _ => format!("a move gives all {width}, in round brackets"),
        };
        Err(self.error_from(
            first,
            format!("positions have {width} coordinate(s), and this has {count}"),
            mend,
        ))
    }

    /// Reads one item, or several in round brackets.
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
        )?;
        Ok(items)
    }
}
