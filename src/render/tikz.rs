//! Boards as TikZ, for `\input` in a LaTeX document. It needs no TikZ library and no chess font.
//!
//! One unit is the width of a square. Each board is a picture of its own, so that many flow over lines and pages.

use itertools::Itertools;

use super::drawing::{Colour, Drawing, Font, Paint, Point, Shape, Sheet};
use super::{Palette, Scene, paint};
use crate::lang::printable;

/// The width of a square in points, unless the board would then be wider than `WIDEST`, which fits a page.
const SQUARE: f64 = 20.0;
const WIDEST: f64 = 340.0;

/// The second line. Earlier pictures are known by it, so it must not change.
const USAGE: &str = r"% Put \usepackage{tikz} in the preamble, and \input this file.";

/// Sets a character if the document can, and otherwise its code. Only LaTeX knows which fonts and encodings are
/// loaded, so the two errors that it would raise are replaced, within a group.
const CHARACTER: &str = r"\providecommand\dudeneychar[2]{{\def\TextSymbolUnavailable##1{[U+#2]}%
\expandafter\def\csname UTFviii@undefined@err\endcsname##1{[U+#2]}#1}}%
";

/// Characters that the mathematical fonts of any LaTeX have, each followed by its command.
const MATHEMATICS: &str = r"α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda
    μ\mu ν\nu ξ\xi οo π\pi ρ\rho ς\varsigma σ\sigma τ\tau υ\upsilon φ\varphi χ\chi ψ\psi ω\omega
    Α\mathrm{A} Β\mathrm{B} Γ\Gamma Δ\Delta Ε\mathrm{E} Ζ\mathrm{Z} Η\mathrm{H} Θ\Theta Ι\mathrm{I} Κ\mathrm{K}
    Λ\Lambda Μ\mathrm{M} Ν\mathrm{N} Ξ\Xi Ο\mathrm{O} Π\Pi Ρ\mathrm{P} Σ\Sigma Τ\mathrm{T} Υ\Upsilon Φ\Phi
    Χ\mathrm{X} Ψ\Psi Ω\Omega ≤\leq ≥\geq ≠\neq ≈\approx ≡\equiv −- ±\pm ×\times ÷\div ·\cdot ∞\infty ∑\sum ∏\prod
    √\surd ∈\in ∉\notin ⊂\subset ⊆\subseteq ⊃\supset ⊇\supseteq ∪\cup ∩\cap ∅\emptyset ∀\forall ∃\exists ¬\neg
    ∧\wedge ∨\vee ←\leftarrow →\rightarrow ↑\uparrow ↓\downarrow ↔\leftrightarrow ↖\nwarrow ↗\nearrow ↘\searrow
    ↙\swarrow ⇒\Rightarrow ⇔\Leftrightarrow •\bullet ●\bullet ○\circ ★\star △\triangle ♠\spadesuit ♣\clubsuit
    ♥\heartsuit ♦\diamondsuit °^\circ ¹^1 ²^2 ³^3";

pub fn sheet(scenes: &[Scene], palette: Palette) -> String {
    let sheet = paint::sheet(scenes, palette);
    let longest = sheet.boards[0].size.into_iter().max().unwrap_or(1);
    let writer = Writer { sheet: &sheet, unit: (SQUARE / 100.0).min(WIDEST / longest as f64) };
    let stamps = sheet.stamps.iter().unique_by(|stamp| &stamp.name);
    let stamps = stamps.map(|stamp| {
        format!("\\tikzset{{dudeney-{}/.pic={{\n{}}}}}%\n", stamp.name, writer.shapes(&stamp.shapes))
    });
    let boards = sheet.boards.iter().map(|board| writer.picture(board)).join("\\hspace{0pt plus 1fil}%\n");
    let legend = (!sheet.legend.shapes.is_empty())
        .then(|| format!("\\par\\noindent\n{}", writer.picture(&sheet.legend)));
    let body = format!("{}{boards}{}", stamps.collect::<String>(), legend.unwrap_or_default());
    let definition = if body.is_ascii() { "" } else { CHARACTER };
    format!("% {}\n{USAGE}\n{definition}{body}", printable(&sheet.title))
}

/// Whether [`sheet`] wrote this.
pub fn is_ours(text: &str) -> bool {
    text.lines().nth(1) == Some(USAGE)
}

struct Writer<'a> {
    sheet: &'a Sheet,
    /// Points to a unit of the drawing.
    unit: f64,
}

