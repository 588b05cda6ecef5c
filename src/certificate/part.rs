//! The steps of one part of a proof, or of its cover.
//!
//! Each is a whole `rup`, `pol` or `deld` step on a line of its own, so it derives at most one constraint, which is
//! implied. It names the part's own constraints by negative ids, and deletes no others. So the part means the same
//! whichever parts stand before it.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::sections::code;

type Flaw = &'static str;

const NOT_A_STEP: Flaw =
    "this is cut short, or is not allowed in a part: only a whole `rup`, `pol` or `deld` step is";
const NOT_ITS_OWN: Flaw = "a part may count back to, or delete, only constraints of its own that still stand";

#[derive(Default)]
pub struct Part {
    derived: usize,
    /// The constraints that are not deleted, numbered from 1, each with its text if a `rup` step gives that.
    standing: BTreeMap<usize, Option<String>>,
    highest_id: usize,
}

impl Part {
    /// Gives the line without its comment.
    pub fn line<'a>(&mut self, line: &'a str) -> Result<&'a str, Flaw> {
        let step = code(line);
        if step.is_empty() {
            return Ok(step);
        }
        let constraint = match step.strip_suffix(';').and_then(|step| step.split_once(' ')) {
            Some(("rup", rest)) => Some(self.rup(rest)?.to_owned()),
            Some(("pol", rest)) => self.pol(rest).map(|()| None)?,
            Some(("deld", ids)) => return self.delete(ids).map(|()| step),
            _ => return Err(NOT_A_STEP),
        };
        self.derived += 1;
        self.standing.insert(self.derived, constraint);
        Ok(step)
    }

    /// The constraints of the `rup` steps that it has not deleted.
    pub fn lemmas(&self) -> impl Iterator<Item = &str> {
        self.standing.values().flatten().map(String::as_str)
    }

    /// The step that deletes all that is left of it.
    pub fn deletion(&self) -> String {
        let ids = self.standing.keys().map(|number| format!("-{}", self.derived + 1 - number)).join(" ");
        if ids.is_empty() { ids } else { format!("deld {ids};") }
    }

    /// The highest positive id that it names, which must be one of the head's.
    pub fn highest_id(&self) -> usize {
        self.highest_id
    }

    /// Reads `WEIGHT LITERAL ... >= DEGREE`, and any hints after ` : `. Gives the former.
    fn rup<'a>(&mut self, text: &'a str) -> Result<&'a str, Flaw> {
        let (constraint, hints) = match text.split_once(':') {
            Some((constraint, hints)) => (constraint, hints),
            None => (text, ""),
        };
        let mut words = constraint.split_ascii_whitespace();
        loop {
            match (words.next(), words.next()) {
                (Some(">="), Some(degree)) if is_integer(degree) && words.next().is_none() => break,
                (Some(weight), Some(literal)) if is_integer(weight) && is_literal(literal) => {}
                _ => return Err(NOT_A_STEP),
            }
        }
        hints.split_ascii_whitespace().filter(|&hint| hint != "~").try_for_each(|id| self.refer(id))?;
        Ok(constraint)
    }

    fn pol(&mut self, text: &str) -> Result<(), Flaw> {
        let mut words = text.split_ascii_whitespace().peekable();
        while let Some(word) = words.next() {
            let is_factor = is_natural(word) && words.next_if(|&next| next == "*" || next == "d").is_some();
            if !(is_factor || word == "+" || word == "s" || is_literal(word)) {
                self.refer(word)?;
            }
        }
        Ok(())
    }

    fn delete(&mut self, ids: &str) -> Result<(), Flaw> {
        for id in ids.split_ascii_whitespace() {
            self.standing.remove(&self.own(id)?).ok_or(NOT_ITS_OWN)?;
        }
        Ok(())
    }

    fn refer(&mut self, id: &str) -> Result<(), Flaw> {
        if id.starts_with('-') {
            return self.own(id).map(drop);
        }
        self.highest_id = self.highest_id.max(natural(id)?);
        Ok(())
    }

    /// The number within the part that a negative id stands for.
    fn own(&self, id: &str) -> Result<usize, Flaw> {
        let back = natural(id.strip_prefix('-').ok_or(NOT_ITS_OWN)?)?;
        if (1..=self.derived).contains(&back) { Ok(self.derived + 1 - back) } else { Err(NOT_ITS_OWN) }
    }
}

fn natural(word: &str) -> Result<usize, Flaw> {
    word.parse().ok().filter(|_| is_natural(word)).ok_or(NOT_A_STEP)
}

fn is_natural(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_integer(word: &str) -> bool {
    is_natural(word.strip_prefix('-').unwrap_or(word))
}

fn is_literal(word: &str) -> bool {
    word.strip_prefix("~x").or(word.strip_prefix('x')).is_some_and(is_natural)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(lines: &str) -> Result<Part, Flaw> {
        let mut part = Part::default();
        lines.split('|').try_for_each(|line| part.line(line).map(drop)).map(|()| part)
    }

    #[test]
    fn the_lemmas_are_the_rup_steps_that_stand_whatever_the_comments_say() {
        let steps = "rup 1 x1 >= 1; % lemma|pol 7 90 * -1 + s 80 d;|% rup >= 1; % lemma|rup 2 ~x2 >= 1 : ~ -1 9;|deld -3;";
        let part = read(steps).unwrap();
        assert_eq!(part.lemmas().collect_vec(), ["2 ~x2 >= 1 "]);
        assert_eq!((part.deletion().as_str(), part.highest_id()), ("deld -2 -1;", 9));
    }

    #[test]
    fn a_part_keeps_to_implications_and_to_itself() {
        for lines in [
            "red 1 x1 >= 1 : x1 -> 1;",
            "soli x1;",
            "rup >= 0; a >= 1;",
            "rup >= 0 : 1; rup >= 1;",
            "rup >= 0; rup >= 1; % lemma",
            "rup >= 0 % ;",
            "rup 1 x1|>= 1;",
            "@name rup >= 0;",
            "rup >= 0 : @name;",
            "rup 1 x1 = 1;",
            "rup x1 ==> 1 x2 >= 1;",
            "pol 1 +2 +;",
            "pol 1 2 s *;",
        ] {
            assert_eq!(read(lines).err(), Some(NOT_A_STEP), "{lines}");
        }
        for lines in ["pol -1;", "pol 1;|rup >= 1 : -2;", "pol 1;|pol -0;", "deld 3;", "pol 1;|deld -1 -1;"] {
            assert_eq!(read(lines).err(), Some(NOT_ITS_OWN), "{lines}");
        }
    }
}
