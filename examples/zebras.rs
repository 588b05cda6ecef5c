// How few zebras guard a chessboard? The optimum, the count, a picture and a certificate.

use std::time::Duration;

use dudeney::{Control, Model, Options, Palette, ProofFormat};

const ZEBRAS: &str = r#"
    param n = 5
    board n by n
    piece Z = leaper(2, 3)
    require "every square is guarded": Z | attacks(Z) == squares
    minimize count(Z)
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A model, with its case and parameters settled, is a puzzle.
    let puzzle = Model::parse("zebras", ZEBRAS)?.puzzle(None, &[("n", 8)])?;

    // The limit runs from now, so it is for all the questions together.
    let mut options = Options::default();
    options.control = Control::with_time_limit(Some(Duration::from_secs(60)));

    // What is not proved is `None`.
    let answer = puzzle.solve(&options)?;
    let (Some(fewest), Some(board)) = (answer.optimum, answer.solution) else {
        return Err(format!("no optimum: {:?}", answer.status).into());
    };
    println!("{fewest} zebras are the fewest");
    std::fs::write("zebras.svg", board.picture().svg(Palette::Colour))?;

    // Given an objective, a count is of the best boards.
    let counted = puzzle.count(&options)?;
    if let (Some(total), Some(classes)) = (counted.total, counted.fundamental) {
        println!("they can stand in {total} ways, or {classes} up to turns and reflections");
    }

    // `true` certifies the count as well as the optimum.
    puzzle.prove("zebras-proof", true, ProofFormat::Veripb, &options)?;
    println!("{}", dudeney::verify("zebras-proof")?.statement);
    Ok(())
}
