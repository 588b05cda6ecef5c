//! A damaged folder gives an error that names the file, and never a wrong answer or a panic.

use std::fs;

use serde_json::{Value, json};

use super::{assert_counts, contents, finish, reseal, restore, split, stored};

#[test]
fn damaged_and_foreign_results_are_refused_by_name_and_done_again() {
    let (desk, other) = (split("queens -p n=9 --parts 6"), split("queens -p n=9 --parts 7"));
    finish(&desk);
    finish(&other);
    desk.write("job/results/1.json", &desk.read("job/results/1.json").replace("\"8\":", "\"8\":1"));
    desk.write("job/results/2.json", &desk.read("job/results/2.json")[..100]);
    desk.write("job/results/3.json", &other.read("job/results/3.json"));
    desk.write("job/results/4.json", &desk.read("job/results/5.json"));
    let refusal = desk.run("merge job").exits(2);
    assert_eq!(refusal.out, "");
    assert_eq!(
        refusal.err.replace('\\', "/"),
        "error: job/results/1.json is damaged: its checksum does not match\n\
         job/results/2.json is damaged: its checksum does not match\n\
         job/results/3.json is from another job\n\
         job/results/4.json belongs to part 5\n\
         `dudeney work job` will do those parts again\n"
    );
    desk.run("work job --part 3").exits(0).complains("3.json is from another job; doing that part again");
    assert_eq!(desk.run("work job").exits(0).out.lines().count(), 3);
    assert_counts(&desk.run("merge job --json").exits(0).record(), 352, 46);
}

#[test]
fn a_board_that_the_referee_rejects_prunes_nothing() {
    let desk = stored("domination");
    desk.write("job/best/1.json", &desk.read("job/results/1.json"));
    reseal(&desk, "job/best/1.json", |record| *record = json!({"value": 1, "board": [1]}));
    reseal(&desk, "job/results/2.json", |record| record["best"] = json!({"value": 1, "board": [1]}));
    desk.run("merge job").exits(2).complains("2.json is damaged: the referee rejects its board");
    assert_counts(&finish(&desk), 186, 37);
}

#[test]
fn a_job_that_might_be_misread_is_refused() {
    let edited = |field: &str, value: Value| {
        let desk = stored("domination");
        reseal(&desk, "job/job.json", |manifest| manifest[field] = value);
        desk.run("work job").exits(2)
    };
    edited("version", json!(3)).complains("has format version 3, and this dudeney reads versions 1 to 2");
    edited("variables", json!(26)).complains("reads the model in another way");
    edited("tally", json!({"solutions": {"symmetries": 8}})).complains("reads the model in another way");
    edited("parts", json!(4)).complains("1.json is from another job");

    let desk = stored("domination");
    desk.write("job/model.puzzle", &desk.read("job/model.puzzle").replace("queen", "rook"));
    desk.run("merge job").exits(2).complains("model.puzzle has changed since the job was split");
}

fn mutate(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    let place = random.usize(..bytes.len());
    match random.u8(..5) {
        0 => bytes[place] ^= 1 << random.u8(..8),
        1 => bytes.truncate(place),
        2 => bytes.insert(place, random.u8(b'0'..=b'9')),
        3 => drop(bytes.drain(place..random.usize(place + 1..=bytes.len()))),
        _ => bytes.extend_from_within(place..),
    }
}

#[test]
fn random_damage_gives_the_right_answer_or_an_error() {
    let mut random = fastrand::Rng::with_seed(1);
    for (name, total) in [("domination", 186), ("rook-lines", 84)] {
        let desk = stored(name);
        let sound = contents(&desk.path("job"));
        for _ in 0..60 {
            let (mut files, file) = (sound.clone(), random.choice(sound.keys()).unwrap());
            match random.u8(..8) {
                0 => drop(files.remove(file)),
                1 => drop(files.insert(file.clone(), random.choice(sound.values()).unwrap().clone())),
                _ => mutate(files.get_mut(file).unwrap(), &mut random),
            }
            restore(&desk.path("job"), &files);
            let work = desk.run("work job");
            if work.status == Some(0) {
                assert_eq!(desk.run("merge job --json").exits(0).record()["total"], total, "{file:?}");
            } else {
                assert!(!file.starts_with("results"), "{work:?}");
                work.exits(2).complains(file.file_name().unwrap().to_str().unwrap());
                assert!(matches!(desk.run("merge job").status, Some(2 | 3)), "{file:?}");
            }
        }
    }
}

/// Puts `odd` in the place of a random value inside a record.
fn replace_within(value: &mut Value, odd: Value, random: &mut fastrand::Rng) {
    let children: Vec<&mut Value> = match value {
        Value::Object(fields) => fields.values_mut().collect(),
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    match random.choice(children) {
        Some(child) if (child.is_object() || child.is_array()) && random.u8(..5) > 0 => {
            replace_within(child, odd, random);
        }
        Some(child) => *child = odd,
        None => *value = odd,
    }
}

/// With its checksum put right, a file can say anything, so only the manner of failing is tested.
#[test]
fn nonsense_under_a_right_checksum_causes_no_panic() {
    let odd = r#"[0, 1, -1, 7, 26, -4294967297, 9223372036854775807, -9223372036854775808, 1e400, 0.5, null,
                  123456789012345678901234567890, "", "solve", [], [1, 1], [[0]], {}, {"0": 1}, {"3": 1}]"#;
    let (odd, mut random) = (serde_json::from_str::<Vec<Value>>(odd).unwrap(), fastrand::Rng::with_seed(2));
    let mut refusals = 0;
    for name in ["domination", "rook-lines"].repeat(60) {
        let desk = stored(name);
        let file = random.choice(["job/job.json", "job/parts/3.json", "job/results/1.json"]).unwrap();
        reseal(&desk, file, |record| {
            replace_within(record, random.choice(&odd).unwrap().clone(), &mut random)
        });
        for run in [desk.run("merge job"), desk.run("work job"), desk.run("merge job")] {
            // Results that are sealed and yet do not add up can only be put down to us.
            let is_orderly = matches!(run.status, Some(0 | 2 | 3)) || run.err.contains("whole classes");
            assert!(is_orderly, "{run:?}\n{}", fs::read_to_string(desk.path(file)).unwrap());
            refusals += usize::from(run.status == Some(2));
        }
    }
    assert!(refusals > 60, "the mutations hardly reach the checks");
}
