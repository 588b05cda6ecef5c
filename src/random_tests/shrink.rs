//! Makes a failing model as small as it will go.

/// Keeps making the first simplification after which the model `still_fails`.
pub fn shrink(mut text: String, still_fails: impl Fn(&str) -> bool) -> String {
    while let Some(smaller) = simplifications(&text).into_iter().find(|smaller| still_fails(smaller)) {
        text = smaller;
    }
    text
}

/// The text without some lines, with a bracket replaced by a simpler expression, or with a lesser digit.
/// Each is shorter or earlier in the alphabet, so shrinking ends.
fn simplifications(text: &str) -> Vec<String> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut simpler = Vec::new();
    for length in (1..=6).rev() {
        let starts = 0..(lines.len() + 1).saturating_sub(length);
        simpler.extend(starts.map(|start| [&lines[..start], &lines[start + length..]].concat().concat()));
    }
    let groups = groups(text);
    for outer in &groups {
        let within = groups.iter().filter(|inner| outer.start < inner.start && inner.end < outer.end);
        let parts = within.map(|inner| &text[inner.clone()]).chain(["1", "A", "R", "true", "occupied"]);
        let shorter = parts.filter(|part| part.len() < outer.len());
        simpler.extend(shorter.map(|part| [&text[..outer.start], part, &text[outer.end..]].concat()));
    }
    for (at, digit) in text.char_indices().filter_map(|(at, c)| Some((at, c.to_digit(10)?.checked_sub(1)?))) {
        simpler.push(format!("{}{digit}{}", &text[..at], &text[at + 1..]));
    }
    simpler
}

/// Each pair of round brackets, with the name of the function before it.
fn groups(text: &str) -> Vec<std::ops::Range<usize>> {
    let (mut open, mut groups) = (Vec::new(), Vec::new());
    for (at, bracket) in text.match_indices(['(', ')']) {
        match bracket {
            "(" => open.push(text[..at].trim_end_matches(|c: char| c.is_ascii_lowercase() || c == '_').len()),
            _ => groups.extend(open.pop().map(|start| start..at + 1)),
        }
    }
    groups.reverse();
    groups
}

#[test]
fn only_what_causes_the_failure_is_left() {
    let text = "board 3 by 2\npiece A\npiece B\nrequire (peaceful(B) or (count(A) > 2))\n";
    let has_a_count = |text: &str| super::ground(text).is_ok() && text.contains("count(A) >");
    assert_eq!(shrink(text.into(), has_a_count), "board 1 by 1\npiece A\nrequire (count(A) > 0)\n");
}
