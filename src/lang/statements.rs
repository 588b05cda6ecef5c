//! The grammar of statements.

use super::Mistake;
use super::lexer::Sort;
use super::parser::{A_STATEMENT, Parsed, Parser, Wanted};
use super::syntax::{Claim, Expr, Piece, Route, Says, Statement, Tree};
use crate::board::{Symmetries, Wrap};

pub fn parse(text: &str) -> Result<Tree, Mistake> {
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
        let rest: fn(&mut Self) -> Parsed<Says> = match self.spelling(token) {
            "param" => Self::param,
            "board" => Self::board,
            "piece" => |parser| parser.piece().map(Says::Piece),
            "layer" => Self::layer,
            "route" => Self::route,
            "let" => Self::definition,
            "require" => Self::require,
            "without" => Self::without,
            "minimize" => |parser| parser.expression().map(Says::Minimize),
            "maximize" => |parser| parser.expression().map(Says::Maximize),
            "distinct" => |parser| parser.expect("by").and_then(|()| parser.expression()).map(Says::Distinct),
            "interchangeable" => |parser| parser.expression().map(Says::Interchangeable),
            "symmetry" => Self::symmetry,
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
        let says = rest(self)?;
        let (text, span) = self.one_line(first, heading.map_or(self.position(), |length| first + 1 + length));
        Ok(Statement { says, span, line: token.line as usize, text })
    }

    /// The expression after `word`, if that comes next.
    fn introduced_by(&mut self, word: &'static str) -> Parsed<Option<Expr>> {
        self.accept(word).then(|| self.expression()).transpose()
    }

    fn param(&mut self) -> Parsed<Says> {
        let name = self.name()?;
        self.expect("=")?;
        Ok(Says::Param { name, value: self.expression()? })
    }

    fn board(&mut self) -> Parsed<Says> {
        let files = self.expression()?;
        self.expect("by")?;
        let mut sides = vec![files, self.expression()?];
        sides.extend(self.introduced_by("by")?);
        let wraps = [("torus", Wrap::Torus), ("cylinder", Wrap::Cylinder)];
        let wrap = wraps.into_iter().find(|(word, _)| self.accept(word)).map_or(Wrap::None, |(_, wrap)| wrap);
        Ok(Says::Board { sides, wrap })
    }

    fn piece(&mut self) -> Parsed<Piece> {
        let name = self.name()?;
        let family = self.introduced_by("[")?;
        if family.is_some() {
            self.expect("]")?;
        }
        Ok(Piece { name, family, moves: self.introduced_by("=")? })
    }

    fn layer(&mut self) -> Parsed<Says> {
        let name = self.name()?;
        self.expect("{")?;
        let mut pieces = Vec::new();
        while self.accept("piece") {
            pieces.push(self.piece()?);
        }
        self.expect("}")?;
        Ok(Says::Layer { name, pieces })
    }

    fn route(&mut self) -> Parsed<Says> {
        let name = self.name()?;
        self.expect("=")?;
        let moves = self.expression()?;
        let (from, to) = (self.introduced_by("from")?, self.introduced_by("to")?);
        let closed = from.is_none() && to.is_none() && self.accept("closed");
        if let "from" | "to" | "closed" = self.spelling(self.peek()) {
            let forms = "a route is either `closed`, or has `from` and then `to`, each at most once";
            return Err(self.peek().span.mistake(forms));
        }
        Ok(Says::Route(Route { name, moves, from, to, closed }))
    }

    fn definition(&mut self) -> Parsed<Says> {
        let name = self.name()?;
        let arguments = self.accept("(").then(|| self.separated(")", Self::name)).transpose()?;
        self.expect("=")?;
        Ok(Says::Let { name, arguments, value: self.expression()? })
    }

    fn require(&mut self) -> Parsed<Says> {
        let label = (self.peek().sort == Sort::Text).then(|| self.label("a label")).transpose()?;
        Ok(Says::Require { label: label.map(Into::into), rule: self.expression()?, loops: self.loops()? })
    }

    fn without(&mut self) -> Parsed<Says> {
        let (mut labels, mut objective) = (Vec::new(), None);
        loop {
            let span = self.peek().span;
            if self.accept("objective") {
                objective = Some(span);
            } else {
                labels.push(self.quoted(Sort::Text, "a rule's label in quotes")?);
            }
            if !self.accept(",") {
                return Ok(Says::Without { labels, objective });
            }
        }
    }

    fn label(&mut self, description: &'static str) -> Parsed<String> {
        let span = self.quoted(Sort::Text, description)?;
        self.expect(":")?;
        Ok(self.slice(span).to_string())
    }

    fn symmetry(&mut self) -> Parsed<Says> {
        let mut sorts = Symmetries::NONE;
        if self.accept("none") {
            return Ok(Says::Symmetry(sorts));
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
                return Ok(Says::Symmetry(sorts));
            }
        }
    }

    fn case(&mut self) -> Parsed<Says> {
        let name = self.case_name()?;
        self.expect("{")?;
        let mut statements = Vec::new();
        while !self.accept("}") {
            statements.push(self.nested(Self::statement)?);
        }
        Ok(Says::Case { name, statements })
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

    fn claim(&mut self) -> Parsed<Says> {
        let id = self.label("the claim's name in quotes")?;
        let value = self.expression()?;
        self.expect("is")?;
        Ok(Says::Claim(Claim {
            id,
            value,
            expected: self.expression()?,
            printed: self.introduced_by("printed")?,
        }))
    }
}
