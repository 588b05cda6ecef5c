//! The groups of options that commands share. Each flag is described here, once.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, ValueEnum};
use indexmap::IndexMap;

use super::Session;
use super::output::{expect_writable, is_one_file, is_stream};
use crate::draft::IsOurs;
use crate::error::{Error, Result};
use crate::model::Params;
use crate::puzzle::Variant;
use crate::render::escapes::{for_terminal, steers};
use crate::render::{Scene, svg, tikz};
use crate::{Control, EngineChoice, Grids, Model, Options, Palette, Param, Puzzle};

/// Reads the command line, or complains and exits.
pub fn parse<Cli: Parser>(arguments: Vec<OsString>) -> Cli {
    Cli::try_parse_from(&arguments).unwrap_or_else(|error| {
        // clap quotes an argument as it is, between its own colours.
        if error.use_stderr() && arguments.iter().any(|it| it.to_string_lossy().contains(steers)) {
            eprint!("{}", for_terminal(&error.render().to_string()));
            std::process::exit(error.exit_code());
        }
        error.exit()
    })
}

#[derive(Args)]
pub struct PuzzleArgs {
    /// A .puzzle file, or the name or number of a built-in model
    pub model: String,

    #[command(flatten)]
    params: ParamArgs,

    /// Use one of the model's cases, such as `a` or `a.b`
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
}

impl PuzzleArgs {
    pub fn variant(&self) -> Result<Variant> {
        Ok(Variant { case: self.case.clone(), params: self.params.values()? })
    }

    /// The parameters that are not from files, and the grids of those that are.
    pub fn with_grids(&self) -> (Variant, Vec<(&str, Grids)>) {
        let (mut variant, mut grids) =
            (Variant { case: self.case.clone(), ..Variant::default() }, Vec::new());
        for (name, setting) in self.params.settings() {
            match setting {
                Setting::Integer(integer) => _ = variant.params.insert(name.to_owned(), (*integer).into()),
                Setting::File(_, each) | Setting::Folder(_, each) => grids.push((name, each.clone())),
            }
        }
        (variant, grids)
    }

    /// The model, with its totals counted by an expression if there is one.
    pub fn model(&self, by: Option<&str>) -> Result<Model> {
        let model = Model::find(&self.model)?;
        by.map_or(Ok(model.clone()), |by| model.counting_by(self.case.as_deref(), by))
    }

    pub fn load(&self) -> Result<Puzzle> {
        Model::find(&self.model)?.ground(&self.variant()?)
    }
}

#[derive(Args)]
pub struct SourceArgs {
    /// Files, folders of .puzzle files, or names of built-in models [default: every built-in model]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
}

impl SourceArgs {
    pub fn models(&self) -> Result<Vec<Model>> {
        if self.paths.is_empty() { Model::built_in() } else { Model::find_all(&self.paths) }
    }
}

#[derive(Args)]
pub struct ParamArgs {
    /// Set a parameter, or with NAME=@FILE a diagram; may be repeated
    #[arg(short, long = "param", value_name = "NAME=VALUE", value_parser = parameter)]
    params: Vec<(String, Setting)>,
}

/// What `-p` gives.
#[derive(Clone)]
enum Setting {
    Integer(i64),
    /// As one diagram, and as many.
    File(Param, Grids),
    Folder(PathBuf, Grids),
}

impl ParamArgs {
    pub fn values(&self) -> Result<Params> {
        let value = |(name, setting): (&str, &Setting)| match setting {
            Setting::Integer(integer) => Ok((name.to_owned(), (*integer).into())),
            Setting::File(diagram, _) => Ok((name.to_owned(), diagram.clone())),
            Setting::Folder(path, _) => Err(Error::Input(format!(
                "{} is a folder, and only `solve`, `count` and `facts` take many grids",
                path.display()
            ))),
        };
        self.settings().into_iter().map(value).collect()
    }

    /// Of two values for one name, the later counts.
    fn settings(&self) -> IndexMap<&str, &Setting> {
        self.params.iter().map(|(name, setting)| (name.as_str(), setting)).collect()
    }
}

#[derive(Args, Clone, Copy)]
pub struct BoundArgs {
    /// Ask for an objective of K or better
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    pub bound: Option<i64>,
}

#[derive(Args)]
pub struct EngineArgs {
    /// Which engine does the work
    #[arg(long, value_enum, default_value_t = EngineName::Auto, help_heading = "Solving")]
    engine: EngineName,

    /// Use an outside SAT solver, which is given a DIMACS file
    #[arg(long, value_name = "COMMAND", help_heading = "Solving")]
    solver: Option<String>,

    /// Do not use symmetry to shorten the search; no answer changes
    #[arg(long, help_heading = "Solving")]
    no_symmetry: bool,

    /// How many threads to use [default: every core]
    #[arg(long, value_name = "N", value_parser = positive, help_heading = "Solving")]
    threads: Option<NonZeroUsize>,

