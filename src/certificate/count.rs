//! A number of solutions, as JSON writes it: with all its digits.

use std::fmt;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use serde_json::Number;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Number", into = "Number")]
pub struct Count(pub BigUint);

impl From<usize> for Count {
    fn from(number: usize) -> Count {
        Count(number.into())
    }
}

impl From<Count> for Number {
    fn from(count: Count) -> Number {
        count.to_string().parse().expect("digits make a number")
    }
}

impl TryFrom<Number> for Count {
    type Error = String;

    fn try_from(number: Number) -> Result<Count, String> {
        number.as_str().parse().map(Count).map_err(|_| format!("{number} is no count"))
    }
}

impl fmt::Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}
