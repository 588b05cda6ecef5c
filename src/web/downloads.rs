//! Files to take away: exports and certificates.

use super::host::{send, send_file, take_folder};
use super::message::{Figure, Message, View};
use super::questions::Asking;
use super::request::Subject;
use crate::error::Result;
use crate::render::Fields;
use crate::{ExportFormat, Options, ProofFormat};

pub fn export(
    subject: &Subject,
    format: ExportFormat,
    break_symmetry: bool,
    options: &Options,
) -> Result<()> {
    let (puzzle, mut bytes) = (subject.puzzle(options)?, Vec::new());
    puzzle.export(&mut bytes, format, options.bound, break_symmetry)?;
    let extension = match format {
        ExportFormat::Dimacs => "cnf",
        ExportFormat::Wcnf => "wcnf",
        ExportFormat::Opb => "opb",
        ExportFormat::Lp => "lp",
        ExportFormat::Icnf => "icnf",
    };
    send_file(&format!("export.{extension}"), &bytes);
    let fields = Fields::about(&puzzle.ground).with("exported", format!("{} bytes", bytes.len()));
    let bound = options.bound.map(|bound| format!("{bound} or better"));
    send(Message::Answer(View { fields: fields.maybe("asked for", bound), ..View::default() }));
    Ok(())
}

pub fn prove(asking: &Asking, count: bool, options: &Options) -> Result<()> {
    let (puzzle, options) = (asking.begin(options)?, &Options { bound: None, ..options.clone() });
    let (certificate, files) =
        take_folder(|folder| puzzle.prove(folder, count, ProofFormat::Veripb, options));
    let certificate = certificate?;
    for (path, bytes) in files {
        send_file(&path.file_name().unwrap_or_default().to_string_lossy(), &bytes);
    }
    let fields = Fields::about(&puzzle.ground)
        .with("proved", &certificate.statement)
        .with("check it", "unzip the file, and run `dudeney verify` on its folder");
    let figures = certificate.witness.iter().map(Figure::of_solution).collect();
    send(Message::Answer(View { fields, figures, ..View::default() }));
    Ok(())
}
