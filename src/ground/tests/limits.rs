//! The stated limits. No text may hang or overflow a small stack.

use itertools::Itertools;

use super::{parse, puzzle, refusal};
use crate::limits::{self, Limit};
use crate::model::Model;

fn on_a_small_stack(test: impl FnOnce() + Send) {
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    std::thread::scope(|scope| thread.spawn_scoped(scope, test).unwrap().join().unwrap());
}

/// Definitions numbered from 1, each made from the one before.
fn chain(length: usize, link: &str) -> String {
    (1..=length)
        .map(|k| link.replace("NEW", &format!("x_{k}")).replace("OLD", &format!("x_{}", k - 1)))
        .join("\n")
}

#[test]
fn each_limit_is_named_when_it_is_passed() {
    let model = |rest: String| format!("board 8 by 8 piece Q = queen {rest}");
    let many = |text: &str| text.repeat(100_000);
    let cases: Vec<(Limit, String)> = vec![
        (limits::FILE_SIZE, " ".repeat(5_000_000)),
        (limits::SQUARES, "board 100000 by 100000".into()),
        (limits::SQUARES, "board 2^62 by 2^62 by 2^62".into()),
        (limits::LIST_LENGTH, model("require true for k in 1..10^15".into())),
        (limits::LIST_LENGTH, model("require [a for a in 1..2000 for b in 1..1000] == []".into())),
        (
            limits::LIST_LENGTH,
            model(format!("let x_0 = [1] {} require x_40 == []", chain(40, "let NEW = OLD + OLD"))),
        ),
        (limits::NESTING, model(format!("require {}", many("(")))),
        (limits::NESTING, model(format!("require {}", many("[f({")))),
        (limits::NESTING, model(format!("require {}", many("not -")))),
        (limits::NESTING, model(format!("require 2{}", many("^2")))),
        (limits::NESTING, model(format!("require rows{}", many("[1]")))),
        (limits::NESTING, many("case a {")),
        (
            limits::NESTING,
            model(format!("let x_0 = 1 {}", chain(5000, "let NEW = [OLD] require len(NEW) == 1"))),
        ),
        (
            limits::DEPTH,
            model(format!("let x_0 = 1 {} maximize x_50000", chain(50_000, "let NEW = OLD + 1"))),
        ),
        (
            limits::DEPTH,
            model(format!(
                "let x_0(a) = a {} maximize x_900(1)",
                chain(900, "let NEW(a) = sum(OLD(b) for b in [a])")
            )),
        ),
        (limits::DEPTH, model(format!("require true{}", many(" for a in [1]")))),
        (
            limits::WORK,
            model(format!(
                "let x_0(a) = a {} maximize x_40(1)",
                chain(40, "let NEW(a) = OLD(2*a) - OLD(2*a + 1)")
            )),
        ),
        (
            limits::WORK,
            model(format!("let x_0 = 1 {} require x_60 == x_60", chain(60, "let NEW = [OLD, OLD]"))),
        ),
        (limits::WORK, "board 500 by 500 piece Q = queen maximize count(attacks(Q))".into()),
        (limits::WORK, "board 500 by 500 require lines == []".into()),
        (limits::KINDS, model("piece L[1..100000]".into())),
        (limits::DECISIONS, "board 500 by 500 piece L[1..100]".into()),
        (limits::LAYERS, model(chain(200, "layer NEW { piece NEW }"))),
        (limits::LEAP, model("piece L = leaper(1, 10^9)".into())),
        (limits::INTEGER_BITS, model("claim \"\": 9^9^9 is 1".into())),
    ];
    on_a_small_stack(|| {
        for (limit, text) in &cases {
            let message = refusal(text);
            assert!(
                message.contains(&limit.refusal()) && message.len() < 2000,
                "{text:.200}\n{message:.2000}"
            );
        }
    });
}

#[test]
fn long_flat_chains_and_deep_nesting_within_the_limits_work() {
    on_a_small_stack(|| {
        for link in ["1 + ", "true and ", "true implies ", "if false then 0 else "] {
            puzzle(&format!("board 1 by 1 maximize {}true", link.repeat(50_000)));
        }
        let depth = limits::NESTING.most - 1;
        let nested =
            puzzle(&format!("board 1 by 1 maximize {}1{}", "sum(1, ".repeat(depth), ")".repeat(depth)));
        assert_eq!(nested.objective.unwrap().value.least(), depth as i64 + 1);
        let rungs = "(1 * 1 + 1 & 1 | 1 .. 1 == 1 and 1 or 1 implies 1)";
        let ladder = (1..depth / 2).fold("1".to_string(), |inner, _| rungs.replacen('1', &inner, 1));
        assert!(refusal(&format!("board 1 by 1 maximize {ladder}")).contains(&limits::DEPTH.refusal()));
    });
}

#[test]
fn a_function_is_worked_out_once_for_the_same_arguments() {
    let rules = puzzle(
        "board 9 by 9 piece X let d(s, t) = (file(s) - file(t))^2 + (rank(s) - rank(t))^2
        require count(X & {a, b, c}) <= 2 for b in squares for a in squares for c in squares
          if a != c and d(a, b) == d(b, c)",
    );
    let distance = |a: i32, b: i32| (a % 9 - b % 9).pow(2) + (a / 9 - b / 9).pow(2);
    let triples = itertools::iproduct!(0..81, 0..81, 0..81);
    assert_eq!(
        rules.rules.len(),
        triples.filter(|&(a, b, c)| a != c && distance(a, b) == distance(b, c)).count()
    );
}

#[test]
fn too_much_work_is_blamed_on_the_costliest_rule() {
    let ranges = |count| format!("require len(1..1000000) > k for k in 1..{count}");
    let message = refusal(&format!("board 1 by 1\n{}\n{}", ranges(25), ranges(9)));
    assert!(message.contains("test.puzzle:2:1") && message.contains("--work-limit 300000000"), "{message}");
}

#[test]
fn a_set_that_a_loop_does_not_change_is_worked_out_once() {
    let rule = "s in (K | attacks(K)) - (edge & K) for s in squares";
    let rules = puzzle(&format!("board 80 by 80 piece K = king require {rule}")).rules;
    assert_eq!(rules.len(), 80 * 80);
}

#[test]
fn the_manual_states_the_limits_and_its_examples_run() {
    use limits::*;
    let manual = include_str!("../../../docs/language.md");
    let sizes = [FILE_SIZE, BOARDS_SIZE, SQUARES, KINDS, LAYERS, DECISIONS, LIST_LENGTH, LEAP, INTEGER_BITS];
    for limit in sizes.into_iter().chain([NESTING, DEPTH, SHIFTS, WORK]) {
        let stated = limit
            .refusal()
            .replace("this passes the limit of", "|")
            .replace(&format!(" {}", limit.unit), " | ");
        assert!(manual.contains(&(stated + limit.unit)), "{limit:?}");
    }
    let examples = manual.split("```puzzle\n").skip(1).filter_map(|rest| rest.split("```").next());
    let models: Vec<Model> = examples.map(|example| parse(example).unwrap()).collect();
    let mut claims = 0;
    let outcome =
        crate::answer::check(&models, &|_| true, &Default::default(), &Default::default(), &mut |report| {
            assert!(report.checked.unwrap().holds, "{}", report.claim.text);
            claims += 1;
            std::ops::ControlFlow::Continue(())
        });
    assert!(
        outcome.is_ok()
            && claims == manual.matches("\nclaim \"").count() + manual.matches("  claim \"").count()
    );
}
