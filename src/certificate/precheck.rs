//! The pre-check: reads a VeriPB proof before the checker does, and refuses what the checker would wrongly pass.
//!
//! The checker only warns of an assumed constraint, accepts a proof of nothing, and falls back to an older
//! syntax. So every word must be on a short list, wherever it stands, and the proof must end in exactly the
//! expected conclusion. No word on the list holds a character at which the checker would split it otherwise.
//!
//! VeriPB 3.0.2 does not check that an order's `fresh_right` variables are fresh, so a cyclic "order" passes
//! as transitive and proves anything. So the only order allowed is the lexicographic one, to the letter.
//!
//! A route's proof swaps some of the formula's rows for derived ones, by `core` and `delc`. Those are allowed only
//! while every step so far has been an implication, where deleting can do nothing but weaken the formula.
//! `dom` checks its witness against the core alone, so after them it must wait for an order, the loading of which
//! moves every derived row to the core. Otherwise one could derive `x1`, delete its row, and then `dom ~x1`.

use std::io::BufRead;

use itertools::Itertools;

use crate::encode::cnf::lex::{MOST_ORDERED, order};
use crate::encode::proof::LEMMA_MARK;
use crate::error::{Error, Result};
use crate::logic::Variable;

pub const HEADER: &str = "pseudo-Boolean proof version 3.0";

/// Every rule here is checked in full, provided that the checker is built with overflow checks.
const WORDS: &[&str] =
    &["rup", "pol", "deld", "red", "dom", "f", "sol", "soli", "d", "s", "subproof", "proofgoal", "qed"];
const SIGNS: &[&str] = &[">=", "+", "*", "~", "->"];
/// More than any footer has, so that a long one is not kept whole.
const MOST_FOOTER_WORDS: usize = 32;

const ONLY_ORDER: &str = "the only order allowed is the lexicographic one that `prove` writes";

/// The comment that opens a part, and the one that ends the last part and opens the cover.
pub fn part_mark(part: usize, parts: usize) -> String {
    format!("% part {part} of {parts}")
}
pub const COVER_MARK: &str = "% the parts cover everything";

/// Where a proof's parts are, if it has any, and its footer.
#[derive(Default)]
pub struct Outline {
    /// The first byte of each part, and then of the cover.
    pub starts: Vec<u64>,
    /// An `a` step for each lemma of the parts.
    pub assumed_lemmas: String,
    /// Whether it deletes rows of the formula.
    pub weakens: bool,
    /// The first byte of the line on which the footer starts.
    pub footer: u64,
}

pub fn footer(conclusion: &str) -> String {
    format!("output NONE;\nconclusion {conclusion};\nend pseudo-Boolean proof;\n")
}

pub fn precheck(name: &str, mut proof: impl BufRead, conclusion: &str) -> Result<Outline> {
    let mut reader = Reader::default();
    let mut bytes = Vec::new();
    for number in 1.. {
        bytes.clear();
        let length = proof.read_until(b'\n', &mut bytes);
        if length.map_err(|cause| Error::Rejected(format!("cannot read {name}: {cause}")))? == 0 {
            break;
        }
        reader
            .line(number, &bytes)
            .map_err(|flaw| Error::Rejected(format!("{name}, line {number}: {flaw}")))?;
        reader.offset += bytes.len() as u64;
        if reader.footer.is_empty() {
            reader.outline.footer = reader.offset;
        }
    }
    let found = reader.footer.join(" ");
    if found == words(&footer(conclusion)).collect::<Vec<_>>().join(" ") {
        return Ok(reader.outline);
    }
    let stated = found
        .strip_prefix("output NONE conclusion ")
        .and_then(|f| f.strip_suffix(" end pseudo-Boolean proof"));
    Err(Error::Rejected(match stated {
        Some(stated) => format!("{name} concludes `{stated}`, and the claim needs `{conclusion}`"),
        None => format!(
            "{name} is cut short or altered: it must end with `output NONE`, `conclusion {conclusion}` and `end`"
        ),
    }))
}

