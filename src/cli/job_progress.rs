//! Tells on standard error how a job is going.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::Session;
use crate::error::Result;
use crate::scratch::locked;
use crate::{Control, JobEvent, Pace};

/// A log has no line that can be redrawn, so it gets a new one this often.
const LOG_EVERY: Duration = Duration::from_secs(10);

pub struct JobProgress<'a> {
    session: &'a Session,
    folder: &'a Path,
    last_noted: Mutex<Option<Instant>>,
}

impl<'a> JobProgress<'a> {
    pub fn new(session: &'a Session, folder: &'a Path) -> JobProgress<'a> {
        JobProgress { session, folder, last_noted: Mutex::default() }
    }

    pub fn tell(&self, event: &JobEvent) -> Result<()> {
        match *event {
            JobEvent::Refused(why) => self.session.note(format!("{why}; doing that part again")),
            JobEvent::Resumed { part } => {
                self.session
                    .note(format!("resuming {}: part {part} goes on from its notes", self.folder.display()));
            }
            // The run's own progress says more.
            JobEvent::Pace(Pace { parts: 1, .. }) => {}
            JobEvent::Pace(pace) => self.show(pace),
            JobEvent::Done { .. } => {}
        }
        Ok(())
    }

    fn show(&self, pace: Pace) {
        let Pace { done, parts, .. } = pace;
        let left = pace.seconds_left().map(|seconds| format!(", about {} left", roughly(seconds)));
        let (folder, percent, left) = (self.folder.display(), 100.0 * pace.share(), left.unwrap_or_default());
        let line = format!("{folder}: {percent:.1}% done ({done} of {parts} parts){left}");
        // The run's own control would add the share of the one part.
        self.session.progress.follow(&line, &Control::default());
        let mut last_noted = locked(&self.last_noted);
        match *last_noted {
            None if done == 0 => {}
            None => self.session.note(format!("resuming {line}")),
            Some(last) if last.elapsed() < LOG_EVERY || io::stderr().is_terminal() => return,
            Some(_) => self.session.note(line),
        }
        *last_noted = Some(Instant::now());
    }
}

fn roughly(seconds: f64) -> String {
    let units = [(86_400.0, "days"), (3_600.0, "hours"), (60.0, "minutes")];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= 2.0 * size).unwrap_or((1.0, "s"));
    format!("{:.0} {unit}", (seconds / size).max(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_is_in_a_unit_that_suits_it() {
        let words = [0.2, 119.0, 150.1, 9_000.1, 864_000.0].map(roughly);
        assert_eq!(words, ["1 s", "119 s", "3 minutes", "3 hours", "10 days"]);
    }
}
