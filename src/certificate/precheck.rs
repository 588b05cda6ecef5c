//! The pre-check: reads the head of a VeriPB proof before the checker does, and refuses what it would wrongly pass.
//!
//! The checker only warns of an assumed constraint. So every word must be on a short list, wherever it stands. No word
//! on the list holds a character at which the checker would split it otherwise.
//!
//! VeriPB 3.0.2 does not check that an order's `fresh_right` variables are fresh, so a cyclic "order" passes
//! as transitive and proves anything. So the only order allowed is the lexicographic one, to the letter.
//!
//! A route's proof swaps some of the formula's rows for derived ones, by `core` and `delc`. Those are allowed only
//! while every step so far has been an implication, where deleting can do nothing but weaken the formula.
//! `dom` checks its witness against the core alone, so after them it must wait for an order, the loading of which
//! moves every derived row to the core. Otherwise one could derive `x1`, delete its row, and then `dom ~x1`.

use itertools::Itertools;

use super::sections::{code, shortened};
use crate::encode::order::{MOST_ORDERED, order};
use crate::logic::Variable;

/// Every rule here is checked in full, provided that the checker is built with overflow checks.
const WORDS: &[&str] = &[
    "rup",
    "pol",
    "pbc",
    "deld",
    "red",
    "dom",
    "f",
    "sol",
    "soli",
    "d",
    "s",
    "subproof",
    "proofgoal",
    "qed",
];
const SIGNS: &[&str] = &[">=", "+", "*", "~", "->"];

const ONLY_ORDER: &str = "the only order allowed is the lexicographic one that `prove` writes";

#[derive(Default)]
pub struct Precheck {
    /// The lines so far of an order that is being defined.
    order: Vec<String>,
    /// Whether the last step so far lacks its `;`.
    is_in_step: bool,
    /// Whether there has been an order, a `red`, a `dom` or a subproof.
    has_strengthened: bool,
    has_loaded_order: bool,
    weakens: bool,
}

impl Precheck {
    /// The line must be plain text.
    pub fn line(&mut self, line: &str) -> Result<(), String> {
        if self.order.is_empty() && line == "load_order;" {
            return Ok(());
        } else if !self.order.is_empty() || line.starts_with("def_order") {
            self.has_strengthened = true;
            return self.line_of_order(line);
        } else if !self.is_in_step && !self.has_strengthened && is_change_of_core(line) {
            self.weakens = true;
            return Ok(());
        }
        let code = code(line);
        if !code.is_empty() {
            self.is_in_step = !code.ends_with(';');
        }
        words(code).try_for_each(|word| self.word(word))
    }

    /// Whether the lines so far change the formula's own rows.
    pub fn weakens(&self) -> bool {
        self.weakens
    }

    pub fn is_between_steps(&self) -> bool {
        !self.is_in_step && self.order.is_empty()
    }

    fn line_of_order(&mut self, line: &str) -> Result<(), String> {
        self.order.push(line.into());
        if !line.starts_with("load_order") && self.order.len() < order(&[]).lines().count() {
            return Ok(());
        }
        let variable = |word: &str| {
            Some(Variable::new(
                word.strip_prefix('x')?.parse::<u32>().ok().filter(|&n| n < 1 << 30)?.checked_sub(1)?
                    as usize,
            ))
        };
        let variables: Option<Vec<Variable>> = words(line).skip(2).map(variable).collect();
        let variables =
            variables.filter(|list| (1..=MOST_ORDERED).contains(&list.len()) && list.iter().all_unique());
        let found = std::mem::take(&mut self.order).join("\n");
        if variables.is_some_and(|variables| order(&variables) == found) {
            self.has_loaded_order = true;
            Ok(())
        } else {
            Err(ONLY_ORDER.into())
        }
    }

    fn word(&mut self, word: &str) -> Result<(), String> {
        self.has_strengthened |= matches!(word, "red" | "dom" | "subproof");
        if word == "dom" && self.weakens && !self.has_loaded_order {
            return Err("after `core` or `delc`, `dom` is allowed only once an order is loaded".into());
        } else if !(is_operand(word) || SIGNS.contains(&word) || WORDS.contains(&word)) {
            return Err(match word {
                "a" => "the rule `a` assumes a constraint without proof".into(),
                "solx" => "the rule `solx` rules a solution out without proof".into(),
                _ => format!("`{}` is not allowed in a certificate", shortened(word)),
            });
        }
        Ok(())
    }
}

/// Whether a line is one `core range` or `delc` step, with nothing but ids.
fn is_change_of_core(line: &str) -> bool {
    let ids = line.strip_prefix("core range ").or(line.strip_prefix("delc "));
    let ids = ids.and_then(|rest| rest.strip_suffix(';'));
    ids.is_some_and(|ids| ids.bytes().all(|byte| byte == b' ' || byte.is_ascii_digit()))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\t', ';', ':']).filter(|word| !word.is_empty())
}