#[derive(Default)]
struct Reader {
    /// The bytes before this line.
    offset: u64,
    /// The lines so far of an order that is being defined.
    order: Vec<String>,
    /// Whether the last step so far lacks its `;`.
    is_in_step: bool,
    /// Whether there has been an order, a `red`, a `dom` or a subproof.
    has_strengthened: bool,
    has_loaded_order: bool,
    /// How many parts the first one's mark announces.
    parts: usize,
    outline: Outline,
    /// The words from `output` on.
    footer: Vec<String>,
}

impl Reader {
    fn line(&mut self, number: usize, bytes: &[u8]) -> Result<(), String> {
        let line = bytes.trim_ascii_end();
        let is_in_parts = !self.outline.starts.is_empty() && self.footer.is_empty();
        if is_in_parts && is_implication(line) {
            return Ok(());
        }
        // A lone carriage return would end a comment for the checker.
        let is_plain = line.iter().all(|&byte| byte == b'\t' || (b' '..=b'~').contains(&byte));
        let line = str::from_utf8(line).ok().filter(|_| is_plain).ok_or("a character is not plain text")?;
        // The checker would read past the end of the file.
        if !bytes.ends_with(b"\n") && line.contains('%') {
            return Err("the file ends in the middle of a comment".into());
        }
        if number == 1 {
            return if line == HEADER { Ok(()) } else { Err(format!("expected `{HEADER}`")) };
        }
        let is_in_body = self.order.is_empty() && self.footer.is_empty();
        if is_in_body && (line.starts_with("% part ") || line == COVER_MARK) {
            return self.mark(line);
        } else if is_in_parts {
            return self.line_of_parts(line);
        } else if is_in_body && line == "load_order;" {
            return Ok(());
        } else if !self.order.is_empty() || is_in_body && line.starts_with("def_order") {
            self.has_strengthened = true;
            return self.line_of_order(line);
        } else if is_in_body && !self.is_in_step && !self.has_strengthened && is_change_of_core(line) {
            self.outline.weakens = true;
            return Ok(());
        }
        let code = line.split_once('%').map_or(line, |(code, _)| code).trim_end();
        if !code.is_empty() {
            self.is_in_step = !code.ends_with(';');
        }
        words(code).try_for_each(|word| self.word(word))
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

    /// The marks must count from 1 to the number that they all give, and the cover's must follow.
    fn mark(&mut self, line: &str) -> Result<(), String> {
        let part = self.outline.starts.len() + 1;
        if part == 1 {
            self.parts = line.rsplit(' ').next().and_then(|parts| parts.parse().ok()).unwrap_or(1).max(1);
        }
        let expected = if part <= self.parts { part_mark(part, self.parts) } else { COVER_MARK.into() };
        if line != expected || part - 1 > self.parts {
            return Err(format!(
                "a part is missing, doubled or out of place: found `{}`, and `{expected}` was due",
                excerpt(line)
            ));
        } else if self.is_in_step {
            return Err("a part begins in the middle of a step".into());
        }
        self.outline.starts.push(self.offset);
        Ok(())
    }

    /// A line of a part or of the cover, other than a plain step: a lemma, or the start of the footer.
    fn line_of_parts(&mut self, line: &str) -> Result<(), String> {
        let is_in_cover = self.outline.starts.len() > self.parts;
        match line
            .strip_suffix(LEMMA_MARK)
            .filter(|step| step.starts_with("rup ") && is_implication(step.as_bytes()))
        {
            // No other run checks the cover, so there the mark is a comment like any other.
            Some(_) if is_in_cover => Ok(()),
            Some(step) => {
                let constraint = step["rup ".len()..].split([':', ';']).next().unwrap_or_default();
                self.outline.assumed_lemmas.extend(["a ", constraint, ";\n"]);
                Ok(())
            }
            None if line.starts_with("output ") && is_in_cover => {
                words(line).try_for_each(|word| self.word(word))
            }
            None if line.starts_with("output ") => {
                Err("a part is missing: the proof ends before the cover".into())
            }
            None => Err(
                "this is cut short, or is not allowed in a part: only a whole `rup`, `pol` or `deld` step is"
                    .into(),
            ),
        }
    }

    fn word(&mut self, word: &str) -> Result<(), String> {
        self.has_strengthened |= matches!(word, "red" | "dom" | "subproof");
        if word == "output" || !self.footer.is_empty() {
            if self.footer.len() < MOST_FOOTER_WORDS {
                self.footer.push(excerpt(word).into());
            }
        } else if word == "dom" && self.outline.weakens && !self.has_loaded_order {
            return Err("after `core` or `delc`, `dom` is allowed only once an order is loaded".into());
        } else if !(is_operand(word) || SIGNS.contains(&word) || WORDS.contains(&word)) {
            return Err(match word {
                "a" => "the rule `a` assumes a constraint without proof".into(),
                "solx" => "the rule `solx` rules a solution out without proof".into(),
                _ => format!("`{}` is not allowed in a certificate", excerpt(word)),
            });
        }
        Ok(())
    }
}

/// Whether a line is one `rup`, `pol` or `deld` step. Its operands have no letters that could name another rule.
fn is_implication(line: &[u8]) -> bool {
    let is_operand =
        |byte: u8| matches!(byte, b'0'..=b':' | b' ' | b'x' | b'~' | b'-' | b'>' | b'=' | b'+' | b'*');
    let operands = line.strip_prefix(b"rup ").or(line.strip_prefix(b"pol ")).or(line.strip_prefix(b"deld "));
    operands
        .and_then(|rest| rest.strip_suffix(b";"))
        .is_some_and(|rest| rest.iter().all(|&byte| is_operand(byte)))
}

/// Whether a line is one `core range` or `delc` step, with nothing but ids.
fn is_change_of_core(line: &str) -> bool {
    let ids = line.strip_prefix("core range ").or(line.strip_prefix("delc "));
    let ids = ids.and_then(|rest| rest.strip_suffix(';'));
    ids.is_some_and(|ids| ids.bytes().all(|byte| byte == b' ' || byte.is_ascii_digit()))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\t', '\n', ';', ':']).filter(|word| !word.is_empty())
}

/// Longer than any word of a footer.
fn excerpt(word: &str) -> &str {
    &word[..word.len().min(40)]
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

    fn flaw(proof: &str) -> String {
        precheck("p", proof.as_bytes(), "UNSAT").err().map_or_else(String::new, |error| error.to_string())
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
    fn parts_are_in_order_and_hold_only_implications() {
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
            ("red 1 x1 >= 1 : x1 -> 1 : subproof|[1]|[2]|[c]", "in the middle of a step"),
            ("[1]|red 1 x1 >= 1 : x1 -> 1;|[2]|[c]", "not allowed in a part"),
            ("[1]|rup >= 0; a >= 1;|[2]|[c]", "not allowed in a part"),
            ("[1]|rup >= 0; rup >= 1; % lemma|[2]|[c]", "not allowed in a part"),
            ("[1]|pol 1; % lemma|[2]|[c]", "not allowed in a part"),
            ("[1]|[2]|[c]|dom 1 x1 >= 1 : x1 -> 1;", "not allowed in a part"),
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
        assert!(flaw(&format!("{HEADER}\n{}{right}", footer("NONE"))).contains("the claim needs"));
        for ending in
            ["", &right.replace("NONE", "DERIVABLE IMPLICIT"), &right.replace("conclusion", "% conclusion")]
        {
            assert!(flaw(&format!("{HEADER}\n{ending}")).contains("cut short or altered"), "{ending}");
        }
    }
}
