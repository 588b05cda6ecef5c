//! Where messages and files go: to the worker's script or, in the tests, to a list.

#[cfg(target_family = "wasm")]
pub use browser::{send, send_file, take_folder};
#[cfg(not(target_family = "wasm"))]
pub use recorder::*;

#[cfg(target_family = "wasm")]
mod browser {
    use std::path::{Path, PathBuf};

    use wasm_bindgen::prelude::wasm_bindgen;

    use crate::memory::{self, Exhaustion};
    use crate::web::message::Message;
    use crate::web::request::MOST_MEMORY;

    use crate::platform::files::take_all;

    #[global_allocator]
    static ALLOCATOR: crate::Allocator = crate::Allocator;

    #[wasm_bindgen(js_namespace = dudeneyHost)]
    extern "C" {
        fn message(json: &str);
        #[wasm_bindgen(js_name = file)]
        pub fn send_file(name: &str, bytes: &[u8]);
        /// These two throw, and the worker is not used again.
        fn panicked(text: &str);
        fn exhausted();
    }

    #[wasm_bindgen(start)]
    fn start() {
        std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
        memory::limit_process(Some(MOST_MEMORY), |_: Exhaustion| exhausted());
    }

    #[wasm_bindgen]
    pub fn respond(request: &str) {
        crate::web::respond(request);
    }

    pub fn send(it: Message) {
        message(&serde_json::to_string(&it).expect("a message has a JSON form"));
    }

    /// Has some work fill a folder, and gives the files.
    pub fn take_folder<T>(work: impl FnOnce(&Path) -> T) -> (T, Vec<(PathBuf, Vec<u8>)>) {
        let folder = Path::new("certificate");
        (work(folder), take_all(folder))
    }
}

#[cfg(not(target_family = "wasm"))]
mod recorder {
    use std::cell::RefCell;
    use std::path::{Path, PathBuf};

    use serde_json::{Value, json};

    use crate::web::message::Message;

    thread_local! {
        pub static SENT: RefCell<Vec<Value>> = RefCell::default();
    }

    pub fn send(message: Message) {
        SENT.with_borrow_mut(|sent| sent.push(json!(message)));
    }

    pub fn send_file(name: &str, bytes: &[u8]) {
        let file = json!({"type": "file", "name": name, "text": String::from_utf8_lossy(bytes)});
        SENT.with_borrow_mut(|sent| sent.push(file));
    }

    pub fn take_folder<T>(work: impl FnOnce(&Path) -> T) -> (T, Vec<(PathBuf, Vec<u8>)>) {
        let folder = tempfile::tempdir().unwrap();
        let outcome = work(folder.path());
        let paths = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
        (outcome, paths.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect())
    }
}
