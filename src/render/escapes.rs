//! The only escape codes that reach a terminal are those that [`style`] has made.
//!
//! Text from a model or a file may hold any code, the ones for colour included. So `style` writes a random mark
//! in place of ESC, which no input can know. Where text leaves the program, [`for_terminal`] turns that mark into
//! ESC and every other control character into U+FFFD.

use std::fmt::{self, Display};
use std::sync::LazyLock;

use console::Style;
use itertools::Itertools;

static MARK: LazyLock<String> = LazyLock::new(|| format!("\u{1b}{:016x}", fastrand::u64(..)));

/// Whether a character can steer a terminal, or reorder the text round it.
pub fn steers(character: char) -> bool {
    let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || character.is_control() && !matches!(character, '\n' | '\t')
}

/// The text with its styles, and with no other control character than newline and tab.
pub fn for_terminal(text: &str) -> String {
    text.split(&*MARK).map(|part| part.replace(steers, "\u{fffd}")).join("\u{1b}")
}

pub fn style(text: impl Display) -> Styled {
    Styled { text: text.to_string(), style: Style::new() }
}

/// It is coloured only if standard output takes colours.
pub struct Styled {
    text: String,
    style: Style,
}

impl Styled {
    pub fn with(self, change: impl FnOnce(Style) -> Style) -> Styled {
        Styled { style: change(self.style), ..self }
    }

    pub fn bold(self) -> Styled {
        self.with(Style::bold)
    }

    pub fn dim(self) -> Styled {
        self.with(Style::dim)
    }

    pub fn green(self) -> Styled {
        self.with(Style::green)
    }

    pub fn red(self) -> Styled {
        self.with(Style::red)
    }
}

impl Display for Styled {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (text, width) = (self.text.replace(steers, "\u{fffd}"), out.width().unwrap_or(0));
        out.write_str(&format!("{:width$}", self.style.apply_to(text)).replace('\u{1b}', &MARK))
    }
}

#[test]
fn only_our_own_codes_get_through() {
    let red = style("a\u{1b}[8m").red().with(|style| style.force_styling(true));
    let text = for_terminal(&format!("{red} \u{1b}[31m\r\u{9b}\u{202e}\t\n"));
    assert_eq!(text, "\u{1b}[31ma\u{fffd}[8m\u{1b}[0m \u{fffd}[31m\u{fffd}\u{fffd}\u{fffd}\t\n");
}
