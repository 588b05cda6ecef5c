//! The line that tells how a long run is going. It shows only on a terminal, and never mixes with results.

use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use console::Term;

use crate::lang::printable;
use crate::runtime::{Control, Progress};
use crate::scratch::locked;

const QUIET_START: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct ProgressLine(Mutex<State>);

#[derive(Default)]
struct State {
    work: Option<(String, Control)>,
    is_drawn: bool,
}

impl ProgressLine {
    pub fn start(&'static self) {
        if !io::stderr().is_terminal() || console::is_dumb() {
            return;
        }
        let started = Instant::now();
        super::session::in_background(move || {
            thread::sleep(QUIET_START);
            loop {
                locked(&self.0).draw(started.elapsed());
                thread::sleep(REFRESH);
            }
        });
    }

    pub fn follow(&self, activity: &str, control: &Control) {
        locked(&self.0).work = Some((printable(activity), control.clone()));
    }

    pub fn hide_while<T>(&self, print: impl FnOnce() -> T) -> T {
        let mut state = locked(&self.0);
        state.erase();
        print()
    }

    pub fn end(&self) {
        let mut state = locked(&self.0);
        state.erase();
        state.work = None;
    }
}

impl State {
    fn draw(&mut self, elapsed: Duration) {
        let Some((activity, control)) = &self.work else { return };
        let line = describe(activity, &control.progress(), elapsed);
        let terminal = Term::buffered_stderr();
        let width = usize::from(terminal.size().1).saturating_sub(1);
        let _ = terminal.clear_line();
        let _ = terminal.write_str(&console::truncate_str(&line, width, ""));
        self.is_drawn = terminal.flush().is_ok();
    }

    fn erase(&mut self) {
        if std::mem::take(&mut self.is_drawn) {
            let _ = Term::stderr().clear_line();
        }
    }
}

/// Such as `, best 20, bound 23`, as far as they are known.
pub fn best_and_bound(best: Option<i64>, bound: Option<i64>) -> String {
    let values = [("best", best), ("bound", bound)];
    values.iter().filter_map(|(name, value)| Some(format!(", {name} {}", (*value)?))).collect()
}

fn describe(activity: &str, progress: &Progress, elapsed: Duration) -> String {
    let seconds = elapsed.as_secs();
    let facts = [
        Some(format!(
            "{}:{:02} {activity}{}",
            seconds / 60,
            seconds % 60,
            best_and_bound(progress.best, progress.bound)
        )),
        match progress.share {
            Some(share) => Some(format!("{:.1}% done", 100.0 * share)),
            None => (progress.seen > 0).then(|| format!("{} boards seen", progress.seen)),
        },
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_gives_only_what_is_known() {
        let progress = Progress { best: Some(20), bound: Some(23), ..Progress::default() };
        assert_eq!(
            describe("solving", &progress, Duration::from_secs(65)),
            "1:05 solving, best 20, bound 23"
        );
        let progress = Progress { share: Some(0.25), ..Progress::default() };
        assert_eq!(describe("counting", &progress, Duration::from_secs(2)), "0:02 counting, 25.0% done");
    }

    #[test]
    fn a_long_count_has_something_to_show_on_any_engine() {
        use crate::answer::{EngineChoice, Options, count};
        let queens = "board 22 by 22 piece Q = queen require count(Q) == 22 and peaceful(Q)";
        for (engine, shown) in [(EngineChoice::Search, "% done"), (EngineChoice::Sat, "boards seen")] {
            let options = Options { engine, threads: 1, ..Options::default() };
            let (puzzle, control) = (crate::ground::tests::puzzle(queens), &options.control);
            let is_shown = || describe("", &control.progress(), Duration::ZERO).contains(shown);
            thread::scope(|scope| {
                scope.spawn(|| count(&puzzle, &options));
                let mut waits = (0..6_000).map(|_| thread::sleep(Duration::from_millis(10)));
                let was_shown = waits.any(|()| is_shown());
                control.stop();
                assert!(was_shown, "{shown}");
            });
        }
    }
}
