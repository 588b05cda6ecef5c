//! Counts on boards too large for brute force, by whichever engine is first, against published figures and formulas.
//! `src/answer/shortcuts.rs` tests the shortcuts one by one.

use dudeney::{Answer, BigUint, Model, Options, Puzzle};

fn puzzle(text: &str) -> Puzzle {
    Model::parse("test", text).and_then(|model| model.puzzle(None, &[])).unwrap_or_else(|e| panic!("{e}"))
}

fn on(threads: usize) -> Options {
    let mut options = Options::default();
    options.threads = threads;
    options
}

fn count(text: &str) -> Answer {
    let [one, three] = [1, 3].map(|threads| puzzle(text).count(&on(threads)).unwrap());
    assert_eq!(one.classes_of, three.classes_of, "{text}");
    one
}

fn power(exponent: u32) -> BigUint {
    BigUint::from(2u8).pow(exponent)
}

#[test]
fn published_counts() {
    for (source, text, total) in [
        (
            "OEIS A018807",
            "board 12 by 12 piece K = king require peaceful(K) and count(K) == 36",
            5_109_144_543u64,
        ),
        ("OEIS A201540", "board 8 by 8 piece N = knight require peaceful(N) and count(N) == 8", 379_978_716),
        ("OEIS A002465", "board 8 by 8 piece B = bishop require peaceful(B) and count(B) == 8", 22_522_960),
        ("OEIS A000170", "board 12 by 12 piece Q = queen require peaceful(Q) and count(Q) == 12", 14_200),
        (
            "OEIS A002860",
            "board 5 by 5 piece L[1..5] require count(P & l) == 1 for P in L for l in rows + columns",
            161_280,
        ),
        (
            "40 * 39 * 40 * 39 / 2",
            "board 40 by 40 piece R = rook require peaceful(R) and count(R) == 2",
            1_216_800,
        ),
    ] {
        assert_eq!(count(text).total, Some(total.into()), "{source}");
    }
}

/// Burnside's lemma: the identity, two quarter turns, the half turn and four reflections.
#[test]
fn classes_of_huge_counts_even_when_the_rules_are_lopsided() {
    let all = (power(81) + power(21) * 2u8 + power(41) + power(45) * 4u8) / 8u8;
    let free = count("board 9 by 9 piece P");
    assert_eq!((free.total, free.fundamental), (Some(power(81)), Some(all.clone())));

    // A class has a member with a piece on a1 unless all four corners are empty.
    let no_corner = (power(77) + power(20) * 2u8 + power(39) + power(43) * 2u8 + power(42) * 2u8) / 8u8;
    let lopsided = count("board 9 by 9 piece P require a1 in P");
    assert_eq!((lopsided.total, lopsided.fundamental), (Some(power(80)), Some(all - no_corner)));
}

#[test]
fn any_number_of_independent_parts_multiply() {
    let columns = count("board 150 by 5 piece P symmetry none require count(P & c) == 2 for c in columns");
    assert_eq!(columns.total, Some(BigUint::from(10u8).pow(150)));
}

#[test]
fn like_kinds_do_not_hide_the_size_of_a_count() {
    // Each square is empty, or holds one of three kinds.
    assert_eq!(count("board 6 by 6 piece L[1..3]").total, Some(power(72)));
    let ten = count("board 5 by 5 piece L[1..3] require count(occupied) == 10");
    assert_eq!(
        ten.total,
        Some(num_integer::binomial::<BigUint>(25u8.into(), 10u8.into()) * BigUint::from(3u8).pow(10))
    );
}

#[test]
fn the_pentominoes_tile_ten_by_six() {
    // C. B. and J. Haselgrove, 1960.
    let tilings = Model::find("pentominoes").unwrap().puzzle(None, &[]).unwrap();
    let answer = tilings.count(&Options::default()).unwrap();
    assert_eq!([answer.total, answer.fundamental], [9356u32, 2339].map(|figure| Some(figure.into())));
}

#[test]
fn connected_sets_of_small_boards() {
    // OEIS A059525.
    for (n, total) in (1..).zip([1u32, 13, 218, 11_506]) {
        let answer = count(&format!("board {n} by {n} piece X require X != {{}} and connected(X)"));
        assert_eq!(answer.total, Some(total.into()), "n = {n}");
    }
}