impl Writer<'_> {
    fn picture(&self, Drawing { size, shapes }: &Drawing) -> String {
        format!(
            "\\begin{{tikzpicture}}[x={0}, y=-{0}, line cap=round, line join=round, inner sep=0pt]\n\
             \\useasboundingbox (0,0) rectangle {1};\n{2}\\end{{tikzpicture}}%\n",
            self.length(100),
            point(*size),
            self.shapes(shapes)
        )
    }

    fn length(&self, units: i64) -> String {
        format!("{:.2}pt", units as f64 * self.unit)
    }

    fn shapes(&self, shapes: &[Shape]) -> String {
        let command = |shape: &Shape| match shape {
            Shape::Path(data, _) if data.is_empty() => String::new(),
            Shape::Path(data, paint) => format!("\\path[{}]{};\n", self.options(paint), path(data)),
            Shape::Circle(centre, radius, paint) => {
                format!(
                    "\\path[{}] {} circle[radius={}];\n",
                    self.options(paint),
                    point(*centre),
                    self.length(*radius)
                )
            }
            Shape::Text { at, size, font, colour, words } => {
                let (anchor, face) = match font {
                    Font::Centred => ("base", ""),
                    Font::Bold => ("base", "\\sffamily\\bfseries"),
                    Font::FlushLeft => ("base west", ""),
                };
                // Scaled from 10 points, a size that every font has.
                format!(
                    "\\node[anchor={anchor}, text={}, scale={:.3}, font=\\fontsize{{10}}{{12}}\\selectfont{face}] at {} {{{}}};\n",
                    rgb(*colour),
                    *size as f64 * self.unit / 10.0,
                    point(*at),
                    escape(words)
                )
            }
            &Shape::Stamp { index, at, scale } => {
                let scale = if scale == 100 {
                    String::new()
                } else {
                    format!("[scale={}, transform shape]", scale as f64 / 100.0)
                };
                format!("\\pic{scale} at {} {{dudeney-{}}};\n", point(at), self.sheet.stamps[index].name)
            }
            Shape::Group(_, shapes) => self.shapes(shapes),
        };
        shapes.iter().map(command).collect()
    }

    fn options(&self, paint: &Paint) -> String {
        let mut options = Vec::new();
        if let Some((colour, opacity)) = paint.fill {
            options.push(format!("fill={}", rgb(colour)));
            options.extend((opacity < 100).then(|| format!("fill opacity={}", f64::from(opacity) / 100.0)));
        }
        if let Some(pen) = paint.pen {
            options.push(format!("draw={}, line width={}", rgb(pen.colour), self.length(pen.width)));
            options
                .extend(pen.dashes.map(|[on, off]| {
                    format!("dash pattern=on {} off {}", self.length(on), self.length(off))
                }));
        }
        options.join(", ")
    }
}

fn rgb(Colour(colour): Colour) -> String {
    match colour.to_be_bytes() {
        [_, 0, 0, 0] => "black".to_owned(),
        [_, red, green, blue] if red == green && green == blue => {
            format!("black!{}", u32::from(255 - red) * 100 / 255)
        }
        [_, red, green, blue] => format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}"),
    }
}

fn point([x, y]: Point) -> String {
    format!("({},{})", x as f64 / 100.0, y as f64 / 100.0)
}

/// SVG path data as a TikZ path, with each part on a line of its own.
fn path(data: &str) -> String {
    let (mut text, mut at, mut start) = (String::new(), [0, 0], [0, 0]);
    let arguments = data.split(char::is_alphabetic).skip(1);
    for (command, arguments) in data.matches(char::is_alphabetic).zip(arguments) {
        let numbers: Vec<i64> = arguments
            .replace('-', " -")
            .split_whitespace()
            .map(|number| number.parse().expect("paths hold integers"))
            .collect();
        let from = if matches!(command, "M" | "L") { [0, 0] } else { at };
        let to = |first: usize| [from[0] + numbers[first], from[1] + numbers[first + 1]];
        let curve =
            |one, other, end| format!(" .. controls {} and {} .. {}", point(one), point(other), point(end));
        let end = match command {
            "h" => [at[0] + numbers[0], at[1]],
            "v" => [at[0], at[1] + numbers[0]],
            "z" => start,
            _ => to(numbers.len() - 2),
        };
        text += &match command {
            "M" | "m" => format!("\n  {}", point(end)),
            "z" => " -- cycle".to_owned(),
            "c" => curve(to(0), to(2), end),
            // A quadratic curve is the cubic whose controls lie two thirds of the way to its own.
            "q" => {
                let [one, other] = [at, end].map(|tip| [0, 1].map(|axis| (tip[axis] + 2 * to(0)[axis]) / 3));
                curve(one, other, end)
            }
            _ => format!(" -- {}", point(end)),
        };
        (at, start) = (end, if matches!(command, "M" | "m") { end } else { start });
    }
    text
}

fn escape(words: &str) -> String {
    let escaped = |character: char| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '<' | '>' | '|' => format!("${character}$"),
        _ if character.is_control() => " ".to_owned(),
        _ if character.is_ascii() => character.to_string(),
        _ => match MATHEMATICS.split_whitespace().find_map(|entry| entry.strip_prefix(character)) {
            Some(command) => format!("${command}$"),
            None => format!("\\dudeneychar{{{character}}}{{{:04X}}}", u32::from(character)),
        },
    };
    words.chars().map(escaped).collect()
}
