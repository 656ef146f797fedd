//! Rows and bags: their declaration, patterns, comprehensions and folds. Each word stands where a heap game has an error.

use crate::expr::Parsed;
use crate::lexer::Kind;
use crate::parser::{Parser, spells};
use lastmove_base::error::{Error, Result};
use lastmove_check::{
    Binder, Clause, Comprehension, Cond, Dropped, Expr, Fold, List, ListClause, ListKind, ListMove,
    ListPiece, MAX_CLAUSES, Relation, Side, Tree, View, is_keyword,
};

const FOLDS: [Fold; 11] = {
    use Fold::*;
    [
        Len, Sum, Min, Max, Gcd, Xor, Repeats, First, Last, Lead, Argmin,
    ]
};
const VIEWS: [View; 7] = [
    View::Reverse,
    View::Sorted,
    View::OddPlaces,
    View::EvenPlaces,
    View::Gaps,
    View::Counts,
    View::Columns,
];
const MAX_LIST_NESTING: usize = 16;
const MAX_PATTERN: usize = 32;
pub const EXAMPLE: &str = "move (x, ...r) -> (x-k, ...r) for k in 1..x";

impl Parser<'_> {
    /// `row`, `signed bag` and the like, if a name follows.
    pub fn list_kind(&mut self) -> Result<Option<ListKind>> {
        let is_name =
            |kind: &Kind| matches!(kind, Kind::Word(word) if !word.eq_ignore_ascii_case("where"));
        let signed = self.sees("signed") && is_name(self.ahead(1));
        let (word, name) = (
            self.ahead(signed.into()),
            self.ahead(1 + usize::from(signed)),
        );
        let Some(kind) = ["bag", "row"]
            .iter()
            .position(|own| spells(word, own))
            .filter(|_| is_name(name))
        else {
            let is_meant = signed
                || (is_name(name)
                    && ["list", "array", "multiset"]
                        .iter()
                        .any(|own| spells(word, own)));
            let refusal = || {
                self.error(
                    "a list is a `row`, which has an order, or a `bag`",
                    "write `position row a`",
                )
            };
            return if is_meant { Err(refusal()) } else { Ok(None) };
        };
        self.at += 1 + usize::from(signed);
        Ok(Some(ListKind {
            is_row: kind == 1,
            signed,
            drop: None,
        }))
    }

    pub fn drop_statement(&mut self, game: &mut Tree) -> Result<()> {
        let first = self.at;
        self.at += 1;
        let Some(kind) = &mut game.list else {
            return Err(self.error_from(
                first,
                "`drop` needs a list",
                "declare `position row a` or `position bag a`",
            ));
        };
        match self
            .sum()?
            .value
            .filter(|size| i64::try_from(size).is_ok_and(|size| size >= 0 || kind.signed))
        {
            Some(size) if kind.drop.is_none() => {
                kind.drop = Some(Dropped(size));
                Ok(())
            }
            _ => Err(self.error_from(
                first,
                "`drop` names one size that an entry can have",
                "write `drop 0`, once",
            )),
        }
    }

    pub fn is_list(&self, word: &str) -> bool {
        self.resolve(word)
            .is_some_and(|(name, _)| self.lists.contains(name))
    }

    /// The first token that passes the test, from `start` on and outside further brackets, before the enclosing ones close.
    fn beside(&self, start: usize, test: impl Fn(&Kind) -> bool) -> Option<usize> {
        let mut depth = 0usize;
        for (at, token) in self
            .tokens
            .iter()
            .enumerate()
            .skip(start)
            .take_while(|(_, own)| own.kind != Kind::End)
        {
            match token.kind {
                Kind::Sign("(" | "[" | "{") => depth += 1,
                Kind::Sign(")" | "]" | "}") => depth = depth.checked_sub(1)?,
                _ if depth == 0 && test(&token.kind) => return Some(at),
                _ => {}
            }
        }
        None
    }

    /// Whether the brackets that open at this token have one of these words or signs directly inside.
    fn opens_with(&self, at: usize, signs: &[&str]) -> bool {
        self.tokens[at].kind == Kind::Sign("(")
            && self
                .beside(at + 1, |kind| signs.iter().any(|own| spells(kind, own)))
                .is_some()
    }

    fn view_at(&self, at: usize) -> Option<View> {
        let is_called = self
            .tokens
            .get(at + 1)
            .is_some_and(|next| next.kind == Kind::Sign("("));
        VIEWS
            .into_iter()
            .find(|view| is_called && spells(&self.tokens[at].kind, &view.name()))
    }

    /// Whether what starts at this token can only be a list.
    fn is_list_at(&self, at: usize) -> bool {
        match self.tokens[at].kind {
            Kind::Word(word) => self.is_list(word) || self.view_at(at).is_some(),
            Kind::Sign("(") => {
                self.opens_with(at, &[",", "...", "for"])
                    || self.tokens[at + 1].kind == Kind::Sign(")")
            }
            _ => false,
        }
    }

    /// Whether the brackets at the cursor hold a condition. Those of a function or a comprehension do not count.
    pub fn brackets_hold_condition(&self) -> bool {
        let (mut at, mut depth) = (self.at, 0usize);
        while self.sees("(") && self.tokens[at].kind != Kind::End {
            let kind = &self.tokens[at].kind;
            if self.relates(kind) {
                return true;
            } else if matches!(kind, Kind::Word(word) if !["and", "or", "not"].iter().any(|own| word.eq_ignore_ascii_case(own)))
                && self.tokens[at + 1].kind == Kind::Sign("(")
            {
                at = self.closing(at + 1) - 1;
                depth += 1;
            }
            depth = depth + usize::from(*kind == Kind::Sign("("))
                - usize::from(*kind == Kind::Sign(")"));
            if depth == 0 {
                break;
            }
            at += 1;
        }
        false
    }

    /// The token that closes the round bracket at this one, or else the end.
    fn closing(&self, open: usize) -> usize {
        let mut depth = 0;
        let closes = |kind: &Kind| {
            depth += i32::from(*kind == Kind::Sign("(")) - i32::from(*kind == Kind::Sign(")"));
            depth == 0 || *kind == Kind::End
        };
        open + self.tokens[open..]
            .iter()
            .map(|own| &own.kind)
            .position(closes)
            .unwrap_or(0)
    }

    /// `None` if no fold comes next. `min(x, y)` is none.
    pub fn fold(&mut self) -> Result<Option<Parsed>> {
        let fold = FOLDS
            .into_iter()
            .find(|fold| self.sees(&fold.name()) && spells(self.ahead(1), "("));
        let Some(fold) = fold.filter(|_| !self.lists.is_empty()) else {
            return Ok(None);
        };
        if is_keyword(&fold.name())
            && !self.opens_with(self.at + 1, &["...", "for"])
            && !self.is_list_at(self.at + 2)
        {
            return Ok(None);
        }
        self.at += 1;
        Ok(Some(Parsed::new(fold.of(self.list()?), None)))
    }

    /// `distinct(a)`, if that comes next.
    pub fn distinct(&mut self) -> Result<Option<Cond>> {
        if self.lists.is_empty() || !self.accept_idle(&["distinct"]) {
            return Ok(None);
        }
        Ok(Some(
            Fold::Repeats
                .of(self.list()?)
                .is(Relation::Eq, Expr::int(0)),
        ))
    }

    /// After `in`: that the member is an entry, if a list comes next.
    pub fn among_entries(&mut self, member: &Expr) -> Result<Option<Cond>> {
        if !self.sees_entries() {
            return Ok(None);
        }
        let name = Expr::name(&self.free_name());
        let equal = self.list()?.each(
            &name.to_string(),
            name.clone(),
            Some(name.is(Relation::Eq, member.clone())),
        );
        Ok(Some(Fold::Len.of(equal).is(Relation::Gt, Expr::int(0))))
    }

    /// After `in`, where `(1, 2)` is a set.
    fn sees_entries(&self) -> bool {
        let is_set =
            self.sees("(") && !self.opens_with(self.at, &["for"]) && !spells(self.ahead(1), "...");
        !self.lists.is_empty() && !is_set && self.is_list_at(self.at)
    }

    fn list(&mut self) -> Result<List> {
        if self.list_nesting == MAX_LIST_NESTING {
            return Err(self.error(
                "lists are nested too deeply",
                format!("the limit is {MAX_LIST_NESTING} levels"),
            ));
        }
        self.list_nesting += 1;
        let outer = (
            std::mem::take(&mut self.exact),
            std::mem::take(&mut self.mod_ends),
        );
        let list = self.nested(Self::bare_list);
        (self.exact, self.mod_ends) = outer;
        self.list_nesting -= 1;
        list
    }

    fn bare_list(&mut self) -> Result<List> {
        if let Some(view) = self.view_at(self.at) {
            self.at += 1;
            return Ok(view.of(self.list()?));
        } else if let Kind::Word(word) = *self.peek() {
            return match self.resolve(word).map(|(name, _)| name.clone()) {
                Some(name) if self.lists.contains(&name) => {
                    Ok(List::Name(name)).inspect(|_| self.at += 1)
                }
                Some(name) => Err(self.error(
                    format!("`{name}` is a number, and a list is needed here"),
                    format!("a list of one entry is written `({name},)`"),
                )),
                None => Err(self.unknown_name(word)),
            };
        } else if !self.sees("(") {
            let error = self.unexpected(
                "a list",
                "a list goes in round brackets, as in `(x-1, ...r)`",
            );
            return Err(error);
        }
        if self.opens_with(self.at, &["for"]) {
            let (each, high) = self.comprehension()?;
            let refusal = || {
                self.error_from(
                    self.at - 1,
                    "a range makes this a set of lists",
                    "go through it with `for t in (…)`",
                )
            };
            return if high.is_some() {
                Err(refusal())
            } else {
                Ok(List::Each(each.into()))
            };
        }
        self.at += 1;
        let (mut pieces, mut ends) = (Vec::new(), Vec::new());
        while !self.accept(")") {
            let first = self.at;
            if self.accept("...") || self.accept("*") {
                pieces.push(ListPiece::Spread(self.list()?));
            } else if self.is_list_at(self.at) {
                let inner = self.list()?;
                if pieces.is_empty() && self.accept(")") {
                    return Ok(inner);
                }
                let start = self.span_from(first).start;
                let error = self.error_from(
                    first,
                    "this is a list, and an entry is needed here",
                    "put `...` before it",
                );
                return Err(error.or_write(start..start, "...", "for its entries"));
            } else {
                pieces.push(ListPiece::Entry(self.expr()?));
            }
            ends.push(self.at);
            if !self.sees(")") {
                self.expect(",", "separate entries with commas, and close the bracket")?;
            }
        }
        self.refuse_grouped_digits(&ends)
            .map(|()| List::Pieces(pieces))
    }

    /// With the upper end of its value, if that is a range. Its name is read first, because the value uses it.
    fn comprehension(&mut self) -> Result<(Comprehension, Option<Expr>)> {
        let start = self.at + 1;
        let word = self
            .beside(start, |kind| spells(kind, "for"))
            .unwrap_or(start);
        self.at = word + 1;
        let hides = matches!(*self.peek(), Kind::Word(name) if !self.is_list(name) && self.names[self.params..].iter().any(|(own, _)| own == name));
        let name = match *self.peek() {
            Kind::Word(name) if hides => Ok(name.to_owned()).inspect(|_| self.at += 1),
            _ => self.new_name(),
        }?;
        self.expect("in", "write `(x-1 for x in a)`")?;
        if !self.is_list_at(self.at) {
            return Err(self.unexpected(
                "a list",
                "inside brackets, `for` goes through a list, as in `(x-1 for x in a)`",
            ));
        }
        let (of, outer) = (self.list()?, self.names.len());
        self.names.extend((!hides).then(|| (name.clone(), false)));
        let test = self.accept("if").then(|| self.cond()).transpose()?;
        self.expect(")", "a list has one `for`, and perhaps one `if`")?;
        let end = std::mem::replace(&mut self.at, start);
        let (value, high) = (
            self.expr()?,
            (self.accept("..") || self.accept("to"))
                .then(|| self.expr())
                .transpose()?,
        );
        if self.at != word {
            return Err(self.unexpected(
                "`for`",
                "beside other entries, write `(y, ...(x-1 for x in a))`",
            ));
        }
        self.at = end;
        self.names.truncate(outer);
        Ok((
            Comprehension {
                value,
                name,
                of,
                test,
            },
            high,
        ))
    }

    fn bind(&mut self, name: &str, is_list: bool) {
        self.names.push((name.into(), false));
        self.lists.extend(is_list.then(|| name.into()));
    }

    fn pattern(&mut self) -> Result<Vec<Binder>> {
        let (first, mut pattern) = (self.at, Vec::new());
        self.expect("(", "a pattern goes in round brackets, as in `(x, ...r)`")?;
        while !self.accept(")") {
            let is_stretch = self.accept("...") || self.accept("*");
            let is_taken = |word: &str| pattern.iter().any(|own: &Binder| own.name == word);
            if !matches!(*self.peek(), Kind::Word(word) if !is_taken(word))
                && !is_stretch
                && *self.peek() != Kind::End
            {
                let mend = "name each entry, and compare it after `if`, as in `(x, y, ...r) -> r if x == y`";
                return Err(self.error(
                    "a pattern holds only new names, and matches only the list",
                    mend,
                ));
            }
            let name = self.new_name()?;
            self.bind(&name, is_stretch);
            pattern.push(Binder { name, is_stretch });
            if pattern.len() > MAX_PATTERN {
                return Err(self.error_from(
                    first,
                    "this pattern is too long",
                    format!("the limit is {MAX_PATTERN} names"),
                ));
            } else if !self.sees(")") {
                self.expect(",", "separate names with commas, and close the bracket")?;
            }
        }
        self.expect("->", "the target follows the pattern")
            .map(|()| pattern)
    }

    fn list_clause(&mut self) -> Result<ListClause> {
        if self.accept("if") {
            return Ok(ListClause::Plain(Clause::If(self.cond()?)));
        }
        self.at += 1;
        let name = self.new_name()?;
        self.expect("in", "write `for k in 1..x`")?;
        let clause = if self.opens_with(self.at, &["for"]) {
            match self.comprehension()? {
                (low, Some(high)) => ListClause::Between(name.clone(), low.into(), high),
                (each, None) => ListClause::Entries(name.clone(), List::Each(each.into())),
            }
        } else if self.sees_entries() {
            ListClause::Entries(name.clone(), self.list()?)
        } else {
            ListClause::Plain(Clause::For(name.clone(), self.set(false)?))
        };
        self.bind(&name, matches!(clause, ListClause::Between(..)));
        Ok(clause)
    }

    /// The whole position: the list, and so many numbers.
    fn list_target(&mut self, numbers: usize) -> Result<(List, Vec<Expr>)> {
        if numbers == 0 {
            return Ok((self.list()?, Vec::new()));
        }
        let first = self.at;
        let misfit = |parser: &Self| {
            let cause = format!(
                "a position is the list and {numbers} number(s), and a move gives them all"
            );
            parser.error_from(
                first,
                cause,
                "write the list in brackets of its own, as in `((x-1, ...r), 0)`",
            )
        };
        if !self.accept("(") || !(self.sees("(") || self.is_list_at(self.at)) {
            return Err(misfit(self));
        }
        let list = self.list()?;
        let rest = if self.accept(",") {
            self.separated(Self::expr)?
        } else {
            Vec::new()
        };
        self.expect(
            ")",
            "separate coordinates with commas, and close the bracket",
        )?;
        if rest.len() == numbers {
            Ok((list, rest))
        } else {
            Err(misfit(self))
        }
    }

    /// What follows `move`. The clauses are read before the target, which uses their names.
    pub fn list_move(&mut self, side: Option<Side>, numbers: usize) -> Result<ListMove> {
        let pattern = self
            .beside(self.at, |kind| spells(kind, "->"))
            .map(|_| self.pattern())
            .transpose()?;
        let (start, mut clauses) = (self.at, Vec::new());
        let first_clause = self.beside(start, |kind| spells(kind, "for") || spells(kind, "if"));
        self.at = first_clause.unwrap_or(start);
        while first_clause.is_some() && (self.sees("for") || self.sees("if")) {
            if clauses.len() == MAX_CLAUSES {
                return Err(self.error(
                    "this rule has too many clauses",
                    format!("the limit is {MAX_CLAUSES}"),
                ));
            }
            clauses.push(self.list_clause()?);
        }
        let end = std::mem::replace(&mut self.at, start);
        let (list, numbers) = self.list_target(numbers)?;
        match first_clause {
            Some(at) if at == self.at => self.at = end,
            Some(_) if self.sees("score") => return Err(self.misplaced_score()),
            Some(_) => return Err(self.unexpected("`for` or `if`", "a move has one target")),
            None => {}
        }
        Ok(ListMove {
            side,
            pattern,
            list: Some(list),
            numbers,
            clauses,
            score: self.score()?,
        })
    }

    pub fn score(&mut self) -> Result<Option<Expr>> {
        let first = self.at;
        let score = self.accept("score").then(|| self.expr()).transpose()?;
        if score.is_some() && (self.sees("for") || self.sees("if")) {
            self.at = first;
            return Err(self.misplaced_score());
        }
        Ok(score)
    }

    fn misplaced_score(&self) -> Error {
        self.error(
            "`score` comes last in a rule",
            "put it after the clauses, as in `move n-k for k in 1..3 score k`",
        )
    }

    /// For a list's name where a number is needed.
    pub fn not_a_number(&self, name: &str) -> Error {
        let mend = format!(
            "take a fold of it, such as len({name}), sum({name}), min({name}) or first({name})"
        );
        self.error(
            format!("`{name}` is a list, and a number is needed here"),
            mend,
        )
    }
}
