//! One run of the program, which says what it knows and ends after the time limit or a signal, or when its memory
//! is used up, whatever it is doing.
//!
//! The command runs on the main thread and is asked to stop through its [`Control`]. Some work, such as a library's,
//! never looks there, so a watchdog thread reports for a command that is late, and ends the process. It does the same
//! for a command that meets the allocator's ceiling, and is held there. No clock cuts a report short, since a machine
//! may be busy. Only a reader that does not read, or a second Ctrl-C, can.

use std::cell::Cell;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, Once, OnceLock};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

#[cfg(unix)]
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGTERM},
    iterator::Signals,
};

use super::exit::{Exit, Signal, catching_panics, complaint};
use super::output::Stall;
use super::progress::ProgressLine;
use crate::error::{Error, Result};
use crate::memory::{self, Exhaustion};
use crate::scratch::{self, locked};
use crate::{Control, Model};

/// How long a command has to stop by itself.
const GRACE: Duration = Duration::from_millis(400);
/// How often the watchdog looks after that.
const POLL: Duration = Duration::from_millis(20);
/// A stopped run gives up on a write that so many looks have found waiting.
const MOST_STALLED: u32 = 100;
/// A later Ctrl-C is a second one. `timeout` sends its signal twice at once.
const ECHO: Duration = Duration::from_secs(1);
/// How long a thread is held at the ceiling. It may have a lock that the report needs, so it must go on in the end.
const HOLD: Duration = Duration::from_secs(10);
/// That of a thread that only waits.
const SMALL_STACK: usize = 256 << 10;

static SESSION: OnceLock<&Session> = OnceLock::new();

thread_local! {
    /// Whether this thread may pass the allocator's ceiling.
    static IS_EXEMPT: Cell<bool> = const { Cell::new(false) };
}

/// Prints what a command knows so far.
type LastReport = Box<dyn FnOnce(&Session) -> Result<Exit> + Send>;

pub struct Session {
    started: Instant,
    time_limit: Option<Duration>,
    signal: OnceLock<(Signal, Instant)>,
    /// It is started early, since there may be no memory for it when it is needed.
    watchdog: OnceLock<Thread>,
    stop: Once,
    is_out_of_memory: AtomicBool,
    /// Whether there is a last report. The allocator cannot wait for its lock.
    is_guarded: AtomicBool,
    control: Mutex<Control>,
    /// `None` while the command is reporting for itself.
    last_report: Mutex<Option<LastReport>>,
    pub(super) stall: Stall,
    pub(super) progress: ProgressLine,
    /// Whether the reader of standard output has gone.
    pub(super) unheard: AtomicBool,
}

