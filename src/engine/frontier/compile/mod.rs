//! From a problem to a [`Program`]: an order of the variables, and what deciding each few does to a state.

mod bdd;
mod factors;
mod graphs;
mod layers;
pub mod network;
mod order;

use factors::Factors;
use network::Network;

use super::program::{MOST_WORDS, Program};
use crate::error::{Error, Result};
use crate::runtime::{Config, Context, Ticks};

/// A local gate is inlined by recursion, so deeper circuits are not taken.
const DEEPEST: usize = 200;

pub fn compile(network: &Network, context: Context) -> Result<Program> {
    let (circuit, rows) = (&network.circuit, network.constraints.iter().map(|row| row.terms().len()));
    context.spend(300 * (circuit.variables() + circuit.wires() + rows.sum::<usize>()) as Ticks)?;
    let order = order::best_order(network);
    let is_deep = circuit.depths().iter().any(|&depth| depth > DEEPEST);
    if order.width > 64 * MOST_WORDS || is_deep {
        return Err(too_wide(context));
    }
    context.control.stats().peak(context.stage, "widest frontier", order.width as u64);
    // The longer the frontier, the less likely it is that the states will be few.
    let &Config { promising_width, promising_route_width, .. } = context.config;
    let promising = if network.connected.is_empty() { promising_width } else { promising_route_width };
    context.set_weight((0.5 * (promising / order.width.max(1) as f64).powi(2)).clamp(0.05, 4.0));
    let attempt = |most_inlined| {
        layers::program(network, &order, Factors::of(network, &order, most_inlined, context)?, context)
    };
    match attempt(context.config.most_inlined_variables) {
        // On a short frontier it must be some BDD that is too wide, and more variables make smaller ones.
        Err(Error::Input(_) | Error::Stopped) if order.width <= 64 && context.control.check().is_ok() => {
            attempt(context.config.fewest_inlined_variables)
        }
        outcome => outcome,
    }
}

/// In a portfolio this is no news: most rules that reach across the board are not for this engine.
pub fn too_wide(context: Context) -> Error {
    let why = format!(
        "the rules are not local enough for the frontier engine: a state would pass {} bits",
        64 * MOST_WORDS
    );
    if context.seat.is_some() { Error::Stopped } else { Error::Input(why) }
}
