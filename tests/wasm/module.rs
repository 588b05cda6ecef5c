//! Questions for `run.mjs` to put to the library as WebAssembly, where there is no thread, clock or file.

use dudeney::{Model, Options};

#[unsafe(no_mangle)]
pub extern "C" fn most_knights() -> i32 {
    let puzzle = Model::find("306").unwrap().puzzle(None, &[]).unwrap();
    puzzle.solve(&Options::default()).unwrap().optimum.unwrap().try_into().unwrap()
}

/// The placements of peaceful kings on a strip two files wide.
#[unsafe(no_mangle)]
pub extern "C" fn kings_on_a_strip(ranks: i32) -> u64 {
    let model =
        Model::parse("strip", "param n = 1  board 2 by n  piece K = king  require peaceful(K)").unwrap();
    let puzzle = model.puzzle(None, &[("n", ranks.into())]).unwrap();
    puzzle.count(&Options::default()).unwrap().total.unwrap().try_into().unwrap()
}

/// The fewest pieces that fill the edge of a board. On a large one, products of its sizes pass a 32-bit `usize`.
#[unsafe(no_mangle)]
pub extern "C" fn pieces_on_the_edge(side: i32) -> i32 {
    let text = "param n = 1  board n by n  piece P  require s in P for s in edge  minimize count(P)";
    let puzzle = Model::parse("edge", text).unwrap().puzzle(None, &[("n", side.into())]).unwrap();
    puzzle.solve(&Options::default()).unwrap().optimum.unwrap().try_into().unwrap()
}

/// Checks a model's claims, and gives the number that hold.
#[unsafe(no_mangle)]
pub extern "C" fn claims_that_hold() -> i32 {
    let text = "board 6 by 6  piece Q = queen  require count(Q) == 6 and peaceful(Q)
                claim \"right\": total is 4  claim \"wrong\": total is 5";
    let claims = Model::parse("queens", text).unwrap().check("", &[], &Options::default()).unwrap();
    claims.iter().filter(|claim| claim.holds).count() as i32
}
