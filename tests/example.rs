//! `docs/library.md` shows `examples/zebras.rs`, and what it prints. The figures are those that its certificate proves.
//!
//! The example writes to the working folder, which is the whole process's, so this file has one test.

use std::fs;
use std::sync::Mutex;

static PRINTED: Mutex<String> = Mutex::new(String::new());

mod zebras {
    macro_rules! println {
        ($($words:tt)*) => { super::PRINTED.lock().unwrap().push_str(&(format!($($words)*) + "\n")) };
    }

    include!("../examples/zebras.rs");

    pub fn run() {
        main().unwrap();
    }
}

#[test]
fn the_worked_example_is_as_the_manual_shows_it() {
    let page = include_str!("../docs/library.md");
    assert!(page.contains(&format!("```rust\n{}```", include_str!("../examples/zebras.rs"))));
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(folder.path()).unwrap();
    zebras::run();
    let printed = PRINTED.lock().unwrap();
    assert!(page.contains(&format!("```text\n{printed}```")), "it printed:\n{printed}");
    assert!(fs::read_to_string("zebras.svg").unwrap().contains("<svg"));
}
