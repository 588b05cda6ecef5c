//! Reads a VeriPB proof once, as lines of plain text: its header, its head, any parts and their cover, and its footer.
//!
//! The checker accepts a proof of nothing, and falls back to an older syntax. So the header and the footer must be
//! exactly those that are expected.

use std::io::BufRead;

use crate::error::{Error, Result};

pub const HEADER: &str = "pseudo-Boolean proof version 3.0";
/// The comment that ends the last part and opens the cover.
pub const COVER_MARK: &str = "% the parts cover everything";

/// The comment that opens a part.
pub fn part_mark(part: usize, parts: usize) -> String {
    format!("% part {part} of {parts}")
}

pub fn footer(conclusion: &str) -> String {
    format!("output NONE;\nconclusion {conclusion};\nend pseudo-Boolean proof;\n")
}

/// A line without its comment.
pub fn code(line: &str) -> &str {
    line.split_once('%').map_or(line, |(code, _)| code).trim_ascii()
}

/// As much of a stranger's text as a message shows.
pub fn shortened(text: &str) -> &str {
    &text[..text.len().min(40)]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Head,
    /// From 1.
    Part(usize),
    Cover,
    /// The footer has been read, and is right.
    End,
}

pub struct Sections<'a, R> {
    name: &'a str,
    text: R,
    conclusion: &'a str,
    line: String,
    number: usize,
    next: Section,
    /// How many parts the first one's mark announces.
    parts: usize,
}

impl<'a, R: BufRead> Sections<'a, R> {
    pub fn open(name: &'a str, text: R, conclusion: &'a str) -> Result<Self> {
        let line = String::new();
        let mut sections =
            Sections { name, text, conclusion, line, number: 0, next: Section::Head, parts: 0 };
        if !sections.advance()? || sections.line != HEADER {
            return Err(sections.flaw(&format!("expected `{HEADER}`")));
        }
        Ok(sections)
    }

    /// The section that is to be read next.
    pub fn next(&self) -> Section {
        self.next
    }

    /// The number of the latest line.
    pub fn line(&self) -> usize {
        self.number
    }

    pub fn parts(&self) -> usize {
        self.parts
    }

    /// Hands over each line of the next section.
    pub fn read(&mut self, mut take: impl FnMut(&str) -> Result<()>) -> Result<()> {
        while self.advance()? {
            if self.line.starts_with("% part ") || self.line == COVER_MARK {
                return self.read_mark();
            } else if self.line.starts_with("output ") {
                return self.read_footer();
            }
            take(&self.line).map_err(|error| match error {
                Error::Rejected(flaw) => self.flaw(&flaw),
                other => other,
            })?;
        }
        Err(self.cut_short())
    }

    /// A flaw of the latest line.
    pub fn flaw(&self, flaw: &str) -> Error {
        Error::Rejected(format!("{}, line {}: {flaw}", self.name, self.number))
    }

    /// Says whether there was another line.
    fn advance(&mut self) -> Result<bool> {
        let mut bytes = std::mem::take(&mut self.line).into_bytes();
        bytes.clear();
        self.number += 1;
        let length = self.text.read_until(b'\n', &mut bytes);
        let length =
            length.map_err(|cause| Error::Rejected(format!("cannot read {}: {cause}", self.name)))?;
        let is_ended = bytes.pop_if(|byte| *byte == b'\n').is_some();
        bytes.pop_if(|byte| *byte == b'\r');
        // A lone carriage return would end a comment for the checker.
        let is_plain = bytes.iter().fold(true, |all, byte| all & matches!(byte, b'\t' | b' '..=b'~'));
        let line = String::from_utf8(bytes).ok().filter(|_| is_plain);
        self.line = line.ok_or_else(|| self.flaw("a character is not plain text"))?;
        self.line.truncate(self.line.trim_ascii_end().len());
        // The checker would read past the end of the file.
        if !is_ended && self.line.contains('%') {
            return Err(self.flaw("the file ends in the middle of a comment"));
        }
        Ok(length > 0)
    }

    /// The marks must count from 1 to the number that they all give, and the cover's must follow.
    fn read_mark(&mut self) -> Result<()> {
        let due = match self.next {
            Section::Head => {
                let announced = self.line.rsplit(' ').next().and_then(|parts| parts.parse().ok());
                self.parts = announced.unwrap_or(1).max(1);
                Section::Part(1)
            }
            Section::Part(part) if part < self.parts => Section::Part(part + 1),
            Section::Part(_) => Section::Cover,
            Section::Cover | Section::End => Section::End,
        };
        let expected = match due {
            Section::Part(part) => part_mark(part, self.parts),
            Section::Cover => COVER_MARK.into(),
            Section::Head | Section::End => "output NONE;".into(),
        };
        if self.line != expected {
            let found = shortened(&self.line);
            return Err(self.flaw(&format!(
                "a part is missing, doubled or out of place: found `{found}`, and `{expected}` was due"
            )));
        }
        self.next = due;
        Ok(())
    }

    fn read_footer(&mut self) -> Result<()> {
        if let Section::Part(_) = self.next {
            return Err(self.flaw("a part is missing: the proof ends before the cover"));
        }
        let mut found = vec![code(&self.line).to_owned()];
        while found.len() <= 3 && self.advance()? {
            // The checker allows no comment after `end`.
            let is_at_end = found.len() == 3 || code(&self.line).starts_with("end");
            let line = if is_at_end { &self.line } else { code(&self.line) };
            found.extend((!line.is_empty()).then(|| line.to_owned()));
        }
        let stated = found.get(1).and_then(|line| line.strip_prefix("conclusion ")?.strip_suffix(';'));
        match stated.filter(|stated| footer(stated).lines().eq(&found)) {
            Some(stated) if stated == self.conclusion => self.next = Section::End,
            Some(stated) => {
                let Sections { name, conclusion, .. } = self;
                return Err(Error::Rejected(format!(
                    "{name} concludes `{stated:.80}`, and the claim needs `{conclusion}`"
                )));
            }
            None => return Err(self.cut_short()),
        }
        Ok(())
    }

    fn cut_short(&self) -> Error {
        let Sections { name, conclusion, .. } = self;
        Error::Rejected(format!(
            "{name} is cut short or altered: it must end with `output NONE`, `conclusion {conclusion}` and `end`"
        ))
    }
}
