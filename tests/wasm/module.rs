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

/// Checks a model's claims, and gives the number that hold.
#[unsafe(no_mangle)]
pub extern "C" fn claims_that_hold() -> i32 {
    let text = "board 6 by 6  piece Q = queen  require count(Q) == 6 and peaceful(Q)
                claim \"right\": total is 4  claim \"wrong\": total is 5";
    let claims = Model::parse("queens", text).unwrap().check("", &[], &Options::default()).unwrap();
    claims.iter().filter(|claim| claim.holds).count() as i32
}
