//! HiGHS, under the cargo feature `highs`.
//!
//! It cannot resume a solve, and only its C interface lets us watch or interrupt one: hence the `unsafe`.

use std::ffi::{c_char, c_int, c_void};
use std::ops::ControlFlow;

use highs::HighsModelStatus;
use highs_sys::{
    Highs_setCallback, Highs_startCallback, HighsCallbackDataIn, HighsCallbackDataOut, STATUS_OK,
    kHighsCallbackMipImprovingSolution as IMPROVED, kHighsCallbackMipInterrupt as BRANCHING,
    kHighsCallbackSimplexInterrupt as PIVOTING,
};

use super::Program;
use super::backend::{Ending, INTEGRALITY, Report, Watcher, failure, load};
use crate::error::Result;

struct Listener<'a> {
    watch: Watcher<'a>,
    verdict: Result<ControlFlow<()>>,
}

pub fn solve(program: &Program, watch: Watcher) -> Result<Ending> {
    let mut listener = Listener { watch, verdict: Ok(ControlFlow::Continue(())) };
    let mut model = load(program, good_lp::highs)?.try_into_inner().map_err(|e| failure("HiGHS", e))?;
    model.set_option("threads", 1);
    model.set_option("mip_rel_gap", 0.0);
    model.set_option("mip_abs_gap", 0.0);
    model.set_option("mip_feasibility_tolerance", INTEGRALITY);
    // SAFETY: the model is alive, and is dropped before the listener. With one thread, HiGHS calls back only
    // on this one, during `try_solve`, while nothing else touches the listener.
    let listening = unsafe {
        Highs_setCallback(model.as_mut_ptr(), Some(listen), (&raw mut listener).cast()) == STATUS_OK
            && [IMPROVED, BRANCHING, PIVOTING]
                .into_iter()
                .all(|event| Highs_startCallback(model.as_mut_ptr(), event) == STATUS_OK)
    };
    if !listening {
        return Err(failure("HiGHS", "it refused a callback"));
    }
    let solved = model.try_solve();
    if listener.verdict.clone()?.is_break() {
        return Ok(Ending::Abandoned);
    }
    let solved = solved.map_err(|status| failure("HiGHS", format!("{status:?}")))?;
    match solved.status() {
        HighsModelStatus::Optimal => Ok(Ending::Optimal(solved.get_solution().columns().to_vec())),
        // Every column is bounded.
        HighsModelStatus::Infeasible | HighsModelStatus::UnboundedOrInfeasible => Ok(Ending::Infeasible),
        status => Err(failure("HiGHS", format!("it ended with the status {status:?}"))),
    }
}

unsafe extern "C" fn listen(
    event: c_int,
    _message: *const c_char,
    state: *const HighsCallbackDataOut,
    reply: *mut HighsCallbackDataIn,
    listener: *mut c_void,
) {
    // SAFETY: `listener` is the one that `solve` registered, and HiGHS's pointers last for the call.
    let (listener, state, reply) = unsafe { (&mut *listener.cast::<Listener>(), &*state, reply.as_mut()) };
    if let Ok(ControlFlow::Continue(())) = listener.verdict {
        let point = (event == IMPROVED && !state.mip_solution.is_null()).then(|| {
            // SAFETY: HiGHS gives the length with the pointer.
            unsafe { std::slice::from_raw_parts(state.mip_solution, state.mip_solution_size as usize) }
                .to_vec()
        });
        let bound = (event == BRANCHING).then_some(state.mip_dual_bound);
        listener.verdict = (listener.watch)(Report { point, bound });
    }
    if let Some(reply) = reply.filter(|_| event != IMPROVED) {
        reply.user_interrupt = c_int::from(!matches!(listener.verdict, Ok(ControlFlow::Continue(()))));
    }
}
