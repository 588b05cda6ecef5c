//! From a problem to a [`Program`]: an order of the variables, and what deciding each few does to a state.

mod bdd;
mod factors;
mod graphs;
mod layers;
pub mod network;
mod order;
mod pricing;

pub use order::frontier_order;

use factors::Factors;
use network::Network;
use order::Order;

use super::program::{MOST_WORDS, Program};
use crate::engine::lp::DualBound;
use crate::error::{Error, Result};
use crate::logic::Gate;
use crate::runtime::{Config, Context, Outlook, Ticks};

/// A local gate is inlined by recursion, so deeper circuits are not taken.
const DEEPEST: usize = 200;
/// The guess from the width may be far too high, but not by so many doublings.
const HOPELESS_DOUBLINGS: f64 = 36.0;

/// With multipliers for rows on the network's own variables, each layer gets a bound on the cost of the rest.
pub async fn compile(
    network: &Network<'_>,
    dual: Option<&DualBound>,
    context: Context<'_>,
) -> Result<Program> {
    let (circuit, rows) = (&network.circuit, network.constraints.iter().map(|row| row.terms().len()));
    let size = circuit.variables() + circuit.wires() + rows.sum::<usize>();
    if circuit.gates().any(|(_, gate)| matches!(gate, Gate::Connected(graph) if graph.quota().is_some())) {
        return Err(Error::declined("the frontier engine cannot measure large regions"));
    }
    context.pay(300 * size as Ticks).await?;
    let order = order::best_order(network);
    let is_deep = circuit.depths().iter().any(|&depth| depth > DEEPEST);
    if order.width > 64 * MOST_WORDS || is_deep {
        return Err(too_wide());
    }
    context.control.stats().peak(context.stage, "widest frontier", order.width as u64);
    // The longer the frontier, the less likely it is that the states will be few.
    let &Config {
        width_per_doubling,
        route_width_per_doubling,
        most_inlined_variables,
        fewest_inlined_variables,
        ..
    } = context.config;
    let doublings = order.width as f64
        / if network.connected.is_empty() { width_per_doubling } else { route_width_per_doubling };
    let ticks = (20.0 * circuit.inputs() as f64 * doublings.exp2()) as Ticks;
    context.report(if doublings < HOPELESS_DOUBLINGS {
        Outlook::Guess(ticks)
    } else {
        Outlook::Forecast(ticks)
    });
    match tabulate(network, &order, most_inlined_variables, dual, context).await {
        // On a short frontier it must be some BDD that is too wide, and more variables make smaller ones.
        Err(Error::Declined(_)) if order.width <= 64 => {
            tabulate(network, &order, fewest_inlined_variables, dual, context).await
        }
        outcome => outcome,
    }
}

async fn tabulate(
    network: &Network<'_>,
    order: &Order,
    most_inlined: usize,
    dual: Option<&DualBound>,
    context: Context<'_>,
) -> Result<Program> {
    layers::program(network, order, Factors::of(network, order, most_inlined, context).await?, dual, context)
        .await
}

/// Most rules that reach across the board are not for this engine.
pub fn too_wide() -> Error {
    let bits = 64 * MOST_WORDS;
    Error::Declined(format!(
        "the rules are not local enough for the frontier engine: a state would pass {bits} bits"
    ))
}
