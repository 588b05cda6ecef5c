use super::{confirmed, judge};
use crate::ground::tests::puzzle;
use crate::logic::{Literal, Sum};
use crate::position::read_position;

#[test]
fn a_fault_in_grounding_is_caught() {
    let sound = puzzle("board 3 by 3 piece Q = queen\nrequire peaceful(Q)\nmaximize count(Q)");
    let [good, bad] = ["a1 b3", "a1 b2"].map(|text| read_position(&sound, "", text).unwrap());
    assert_eq!(confirmed(&sound, &good).unwrap().score, Some(2));
    assert!(!confirmed(&sound, &bad).unwrap().is_valid());

    let (mut lax, mut strict, mut miscounting) = (sound.clone(), sound.clone(), sound);
    lax.rules.clear();
    strict.rules[0].holds = Literal::FALSE;
    miscounting.objective.as_mut().unwrap().value = Sum::default();
    assert!(judge(&lax, &bad).is_valid());
    for (faulty, board, dissent) in
        [(lax, &bad, "statement on line 2"), (strict, &good, "it is valid"), (miscounting, &good, "scores 2")]
    {
        assert!(confirmed(&faulty, board).unwrap_err().to_string().contains(dissent));
    }
}

#[test]
fn the_text_and_the_circuit_agree_on_any_steps_and_copies() {
    for text in [
        "board 3 by 2 route R = leaper(0, 1) from a1 maximize legs(R)",
        "board 3 by 2 route R = king closed maximize legs(R)",
        "board 3 by 2 tile D = {a1, a2} piece X maximal D maximize count(D)",
    ] {
        let puzzle = puzzle(text);
        let placements = itertools::Itertools::powerset(puzzle.layout.variables());
        let verdicts =
            placements.map(|variables| confirmed(&puzzle, &variables.into_iter().collect()).unwrap());
        assert!(verdicts.filter(|verdict| verdict.is_valid()).count() > 3, "{text}");
    }
}