impl Session {
    pub fn start(time_limit: Option<Duration>, memory: Option<usize>) -> &'static Session {
        memory::limit_process(memory, on_exhaustion);
        let session: &Session = Box::leak(Box::new(Session {
            started: Instant::now(),
            time_limit,
            signal: OnceLock::new(),
            control: Mutex::default(),
            watchdog: OnceLock::new(),
            stop: Once::new(),
            is_out_of_memory: AtomicBool::new(false),
            is_guarded: AtomicBool::new(true),
            last_report: Mutex::new(Some(Box::new(|_| Err(Error::Stopped)))),
            stall: Stall::default(),
            progress: ProgressLine::default(),
            unheard: AtomicBool::new(false),
        }));
        // The referee needs as deep a stack as a main thread has.
        if let Ok(watchdog) = thread::Builder::new().stack_size(Model::STACK).spawn(|| session.watch()) {
            let _ = session.watchdog.set(watchdog.thread().clone());
        }
        session.listen();
        if let Some(limit) = time_limit {
            in_background(move || {
                thread::sleep(limit);
                session.enforce_stop();
            });
        }
        let _ = SESSION.set(session);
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
        control.on_warning(|warning| {
            SESSION.get().into_iter().for_each(|session| session.note(format!("warning: {warning}")))
        });
        *locked(&self.control) = control.clone();
        if self.is_stopping() {
            control.stop();
        }
        self.progress.follow(activity, &control);
        control
    }

    /// Whether the time or the memory is used up, or a signal has come.
    pub fn is_stopping(&self) -> bool {
        self.stop.is_completed() || self.signal.get().is_some() || self.time_left() == Some(Duration::ZERO)
    }

    /// Does the work. If it is told to stop and does not, `last_report` runs instead and the process ends.
    ///
    /// After its first guard a command is cut short only within one, so what it prints between them is never lost.
    pub fn guard<T>(
        &self,
        last_report: impl FnOnce(&Session) -> Result<Exit> + Send + 'static,
        work: impl FnOnce() -> T,
    ) -> T {
        *locked(&self.last_report) = Some(Box::new(last_report));
        self.is_guarded.store(true, SeqCst);
        let outcome = work();
        self.is_guarded.store(false, SeqCst);
        // A last report that has begun holds this lock until the process ends, so only one thread prints.
        *locked(&self.last_report) = None;
        outcome
    }

    /// The same for work that has nothing to tell until it is done.
    pub fn guard_all_or_nothing<T>(&self, work: impl FnOnce() -> T) -> T {
        self.guard(|_| Err(Error::Stopped), work)
    }

    /// Does a short piece of work within a guard, such as to print a row, which no last report may cut short.
    pub fn unguarded<T>(&self, work: impl FnOnce() -> T) -> T {
        let _held = locked(&self.last_report);
        work()
    }

    /// Reports an error, if there is one, and gives the exit status.
    pub fn conclude(&self, outcome: Result<Exit>) -> u8 {
        self.progress.end();
        let exit = outcome.unwrap_or_else(|error| {
            self.note(complaint(&error));
            Exit::from(&error)
        });
        self.status(exit)
    }

    fn time_left(&self) -> Option<Duration> {
        self.time_limit.map(|limit| limit.saturating_sub(self.started.elapsed()))
    }

    fn status(&self, exit: Exit) -> u8 {
        exit.status(self.signal.get().map(|&(signal, _)| signal))
    }

    /// Without a handler a signal still ends the run, but prints no partial result.
    #[cfg(unix)]
    fn listen(&'static self) {
        // `signal_hook` would go on to call Python's handler, where Python has started us.
        if !is_ignored(SIGINT) {
            let _ = ctrlc::set_handler(|| self.obey(Signal::Interrupt));
        }
        if let Ok(mut signals) = Signals::new([SIGTERM, SIGHUP].into_iter().filter(|&it| !is_ignored(it))) {
            let named = |number| if number == SIGHUP { Signal::Hangup } else { Signal::Terminate };
            in_background(move || signals.forever().for_each(|number| self.obey(named(number))));
        }
    }

    #[cfg(not(unix))]
    fn listen(&'static self) {
        let _ = ctrlc::set_handler(|| self.obey(Signal::Interrupt));
    }

    fn obey(&'static self, signal: Signal) {
        let (_, first) = self.signal.get_or_init(|| (signal, Instant::now()));
        if matches!(signal, Signal::Interrupt) && first.elapsed() > ECHO {
            scratch::exit(self.status(Exit::Stopped));
        }
        self.enforce_stop();
    }

    fn enforce_stop(&'static self) {
        locked(&self.control).stop();
        self.stop.call_once(|| in_background(|| self.end_if_stalled()));
        self.wake_watchdog();
    }

    fn wake_watchdog(&self) {
        self.watchdog.get().inspect(|watchdog| watchdog.unpark());
    }

    /// The watchdog's work: waits until the run must stop, and reports for a command that does not.
    fn watch(&'static self) {
        IS_EXEMPT.set(true);
        while !self.stop.is_completed() && !self.is_out_of_memory.load(SeqCst) {
            thread::park();
        }
        if self.is_out_of_memory.load(SeqCst) {
            self.enforce_stop();
            self.note(format!(
                "warning: cannot go on: {}",
                memory::shortage(memory::process_allowance(), None)
            ));
        } else {
            thread::sleep(GRACE);
        }
        loop {
            let mut slot = locked(&self.last_report);
            if let Some(last_report) = slot.take() {
                let status = self.conclude(catching_panics(|| last_report(self)));
                // So that no other thread is in the middle of a line.
                self.progress.hide_while(|| scratch::exit(status));
            }
            drop(slot);
            thread::sleep(POLL);
        }
    }

    fn end_if_stalled(&self) {
        while self.stall.look() < MOST_STALLED {
            thread::sleep(POLL);
        }
        scratch::exit(self.status(Exit::Stopped));
    }
}

/// Does without the thread if it cannot be started.
pub(super) fn in_background(wait: impl FnOnce() + Send + 'static) {
    let _ = thread::Builder::new().stack_size(SMALL_STACK).spawn(move || {
        IS_EXEMPT.set(true);
        wait();
    });
}

/// Holds this thread while the watchdog reports. It runs within the allocator, so until then it allocates nothing.
fn on_exhaustion(exhaustion: Exhaustion) {
    if let Some(session) = SESSION.get()
        && session.is_guarded.load(SeqCst)
        && !IS_EXEMPT.replace(true)
    {
        session.is_out_of_memory.store(true, SeqCst);
        session.wake_watchdog();
        thread::sleep(HOLD);
    }
    if exhaustion == Exhaustion::Refused {
        // Clearing the scratch away would take memory. The next run in that folder does it.
        let _ = io::stderr().write_all(b"error: the system has no more memory, even for a report\n");
        std::process::exit(Exit::Stopped.status(None).into());
    }
}

/// Whether a signal was inherited as ignored, as `nohup` and a script's `&` leave them. A handler would undo that.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored =
        status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    if let Some(mask) = ignored {
        return mask >> (signal - 1) & 1 == 1;
    }
    // A child inherits an ignored signal, so a shell that survives its own shows it.
    let shell = std::process::Command::new("/bin/sh").args(["-c", &format!("kill -{signal} $$")]).status();
    shell.is_ok_and(|status| status.success())
}