/// A number, a literal, or a proof goal.
fn is_operand(word: &str) -> bool {
    let digits =
        word.strip_prefix("~x").or(word.strip_prefix(['x', 'u', 'v', 'w', '-', '+', '#'])).unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::certificate::sections::{COVER_MARK, HEADER, Section, Sections, footer, part_mark};
    use crate::error::Error;

    /// The first flaw of the frame or of the head.
    fn flaw(proof: &str) -> String {
        let read = || {
            let (mut sections, mut precheck) =
                (Sections::open("p", proof.as_bytes(), "UNSAT")?, Precheck::default());
            sections.read(|line| precheck.line(line).map_err(Error::Rejected))?;
            while sections.next() != Section::End {
                sections.read(|_| Ok(()))?;
            }
            Ok(())
        };
        read().err().map_or_else(String::new, |error: Error| error.to_string())
    }

    #[test]
    fn unchecked_rules_are_found_wherever_they_stand() {
        let assumed = "p, line 2: the rule `a` assumes a constraint without proof";
        for (body, expected) in [
            ("rup >= 1; % a comment", ""),
            ("a >= 1;", assumed),
            ("pol 1;a\n>= 1;", assumed),
            ("red 1 x1 >= 1 : x1 -> 1 : subproof\ta >= 1; qed;", assumed),
            ("a% hidden\n>= 1;", assumed),
            ("a>= 1;", "p, line 2: `a>=` is not allowed in a certificate"),
            ("@label a >= 1;", "p, line 2: `@label` is not allowed in a certificate"),
            ("% hidden\ra >= 1;", "p, line 2: a character is not plain text"),
            ("solx x1;", "p, line 2: the rule `solx` rules a solution out without proof"),
            ("obji 3;", "p, line 2: `obji` is not allowed in a certificate"),
            ("rup 1 x1 >= 1;\ncore range 3 4;\ndelc 1 2;", ""),
            ("delc 1 : x1 -> 1;", "p, line 2: `delc` is not allowed in a certificate"),
            ("red 1 x1 >= 1 : x1 -> 1;\ndelc 1;", "p, line 3: `delc` is not allowed in a certificate"),
            (
                "dom 1 x1 >= 1 : x1 -> 1;\ncore range 1 2;",
                "p, line 3: `core` is not allowed in a certificate",
            ),
            (
                "rup 1 x1 >= 1;\ndelc 1;\nload_order;\ndom 1 ~x1 >= 1 : x1 -> 0;",
                "p, line 5: after `core` or `delc`, `dom` is allowed only once an order is loaded",
            ),
        ] {
            assert_eq!(flaw(&format!("{HEADER}\n{body}\n{}", footer("UNSAT"))), expected, "{body}");
        }
    }

    #[test]
    fn only_the_lexicographic_order_passes() {
        let with = |order: &str| flaw(&format!("{HEADER}\n{order}\n{}", footer("UNSAT")));
        let order = order(&[0, 1].map(Variable::new));
        assert_eq!(with(&format!("{order}\nload_order;")), "");
        assert_eq!(with(&format!("delc 1;\n{order}\ndom 1 x1 >= 1 : x1 -> 1;")), "");
        for stale in ["v1 v2", "u1 u2", "w1", ""] {
            assert!(with(&order.replace("w1 w2", stale)).contains("the only order allowed"), "{stale}");
        }
        assert!(with(&order.replace("first x1 x2", "first x1 x1")).contains("the only order allowed"));
        assert!(with(&order.replace("  def\n", "load_order;\n  def\n")).contains("the only order allowed"));
        assert!(with(&format!(" {order}")).contains("`def_order` is not allowed"));
        assert!(with(&format!("{order}\nload_order first x2 x1;")).contains("`load_order` is not allowed"));
    }

    #[test]
    fn parts_are_in_order() {
        let with = |lines: &str| {
            let marked = lines.replace("[1]", &part_mark(1, 2)).replace("[2]", &part_mark(2, 2));
            flaw(&format!(
                "{HEADER}\n{}\n{}",
                marked.replace("[c]", COVER_MARK).replace('|', "\n"),
                footer("UNSAT")
            ))
        };
        assert_eq!(with("pol 1;|[1]|rup 1 x1 >= 1 : ~ -1; % lemma|deld -2;|[2]|[c]|rup >= 1;"), "");
        for (lines, expected) in [
            ("[1]|[c]", "`% part 2 of 2` was due"),
            ("[2]|[1]|[c]", "`% part 1 of 2` was due"),
            ("[1]|[1]|[2]|[c]", "doubled"),
            ("[1]|[2]|[c]|[c]", "doubled"),
            ("[1]|[2]", "ends before the cover"),
        ] {
            assert!(with(lines).contains(expected), "{lines}: {}", with(lines));
        }
    }

    #[test]
    fn only_the_expected_frame_passes() {
        let right = footer("UNSAT");
        assert_eq!(flaw(&format!("{HEADER}\n{right}").replace('\n', "\r\n")), "");
        assert!(flaw(&format!("{}\n{right}", HEADER.replace('3', "2"))).contains("line 1: expected"));
        assert_eq!(flaw(format!("{HEADER}\n{right}").trim_end()), "");
        assert!(flaw(&format!("{HEADER}\n{right}% more")).contains("in the middle of a comment"));
        assert!(flaw(&format!("{HEADER}\n{}", footer("NONE"))).contains("concludes `NONE`"));
        assert!(flaw(&format!("{HEADER}\n{}{right}", footer("NONE"))).contains("or altered"));
        for ending in
            ["", &right.replace("NONE", "DERIVABLE IMPLICIT"), &right.replace("conclusion", "% conclusion")]
        {
            assert!(flaw(&format!("{HEADER}\n{ending}")).contains("cut short or altered"), "{ending}");
        }
    }
}
