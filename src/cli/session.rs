//! One run of the program, which ends within a second of the time limit or Ctrl-C whatever it is doing.
//!
//! The command runs on the main thread and is asked to stop through its [`Control`]. Some work, such as
//! grounding, never looks there, so a second thread speaks for a command that is late and ends the process.
//! Nothing waits for that thread: a run that finishes pays nothing for it.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::exit::{Exit, complaint};
use super::progress::ProgressLine;
use crate::engine::Control;
use crate::error::{Error, Result};

/// How long a command has to stop by itself, and then how long its farewell may take.
const GRACE: Duration = Duration::from_millis(400);

/// Prints what a command knows so far.
type Farewell = Box<dyn FnOnce(&Session) -> Result<Exit> + Send>;

pub struct Session {
    started: Instant,
    time_limit: Option<Duration>,
    interrupted: AtomicBool,
    control: Mutex<Control>,
    farewell: Mutex<Option<Farewell>>,
    pub(super) progress: ProgressLine,
    /// Whether the reader of standard output has gone.
    pub(super) unheard: AtomicBool,
    /// The file that is being written, which must not outlive the process.
    pub(super) draft: Mutex<Option<PathBuf>>,
}

impl Session {
    pub fn start(time_limit: Option<Duration>) -> &'static Session {
        let session: &Session = Box::leak(Box::new(Session {
            started: Instant::now(),
            time_limit,
            interrupted: AtomicBool::new(false),
            control: Mutex::default(),
            farewell: Mutex::default(),
            progress: ProgressLine::default(),
            unheard: AtomicBool::new(false),
            draft: Mutex::default(),
        }));
        // Without a handler Ctrl-C still ends the run, only with no last words.
        let _ = ctrlc::set_handler(|| {
            session.interrupted.store(true, SeqCst);
            session.enforce_stop();
        });
        if let Some(limit) = time_limit {
            thread::spawn(move || {
                thread::sleep(limit);
                session.enforce_stop();
            });
        }
        session.progress.start();
        session
    }

    pub fn seconds(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    /// Starts a piece of work, which the progress line calls `activity`.
    pub fn begin(&self, activity: &str) -> Control {
        self.begin_within(activity, None)
    }

    /// Starts a piece of work that has a time limit of its own, besides the run's.
    pub fn begin_within(&self, activity: &str, limit: Option<Duration>) -> Control {
        let control = Control::with_time_limit(self.time_left().into_iter().chain(limit).min());
        *lock(&self.control) = control.clone();
        if self.interrupted.load(SeqCst) {
            control.stop();
        }
        self.progress.follow(activity, &control);
        control
    }

    /// Whether the time is up, or Ctrl-C was pressed.
    pub fn is_stopping(&self) -> bool {
        self.interrupted.load(SeqCst) || self.time_left() == Some(Duration::ZERO)
    }

    /// Does the work. If it is told to stop and does not, `farewell` runs instead and the process ends.
    pub fn guard<T>(
        &self,
        farewell: impl FnOnce(&Session) -> Result<Exit> + Send + 'static,
        work: impl FnOnce() -> T,
    ) -> T {
        *lock(&self.farewell) = Some(Box::new(farewell));
        let outcome = work();
        // A farewell that has begun holds this lock until the process ends, so only one of us speaks.
        *lock(&self.farewell) = None;
        outcome
    }

    /// Reports an error, if there is one, and gives the exit status.
    pub fn conclude(&self, outcome: Result<Exit>) -> u8 {
        self.progress.end();
        if self.unheard.load(SeqCst) {
            return Exit::Answered.status(false);
        }
        let exit = outcome.unwrap_or_else(|error| {
            self.note(complaint(&error));
            Exit::from(&error)
        });
        exit.status(self.interrupted.load(SeqCst))
    }

    fn time_left(&self) -> Option<Duration> {
        self.time_limit.map(|limit| limit.saturating_sub(self.started.elapsed()))
    }

    fn enforce_stop(&'static self) {
        lock(&self.control).stop();
        thread::sleep(GRACE);
        // On a thread of its own, since printing can block for ever on a full pipe.
        thread::spawn(|| {
            let mut slot = lock(&self.farewell);
            if let Some(farewell) = slot.take() {
                self.end_process(self.conclude(farewell(self)));
            }
            drop(slot);
            thread::sleep(GRACE * 3 / 4);
            self.end_process(self.conclude(Err(Error::Stopped)));
        });
        thread::sleep(GRACE);
        self.end_process(Exit::Stopped.status(self.interrupted.load(SeqCst)));
    }

    fn end_process(&self, status: u8) -> ! {
        let draft = lock(&self.draft);
        if let Some(path) = &*draft {
            let _ = std::fs::remove_file(path);
        }
        std::process::exit(status.into())
    }
}

/// Locks even after a panic, which must still be reported.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
