use std::thread::{self, ThreadId};

use async_trait::async_trait;

use super::*;
use crate::compile::translate;
use crate::ground::tests::puzzle;
use crate::runtime::Config;
use crate::symmetry::{Group, Task};

const MILLISECOND: Ticks = 1_000_000;

/// Stands for an engine that ends so after so many milliseconds.
struct Dummy {
    name: &'static str,
    milliseconds: Ticks,
    outlook: Outlook,
    ending: Result<()>,
    /// If given, the only thread that it may run on.
    thread: Option<ThreadId>,
}

fn dummy(name: &'static str, milliseconds: Ticks) -> Dummy {
    Dummy { name, milliseconds, outlook: Outlook::Unknown, ending: Ok(()), thread: None }
}

#[async_trait]
impl Engine for Dummy {
    fn name(&self) -> &'static str {
        self.name
    }

    async fn optimize(&self, _: Task<'_>, _: &Incumbent, context: Context<'_>) -> Result<()> {
        for _ in 0..self.milliseconds {
            assert!(self.thread.is_none_or(|only| only == thread::current().id()));
            context.report(self.outlook);
            context.pay(MILLISECOND).await?;
        }
        self.ending.clone()
    }
}

/// The winner, and the control that has the statistics.
fn race(members: Vec<Member>, threads: usize) -> (Result<&'static str>, Control) {
    let (problem, control) = (&translate(&puzzle("board 1 by 1 piece X")), Control::default());
    let (task, incumbent) = (Task { problem, group: &Group::default() }, Incumbent::default());
    let (choice, config) = (&EngineChoice::Auto, &Config::DEFAULT);
    let portfolio =
        Portfolio { choice, symmetry: false, threads, memory: 1 << 30, control: &control, config };
    let found =
        Race::new(portfolio, members).run(|engine, context| engine.optimize(task, &incumbent, context));
    (found.map(|found| found.engine), control)
}

fn milliseconds(control: &Control, name: &str) -> Ticks {
    control.stats().get(name, "ticks") / MILLISECOND
}

#[test]
fn members_work_by_their_shares_on_the_callers_thread() {
    let here = |dummy| Dummy { thread: Some(thread::current().id()), ..dummy };
    let lesser = Member { shares: [0.25; 2], ..Member::alone(here(dummy("lesser", 1_000))) };
    let late = Member { start: 2_000 * MILLISECOND, ..Member::alone(dummy("late", 1)) };
    let (winner, control) = race(vec![Member::alone(here(dummy("first", 1_000))), lesser, late], 1);
    assert_eq!(winner.unwrap(), "first");
    assert!((230..270).contains(&milliseconds(&control, "lesser")));
    assert_eq!(milliseconds(&control, "late"), 0);
}

#[test]
fn a_forecast_wins_the_work_only_once_its_end_is_near() {
    let rival_work = |forecast| {
        let favourite = Dummy { outlook: Outlook::Forecast(forecast), ..dummy("favourite", 1_000) };
        let (winner, control) =
            race(vec![Member::alone(favourite), Member::alone(dummy("rival", 100_000))], 1);
        assert_eq!(winner.unwrap(), "favourite", "it is never starved");
        milliseconds(&control, "rival")
    };
    assert!(rival_work(1_000 * MILLISECOND) < 100);
    assert!(rival_work(Ticks::MAX) > 10_000);
}

#[test]
fn each_way_of_ending_is_told_apart() {
    for threads in [1, 2, 3] {
        let ending = |error| Member::alone(Dummy { ending: Err(error), ..dummy("short", 2) });
        let beside = |error| race(vec![ending(error), Member::alone(dummy("long", 5_000))], threads);
        let (winner, control) = beside(Error::declined("not mine"));
        assert_eq!((winner.unwrap(), control.warnings().len()), ("long", 0));
        let (winner, control) = beside(Error::TooLarge("too big".into()));
        assert_eq!(winner.unwrap(), "long");
        assert_eq!(control.warnings(), ["going on without the short engine: too big"]);
        assert!(matches!(beside(Error::Fault("wrong".into())).0, Err(Error::Fault(_))));
        let alone = race(vec![ending(Error::declined("not mine"))], threads).0;
        assert!(matches!(alone, Err(Error::Input(why)) if why == "not mine"));
    }
}