    /// Start the random choices from this number; each gives `solve` and `trim` another board
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Solving")]
    seed: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineName {
    Auto,
    Cdcl,
    Sat,
    Mip,
    Search,
    Frontier,
    Local,
}

impl EngineArgs {
    pub fn options(&self, control: Control) -> Result<Options> {
        let engine = match (self.engine, &self.solver) {
            (EngineName::Auto, None) => EngineChoice::Auto,
            (EngineName::Sat, None) => EngineChoice::Sat,
            (EngineName::Cdcl, None) => EngineChoice::Cdcl,
            (EngineName::Mip, None) => EngineChoice::Mip,
            (EngineName::Search, None) => EngineChoice::Search,
            (EngineName::Local, None) => EngineChoice::Local,
            (EngineName::Frontier, None) => EngineChoice::Frontier,
            (EngineName::Auto | EngineName::Sat, Some(command)) => EngineChoice::External(command.clone()),
            (_, Some(_)) => {
                return Err(Error::Input("--solver names a SAT solver, so it needs --engine sat".into()));
            }
        };
        let usual = Options::default().with_seed(self.seed);
        let threads = self.threads.map_or(usual.threads, NonZeroUsize::get);
        Ok(Options { engine, symmetry: !self.no_symmetry, threads, control, ..usual })
    }
}

#[derive(Args, Clone, Copy)]
pub struct OutputArgs {
    /// Print JSON, one object a line
    #[arg(long)]
    pub json: bool,
}

#[derive(Args, Clone, Default)]
pub struct PictureArgs {
    /// Also draw the result in an SVG file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// Also draw the result in a TikZ file, for LaTeX
    #[arg(long, value_name = "FILE")]
    tikz: Option<PathBuf>,

    /// Draw the SVG or TikZ in black, white and greys
    #[arg(long)]
    black_and_white: bool,

    /// Leave the names of the ranks and files out of the SVG or TikZ
    #[arg(long)]
    no_coordinates: bool,
}

type Draw = fn(&[Scene], Palette) -> String;

impl PictureArgs {
    fn files(&self) -> impl Iterator<Item = (&PathBuf, Draw, IsOurs)> {
        let formats: [(_, Draw, IsOurs); 2] =
            [(&self.svg, svg::sheet, svg::is_ours), (&self.tikz, tikz::sheet, tikz::is_ours)];
        formats.into_iter().filter_map(|(path, draw, is_ours)| Some((path.as_ref()?, draw, is_ours)))
    }

    pub fn is_wanted(&self) -> bool {
        self.svg.is_some() || self.tikz.is_some()
    }

    /// The same for the second sheet of a batch: `daily.svg` has `daily-answers.svg` beside it.
    pub fn for_answers(&self) -> PictureArgs {
        let beside = |path: &PathBuf| {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push("-answers");
            path.extension().inspect(|extension| name.extend([".".as_ref(), *extension]));
            if is_stream(path) { path.clone() } else { path.with_file_name(name) }
        };
        PictureArgs { svg: self.svg.as_ref().map(beside), tikz: self.tikz.as_ref().map(beside), ..*self }
    }

    /// Finds a mistyped path before the work starts.
    pub fn check(&self) -> Result<()> {
        if let (Some(svg), Some(tikz)) = (&self.svg, &self.tikz)
            && is_one_file(svg, tikz)
        {
            return Err(Error::Input(format!("--svg and --tikz both name {}", svg.display())));
        }
        self.files().try_for_each(|(path, _, is_ours)| expect_writable(path, is_ours))
    }

    pub fn save(&self, session: &Session, scenes: &[Scene]) -> Result<()> {
        let palette = if self.black_and_white { Palette::BlackAndWhite } else { Palette::Colour };
        let scenes: Vec<Scene> =
            scenes.iter().map(|it| it.clone().with_coordinates(!self.no_coordinates)).collect();
        for (path, draw, is_ours) in self.files() {
            if scenes.is_empty() {
                session.note(format!("there is no board to draw, so {} was not written", path.display()));
            } else {
                session.save(path, is_ours, &|out| out.write_all(draw(&scenes, palette).as_bytes()))?;
            }
        }
        Ok(())
    }
}

fn parameter(text: &str) -> Result<(String, Setting), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as n=10")?;
    if let Some(path) = value.strip_prefix('@').map(PathBuf::from) {
        let grids = Grids::read(&path).map_err(|error| error.to_string())?;
        let setting = match grids.whole().filter(|_| !path.is_dir()) {
            Some(diagram) => Setting::File(diagram, grids),
            None => Setting::Folder(path, grids),
        };
        return Ok((name.trim().to_owned(), setting));
    }
    if value.contains("..") {
        return Err(format!("a parameter is one integer; for a range, use `dudeney sweep MODEL {text}`"));
    }
    Ok((name.trim().to_owned(), Setting::Integer(integer(value)?)))
}

pub fn integer(text: &str) -> Result<i64, String> {
    text.trim().parse().map_err(|_| format!("`{text}` is not an integer of at most 64 bits"))
}

pub fn positive(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "expected a whole number, 1 or more")
}

/// K, M, G and T are powers of 1024, whether or not `B` or `iB` follows.
pub fn size(text: &str) -> Result<usize, &'static str> {
    let text = text.trim().to_ascii_uppercase();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = text[number.len()..].trim_end_matches('B').trim_end_matches('I');
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit);
    let bytes = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(power)
        .map(|(number, power)| number * 1024f64.powi(power as i32));
    bytes
        .filter(|&bytes| bytes >= 1048576.0)
        .map(|bytes| bytes as usize)
        .ok_or("expected a size of at least 1M, such as 500M or 8G")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds, such as 60 or 0.5")
}
