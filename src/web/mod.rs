//! The compiled half of the web page in `web/`: it takes a request as JSON, and sends messages back as they arise.
//!
//! A request runs to its end on the worker's one thread. The page stops it by ending the worker, so a long run keeps
//! sending what it knows.

mod downloads;
mod editing;
mod gallery;
mod host;
mod message;
mod mistake;
mod play;
mod questions;
mod request;
mod series;
#[cfg(test)]
mod tests;
mod watch;

use self::host::send;
use self::message::Message;
use self::mistake::Mistake;
use self::request::{Request, Task};
use crate::error::Result;
use crate::render::escapes::for_terminal;

fn respond(request: &str) {
    let request: Request = serde_json::from_str(request).expect("the page sends only requests");
    if let Err(error) = carry_out(&request) {
        // A sweep's error is about its own values of the parameters.
        let is_sweep = matches!(request.task, Task::Sweep { .. });
        let mistake = Mistake::within(&request.subject, &error).filter(|_| !is_sweep);
        send(Message::Failure { text: for_terminal(&error.to_string()), mistake });
    }
    watch::end();
}

fn carry_out(request: &Request) -> Result<()> {
    let Request { subject, task, .. } = request;
    let (asking, options) = (questions::Asking::new(request), &request.options());
    match task {
        Task::Words => editing::words(),
        Task::Read => editing::read(subject),
        Task::Draw => editing::draw(&subject.puzzle(options)?),
        Task::Cells(param) => editing::cells(subject, param),
        Task::Gallery => gallery::all(),
        Task::Play(turn) => play::turn(&subject.puzzle(options)?, turn),
        Task::Solve => asking.solve(options),
        Task::Unique => asking.unique(options),
        Task::Count { by, classes } => asking.count(by, *classes, options),
        Task::Facts(position) => asking.facts(position.as_deref(), options),
        Task::Explain => asking.explain(options),
        Task::Finish(position) => asking.finish(position, options),
        Task::List(page) => series::list(&asking, page, options),
        Task::Check => series::check(subject, options),
        Task::Sweep { ranges, measure } => series::sweep(request, ranges, *measure),
        Task::Export { format, break_symmetry } => {
            downloads::export(subject, *format, *break_symmetry, options)
        }
        Task::Prove { count } => downloads::prove(&asking, *count, options),
    }
}
