//! Boards as SVG that stands alone: no style sheet, script or chess font. Names stay text.

use itertools::Itertools;

use super::drawing::{Colour, Font, Paint, Point, Shape, Sheet, Stamp};
use super::{Palette, Scene, paint};

/// The size on screen, as units to a pixel.
const SCALE: f64 = 2.5;
/// How the root's tag ends. Earlier pictures are known by it, so it must not change.
const ROOT_END: &str = "role=\"img\" font-family=\"Georgia, 'Times New Roman', serif\" text-anchor=\"middle\" \
                        stroke-linecap=\"round\" stroke-linejoin=\"round\">";

/// One document with all the scenes, which are of one puzzle, in rows.
pub fn sheet(scenes: &[Scene], palette: Palette) -> String {
    let Sheet { title, stamps, boards, across, legend } = &paint::sheet(scenes, palette);
    let [width, height] = boards[0].size;
    let bottom = (boards.len() as i64 + across - 1) / across * height;
    let mut body: String = boards
        .iter()
        .zip(0..)
        .map(|(board, index)| {
            placed(stamps, [index % across * width, index / across * height], &board.shapes)
        })
        .collect();
    body.extend((!legend.shapes.is_empty()).then(|| placed(stamps, [0, bottom], &legend.shapes)));
    document(title, [legend.size[0].max(across * width), bottom + legend.size[1]], stamps, &body)
}

/// Shapes that are moved so far across and down.
pub(super) fn placed(stamps: &[Stamp], [x, y]: Point, shapes: &[Shape]) -> String {
    format!("<g transform=\"translate({x} {y})\">\n{}</g>\n", write(stamps, shapes))
}

pub(super) fn document(title: &str, [width, height]: Point, stamps: &[Stamp], body: &str) -> String {
    let definitions = stamps.iter().unique_by(|stamp| &stamp.name);
    let definitions =
        definitions.map(|stamp| format!("<g id=\"{}\">{}</g>\n", stamp.name, write(stamps, &stamp.shapes)));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         viewBox=\"0 0 {width} {height}\" width=\"{}\" height=\"{}\" {ROOT_END}\n<title>{}</title>\n<defs>\n{}</defs>\n{body}</svg>\n",
        width as f64 / SCALE,
        height as f64 / SCALE,
        escape(title),
        definitions.collect::<String>(),
    )
}

fn write(stamps: &[Stamp], shapes: &[Shape]) -> String {
    let element = |shape: &Shape| match shape {
        Shape::Path(path, _) if path.is_empty() => String::new(),
        Shape::Path(path, paint) => format!("<path d=\"{path}\"{}/>\n", attributes(paint)),
        Shape::Circle([x, y], radius, paint) => {
            format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\"{}/>\n", attributes(paint))
        }
        Shape::Text { at: [x, y], size, font, colour, words } => {
            let font = match font {
                Font::Centred => "",
                Font::Bold => " font-family=\"Helvetica, Arial, sans-serif\" font-weight=\"bold\"",
                Font::FlushLeft => " text-anchor=\"start\"",
            };
            format!(
                "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" fill=\"{}\"{font}>{}</text>\n",
                hex(*colour),
                escape(words)
            )
        }
        &Shape::Stamp { index, at: [x, y], scale } => {
            let scale =
                if scale == 100 { String::new() } else { format!(" scale({})", scale as f64 / 100.0) };
            format!("<use xlink:href=\"#{}\" transform=\"translate({x} {y}){scale}\"/>\n", stamps[index].name)
        }
        Shape::Group(class, shapes) => {
            format!("<g class=\"{class}\">{}</g>\n", write(stamps, shapes).trim_end())
        }
    };
    shapes.iter().map(element).collect()
}

/// Whether [`sheet`] wrote this. An editor that saves it changes the first line.
pub fn is_ours(text: &str) -> bool {
    let first = text.lines().next().unwrap_or_default();
    first.starts_with("<svg xmlns=") && first.ends_with(ROOT_END)
}

fn attributes(paint: &Paint) -> String {
    let mut text = format!(" fill=\"{}\"", paint.fill.map_or("none".to_owned(), |fill| hex(fill.0)));
    if let Some((_, opacity @ ..100)) = paint.fill {
        text += &format!(" fill-opacity=\"{}\"", f64::from(opacity) / 100.0);
    }
    if let Some(pen) = paint.pen {
        text += &format!(" stroke=\"{}\" stroke-width=\"{}\"", hex(pen.colour), pen.width);
        text.extend(pen.dashes.map(|[dash, gap]| format!(" stroke-dasharray=\"{dash} {gap}\"")));
    }
    text
}

fn hex(Colour(colour): Colour) -> String {
    format!("#{colour:06x}")
}

/// XML has no way to write most control characters, so they are replaced.
fn escape(words: &str) -> String {
    let words = words.replace(
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'),
        "\u{fffd}",
    );
    words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
