//! Work that is done a step at a time.
//!
//! An engine is written as an `async fn`, so that the compiler makes its state machine. Nothing here waits for
//! anything: [`Context::pause`](super::Context::pause) is the only future that is ever pending, and it is ready
//! when it is next polled. So a step is one poll, and no runtime is needed.

use std::panic::resume_unwind;
use std::pin::{Pin, pin};
use std::task::{self, Poll, Waker};
use std::thread;

use crate::error::Result;

/// A computation that has been set up, and goes on each time that it is given a step.
pub type Work<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + Send + 'a>>;

/// Works until the next pause. Gives the result if there is one by then.
pub fn step<T>(work: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    match work.poll(&mut task::Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}

/// Works to the end, through every pause.
pub fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Some(result) = step(work.as_mut()) {
            return result;
        }
    }
}

/// Ends this step.
pub async fn give_way() {
    let mut has_paused = false;
    std::future::poll_fn(|_| {
        if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}

/// Does the same to each item, the first on this thread and each other on a new one. An item for which no thread
/// can be started is passed over, and the cause is given.
pub fn on_threads<T: Send>(items: Vec<&mut T>, each: impl Fn(&mut T) + Sync) -> std::io::Result<()> {
    let (mut items, each) = (items.into_iter(), &each);
    let Some(first) = items.next() else { return Ok(()) };
    if items.len() == 0 {
        each(first);
        return Ok(());
    }
    thread::scope(|scope| {
        let helpers: Vec<_> =
            items.map(|item| thread::Builder::new().spawn_scoped(scope, move || each(item))).collect();
        each(first);
        let mut outcome = Ok(());
        for helper in helpers {
            match helper {
                Ok(helper) => helper.join().unwrap_or_else(|panic| resume_unwind(panic)),
                Err(cause) => outcome = Err(cause),
            }
        }
        outcome
    })
}
