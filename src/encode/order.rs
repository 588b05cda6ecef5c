//! FROZEN: the lexicographic order, as proofs define it. Stored proofs hold this text, and `verify` allows no other.

use std::fmt::Display;

use itertools::Itertools;
use num_bigint::BigUint;

use super::proof::Name;
use crate::logic::Variable;

/// A proof writes a coefficient with a bit for each variable, so an order has at most so many.
pub const MOST_ORDERED: usize = 2048;

/// The value of a variable as a digit.
pub fn place(decisions: usize, index: usize) -> BigUint {
    BigUint::from(1u8) << (decisions - 1 - index)
}

/// The steps that define the lexicographic order on some variables, and load it.
pub fn order(variables: &[Variable]) -> String {
    fn names(letter: char, count: usize) -> impl Display {
        (1..=count).map(|number| format!("{letter}{number}")).join(" ")
    }
    let (decisions, x) =
        (variables.len(), variables.iter().map(|variable| Name(variable.positive())).join(" "));
    let [u, v, w] = ['u', 'v', 'w'].map(|letter| names(letter, decisions));
    let digit = |index: usize| format!("{0} u{1} -{0} v{1}", place(decisions, index), index + 1);
    let no_less = (0..decisions).map(digit).format(" ");
    format!(
        "def_order first
  vars
    left {u};
    right {v};
  end;
  def
    {no_less} >= 0;
  end;
  transitivity
    vars
      fresh_right {w};
    end;
    proof
      proofgoal #1
        pol 1 2 + 3 +;
      qed : -1;
    qed;
  end;
end;
load_order first {x};"
    )
}
