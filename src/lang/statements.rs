//! The grammar of statements.

use std::sync::Arc;

use super::Diagnostic;
use super::lexer::Sort;
use super::parser::{A_STATEMENT, Parsed, Parser, Wanted};
use super::syntax::{
    Board, Body, Change, Claim, Expr, Form, Manner, Piece, Pinned, Route, Side, Statement, StatementKind,
    Style, Tree,
};
use crate::board::{Outline, Symmetries, Wrap};

pub fn parse(text: &str) -> Result<Tree, Diagnostic> {
    let mut parser = Parser::new(text);
    let mut statements = Vec::new();
    while parser.peek().sort != Sort::End {
        statements.push(parser.statement()?);
    }
    Ok(Tree { statements, names: parser.names })
}

impl Parser<'_> {
    fn statement(&mut self) -> Parsed<Statement> {
        let (first, token) = (self.position(), self.peek());
        let rest: fn(&mut Self) -> Parsed<StatementKind> = match self.spelling(token) {
            "param" => Self::param,
            "board" => Self::board,
            "piece" => |parser| parser.piece().map(StatementKind::Piece),
            "tile" => |parser| parser.tile().map(StatementKind::Piece),
            "layer" => Self::layer,
            "route" => Self::route,
            "let" => Self::definition,
            "require" => Self::require,
            "expect" => Self::expectation,
            "maximal" => |parser| parser.extremal(Change::Add),
            "minimal" => |parser| parser.extremal(Change::Remove),
            "show" => Self::show,
            "without" => Self::without,
            "minimize" => |parser| parser.expression().map(StatementKind::Minimize),
            "maximize" => |parser| parser.expression().map(StatementKind::Maximize),
            "distinct" => {
                |parser| parser.expect("by").and_then(|()| parser.expression()).map(StatementKind::Distinct)
            }
            "interchangeable" => |parser| parser.expression().map(StatementKind::Interchangeable),
            "symmetry" => Self::symmetry,
            "pin" => Self::pin,
            "case" => Self::case,
            "claim" => Self::claim,
            _ => {
                self.want(A_STATEMENT);
                return Err(self.unexpected());
            }
        };
        self.advance();
        let brace = || (0..).find(|&n| matches!(self.ahead(n).sort, Sort::Symbol("{") | Sort::End));
        let heading = matches!(token.sort, Sort::Keyword("case" | "layer")).then(brace).flatten();
        let kind = rest(self)?;
        let (text, span) = self.one_line(first, heading.map_or(self.position(), |length| first + 1 + length));
        Ok(Statement { kind, span, line: token.line as usize, text })
    }

    /// The expression after `word`, if that comes next.
    fn introduced_by(&mut self, word: &'static str) -> Parsed<Option<Expr>> {
        self.accept(word).then(|| self.expression()).transpose()
    }

    fn show(&mut self) -> Parsed<StatementKind> {
        let (label, value) = (self.any_label()?, self.expression()?);
        let manner = if self.accept("as") {
            Some(Manner::As(self.one_of(&Style::WORDS)?))
        } else if self.accept("at") {
            Some(Manner::At(self.one_of(&Side::WORDS)?))
        } else {
            None
        };
        Ok(StatementKind::Show { label, value, manner })
    }

    fn one_of<T: Copy>(&mut self, words: &[(&'static str, T)]) -> Parsed<T> {
        let found = words.iter().find(|(word, _)| self.accept(word));
        found.map(|&(_, meaning)| meaning).ok_or_else(|| self.unexpected())
    }

    fn param(&mut self) -> Parsed<StatementKind> {
        let name = self.name()?;
        self.expect("=")?;
        Ok(StatementKind::Param { name, value: self.expression()? })
    }

    fn board(&mut self) -> Parsed<StatementKind> {
        let outline = self.outline();
        let mut sides = vec![self.expression()?];
        if outline != Outline::Rectangle {
            let holes = self.introduced_by("except")?;
            return Ok(StatementKind::Board(Board { outline, sides, wrap: Wrap::None, holes }));
        }
        while sides.len() < 3 && self.accept("by") {
            sides.push(self.expression()?);
        }
        if let [Expr { form: Form::Integer(_), .. }] = sides[..] {
            return Err(self.unexpected());
        }
        if self.spelling(self.peek()) == "by" {
            return Err(self.peek().span.mistake("a board has at most three axes").note(
                "for a fourth, give each of its values a kind in a layer of its own, as in \
                 `layer one { piece A } layer two { piece B }`, and state the rules with `file`, `rank` and `level`",
            ));
        }
        let holes = self.introduced_by("except")?;
        let wraps = [
            ("torus", Wrap::Torus),
            ("cylinder", Wrap::Cylinder),
            ("mobius", Wrap::Mobius),
            ("klein", Wrap::Klein),
        ];
        let wrap = wraps.into_iter().find(|(word, _)| self.accept(word)).map_or(Wrap::None, |(_, wrap)| wrap);
        let holes = if holes.is_some() { holes } else { self.introduced_by("except")? };
        Ok(StatementKind::Board(Board { outline, sides, wrap, holes }))
    }

    /// `hexagon` and `triangle` may also be names, as in `board triangle - 1 by 2`.
    fn outline(&mut self) -> Outline {
        let outline = match self.spelling(self.peek()) {
            "hexagon" => Outline::Hexagon,
            "triangle" => Outline::Triangle,
            _ => return Outline::Rectangle,
        };
        if self.looks_like(|parser| parser.expression().is_ok() && parser.accept("by")) {
            return Outline::Rectangle;
        }
        self.advance();
        outline
    }

    fn family(&mut self) -> Parsed<Option<Expr>> {
        let family = self.introduced_by("[")?;
        if family.is_some() {
            self.expect("]")?;
        }
        Ok(family)
    }

    fn piece(&mut self) -> Parsed<Piece> {
        Ok(Piece { name: self.name()?, family: self.family()?, body: Body::Moves(self.introduced_by("=")?) })
    }

    fn tile(&mut self) -> Parsed<Piece> {
        let (name, family) = (self.name()?, self.family()?);
        self.expect("=")?;
        let shape = self.expression()?;
        let ways =
            [("one_sided", Symmetries { turns: true, ..Symmetries::NONE }), ("fixed", Symmetries::NONE)];
        let ways = ways.into_iter().find(|(word, _)| self.accept(word)).map(|(_, ways)| ways);
        Ok(Piece { name, family, body: Body::Shape(shape, ways.unwrap_or_default()) })
    }

    fn layer(&mut self) -> Parsed<StatementKind> {
        let name = self.name()?;
        self.expect("{")?;
        let mut pieces = Vec::new();
        loop {
            if self.accept("piece") {
                pieces.push(self.piece()?);
            } else if self.accept("tile") {
                pieces.push(self.tile()?);
            } else {
                return self.expect("}").map(|()| StatementKind::Layer { name, pieces });
            }
        }
    }

    fn route(&mut self) -> Parsed<StatementKind> {
        let (name, family) = (self.name()?, self.family()?);
        self.expect("=")?;
        let moves = self.expression()?;
        let (from, to) = (self.introduced_by("from")?, self.introduced_by("to")?);
        let closed = from.is_none() && to.is_none() && self.accept("closed");
        let undirected = from.is_none() && to.is_none() && !closed && self.accept("undirected");
        if let "from" | "to" | "closed" | "undirected" = self.spelling(self.peek()) {
            let forms =
                "a route is `closed`, or `undirected`, or has `from` and then `to`, each at most once";
            return Err(self.peek().span.mistake(forms));
        }
        Ok(StatementKind::Route(Route { name, family, moves, from, to, closed, undirected }))
    }

    fn definition(&mut self) -> Parsed<StatementKind> {
        let name = self.name()?;
        let arguments = self.accept("(").then(|| self.separated(")", Self::name)).transpose()?;
        self.expect("=")?;
        Ok(StatementKind::Let { name, arguments, value: self.expression()? })
    }

    fn any_label(&mut self) -> Parsed<Option<Arc<str>>> {
        (self.peek().sort == Sort::Text).then(|| self.label("a label").map(Into::into)).transpose()
    }

    fn require(&mut self) -> Parsed<StatementKind> {
        Ok(StatementKind::Require {
            label: self.any_label()?,
            rule: self.expression()?,
            loops: self.loops()?,
        })
    }

    fn expectation(&mut self) -> Parsed<StatementKind> {
        Ok(StatementKind::Expect {
            label: self.any_label()?,
            condition: self.expression()?,
            loops: self.loops()?,
        })
    }

    fn extremal(&mut self, change: Change) -> Parsed<StatementKind> {
        Ok(StatementKind::Extremal { label: self.any_label()?, change, kinds: self.expression()? })
    }

    fn without(&mut self) -> Parsed<StatementKind> {
        let (mut labels, mut objective) = (Vec::new(), None);
        loop {
            let span = self.peek().span;
            if self.accept("objective") {
                objective = Some(span);
            } else {
                labels.push(self.quoted(Sort::Text, "a rule's label in quotes")?);
            }
            if !self.accept(",") {
                return Ok(StatementKind::Without { labels, objective });
            }
        }
    }

    fn label(&mut self, description: &'static str) -> Parsed<String> {
        let span = self.quoted(Sort::Text, description)?;
        self.expect(":")?;
        Ok(self.slice(span).to_string())
    }

    fn symmetry(&mut self) -> Parsed<StatementKind> {
        let mut sorts = Symmetries::NONE;
        if self.accept("none") {
            return Ok(StatementKind::Symmetry(sorts));
        }
        loop {
            if self.accept("turns") {
                sorts.turns = true;
            } else if self.accept("reflections") {
                (sorts.turns, sorts.reflections) = (true, true);
            } else {
                self.expect("shifts")?;
                sorts.shifts = true;
            }
            if !self.accept(",") {
                return Ok(StatementKind::Symmetry(sorts));
            }
        }
    }

    fn pin(&mut self) -> Parsed<StatementKind> {
        let mut pinned = Pinned::NONE;
        if self.accept("none") {
            return Ok(StatementKind::Pin(pinned));
        }
        loop {
            if self.accept("optimum") {
                pinned.optimum = true;
            } else if self.accept("total") {
                pinned.total = true;
            } else if self.accept("fundamental") {
                pinned.fundamental = true;
            } else {
                self.expect("boards")?;
                pinned.boards = true;
            }
            if !self.accept(",") {
                return Ok(StatementKind::Pin(pinned));
            }
        }
    }

    fn case(&mut self) -> Parsed<StatementKind> {
        let name = self.case_name()?;
        self.expect("{")?;
        let mut statements = Vec::new();
        while !self.accept("}") {
            statements.push(self.nested(Self::statement)?);
        }
        Ok(StatementKind::Case { name, statements })
    }

    /// No expression mentions a case, so its name may also hold hyphens, or start with a digit.
    fn case_name(&mut self) -> Parsed<String> {
        let mut name = String::new();
        let mut end = self.peek().span.range().start;
        while self.peek().span.range().start == end
            && matches!(self.peek().sort, Sort::Name | Sort::Number | Sort::Keyword(_) | Sort::Symbol("-"))
        {
            let token = self.advance();
            name += self.spelling(token);
            end = token.span.range().end;
        }
        if name.is_empty() {
            self.want(Wanted::Any("a name"));
            return Err(self.unexpected());
        }
        Ok(name)
    }

    fn claim(&mut self) -> Parsed<StatementKind> {
        let id = self.label("the claim's name in quotes")?;
        let value = self.expression()?;
        self.expect("is")?;
        Ok(StatementKind::Claim(Claim {
            id,
            value,
            expected: self.expression()?,
            printed: self.introduced_by("printed")?,
        }))
    }
}
