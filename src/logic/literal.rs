//! Variables and their negations.

use std::fmt;

/// A 0-1 variable, numbered from 0. Exports number it from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(u32);

impl Variable {
    pub fn new(index: usize) -> Variable {
        Variable(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The literal that holds when this variable has `value`.
    pub fn is(self, value: bool) -> Literal {
        Literal(self.0 << 1 | u32::from(!value))
    }

    pub fn positive(self) -> Literal {
        self.is(true)
    }
}

/// A variable, its negation, or a constant. No constant stands inside a gate, a sum or an inequality.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal(u32);

impl Literal {
    pub const TRUE: Literal = Literal(u32::MAX - 1);
    pub const FALSE: Literal = Literal(u32::MAX);

    pub fn constant(value: bool) -> Literal {
        if value { Literal::TRUE } else { Literal::FALSE }
    }

    pub fn as_constant(self) -> Option<bool> {
        (self >= Literal::TRUE).then_some(self == Literal::TRUE)
    }

    pub fn variable(self) -> Variable {
        Variable(self.0 >> 1)
    }

    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// A dense number for tables: twice the variable's, plus one if negated.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn from_index(index: usize) -> Literal {
        Literal(index as u32)
    }

    /// The signed number that DIMACS gives this literal.
    pub fn dimacs(self) -> i64 {
        let number = self.variable().index() as i64 + 1;
        if self.is_positive() { number } else { -number }
    }

    /// This literal with its variable replaced by `images[variable]`.
    pub fn substitute(self, images: &[Literal]) -> Literal {
        if self.as_constant().is_some() {
            return self;
        }
        let image = images[self.variable().index()];
        if self.is_positive() { image } else { !image }
    }
}

impl std::ops::Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal(self.0 ^ 1)
    }
}

impl fmt::Debug for Literal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.as_constant() {
            Some(value) => write!(f, "{value}"),
            None => write!(f, "{}", self.dimacs()),
        }
    }
}
