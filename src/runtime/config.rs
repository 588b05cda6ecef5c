//! The thresholds that choose among the solver's methods and share out its work. They change speed and memory,
//! never an optimum or a count, so tests lower them to take tiny problems down the paths of large ones.
//!
//! What belongs to one method alone, such as a tolerance or the size of a table, is a constant beside its code.

use super::Ticks;

macro_rules! thresholds {
    ($($(#[$doc:meta])+ $name:ident: $type:ty = $default:expr,)+) => {
        #[derive(Clone, Debug)]
        pub struct Config {
            $($(#[$doc])+ pub $name: $type,)+
        }

        impl Config {
            pub const DEFAULT: Config = Config { $($name: $default,)+ };
        }
    };
}

thresholds! {
    // The portfolio.

    /// The least that an engine works before the portfolio chooses again.
    shortest_step: Ticks = 200_000,
    /// The most, for each of its threads.
    longest_step: Ticks = 16_000_000,
    /// Less work than this is over before a thread could start.
    parallel_work: Ticks = 500_000,
    /// The unit of the delays in the portfolio's table.
    delay: Ticks = 8_000_000,
    /// After this much work, the members have their late shares.
    long_run: Ticks = 12_000_000_000,
    /// A forecast of so many times the work done so far leaves a share as it is.
    forecast_horizon: f64 = 8.0,
    /// However good or bad a forecast, it changes a share by no more than this factor.
    forecast_factor: f64 = 32.0,
    /// A forecast is believed until it has been overrun by this much.
    forecast_grace: Ticks = 24_000_000,
    /// A share is multiplied by this while its member improves the board or the bound.
    gain_factor: f64 = 4.0,
    /// That lasts until the member's work is so many times what it was at its last gain.
    patience: Ticks = 3,
    /// A member's first gains are easy ones, so they count only after this much of its work.
    warm_up: Ticks = 20_000_000,
    /// A share is multiplied by this while its member finds the problem promising.
    promise_factor: f64 = 16.0,
    /// A solver that has listed so many solutions is taken to have far to go.
    long_list: u64 = 2_000,
    /// Under a checkpoint, an engine writes its note at most this often.
    note_milliseconds: u64 = 500,
    /// A race is first reviewed after this much work, and then each time that its work has grown fourfold.
    first_review: Ticks = 30_000_000,
    /// An argument of a review may take this much work, however short the race has been.
    least_review_work: Ticks = 4_000_000,
    /// Every placement is tried if that takes no more than so many times the race's work.
    exhaustive_factor: Ticks = 3,
    /// Whether `--engine search` includes the frontier engine. Only tests ask for backtracking alone.
    search_with_frontier: bool = true,

    /// An engine that would pass this work ends the run with `OutOfWork`. It is how tests limit a run.
    most_work: Ticks = Ticks::MAX,

    // Hard optima.

    /// Starts the random choices of the heuristics.
    seed: u64 = 0,
    /// What a heuristic within an engine is first allowed.
    heuristic_work: Ticks = 10_000_000,
    /// What the search is allowed for one leaf of `lines`.
    leaf_work: Ticks = 200_000_000,
    /// Local search is asked for so much work at a time.
    local_slice: Ticks = 250_000,
    /// What an exact engine is first allowed for one neighbourhood.
    neighbourhood_work: Ticks = 30_000_000,
    /// What each method is first allowed for the boards that one subgroup keeps.
    subgroup_work: Ticks = 4_000_000,
    /// The most subgroups that are tried.
    most_subgroups: usize = 48,
    /// Branch and bound takes a relaxation with at most so many rows times variables.
    most_tableau_cells: usize = 200_000,
    /// `lines` expands its tree breadth first to about so many nodes, of which no two are symmetric.
    line_roots: usize = 1_000,
    /// If the other rules refute so many of its leaves, the lines do not decide the problem.
    most_refuted_leaves: usize = 50,
    /// With shorter lines on average, branching on a line does no more than branching on a piece.
    shortest_mean_line: usize = 4,
    /// `lines` skips boards with more squares, since finding the lines is quadratic.
    most_line_squares: usize = 4_096,
    /// The search for automorphisms ends after this much work, with those that it has.
    automorphism_work: Ticks = 500_000_000,
    /// Fewer new generators than this are not worth a second solver.
    fewest_generators: usize = 3,
    /// With several threads, a SAT solver that has worked this long gives way to cube and conquer.
    lone_solver_work: Ticks = 1_500_000_000,
    /// Many cubes keep every solver busy to the end.
    cubes_per_thread: usize = 16,

    // Presolve.

    /// Of more components than this, the small ones make one group.
    many_components: usize = 8,
    /// A small component has fewer variables than this.
    small_component: usize = 32,
    /// Only so many of the sets that need members are partitioned, the neediest first.
    most_partitioned: usize = 64,
    /// The conflict matrix takes the square of this many bits.
    most_bit_variables: usize = 20_000,
    /// Once the bit sets of a presolved problem fill so many bits, further constraints are left general.
    most_bits: usize = 1 << 30,
    /// Each cover, and each set of a coverage constraint, makes every bit set of the search one bit wider.
    most_cover_bits: usize = 20_000,

    // The search.

    /// A search for one solution tries the plain tree for so long, before it cuts and estimates it.
    probe_work: Ticks = 100_000,
    /// The population behind the first estimate of a tree.
    estimate_population: usize = 8,
    /// An estimate that has taken this long is given up, and the tree is taken to be huge. A tree that needs less
    /// is cut into work units without measuring them.
    estimate_work: Ticks = 100_000_000,
    /// The population behind the estimate of each work unit of a job. Those for threads have a twelfth of it.
    job_population: usize = 24,
    /// Small work units keep every thread busy to the end.
    units_per_thread: usize = 48,
    /// A long count is cut into units of about this much work, so as to show its progress.
    progress_work: Ticks = 1_000_000_000,
    /// It is cut into no more than so many for that purpose.
    most_progress_units: usize = 1_000,
    /// Orbital branching leaves alone an orbit that can be decided in more ways than this.
    most_orbit_patterns: usize = 600,
    /// Orbital branching cuts no cube further once there are so many.
    most_orbit_cubes: usize = 3_000,
    /// Restarts take a twentieth of a tree's estimate, and no more than this.
    most_heuristic_work: Ticks = 2_000_000_000,
    /// Galloping on the bound goes on while a step takes no more than this, plus four times the first step.
    quick_step: Ticks = 2_000_000,

    // The frontier engine.

    /// A gate that reads at most so many variables is compiled into the BDDs of the constraints that read it.
    most_inlined_variables: usize = 24,
    /// The same limit in a second attempt, if the first is too large.
    fewest_inlined_variables: usize = 5,
    /// A longer sum whose BDD would be wider than this gets a counter in the key instead.
    most_bdd_width: i64 = 6,
    /// So short a sum gets a BDD whatever its weights.
    short_sum: usize = 6,
    /// A bound on a sum is tried as an objective if a counter for it would take more values than this.
    wide_counter: i64 = 8,
    /// Each so many variables of the frontier are guessed to double the states.
    width_per_doubling: f64 = 1.6,
    /// The same with a route, which takes at most two of the steps at a square.
    route_width_per_doubling: f64 = 4.0,
    /// With fewer states than this, their growth says little about the rest.
    telling_states: usize = 1 << 12,
    /// A problem with at most so many counters and long constraints is taken to be local.
    few_long_constraints: usize = 6,
    /// The most ways to decide the variables of one layer.
    most_choices: usize = 32,
    /// States are processed in buckets of about so many words, which fit in a processor's cache.
    bucket_words: usize = 8_192,
    /// The width of the first beam search for a good placement. Each further one is eight times as wide.
    first_beam: usize = 64,
    /// With keys of more parts than this, an optimisation asks the linear relaxation for a bound on the rest.
    unpriced_key_parts: usize = 20,
    /// The relaxation may take this much work.
    pricing_work: Ticks = 400_000_000,
    /// No beam is wider than this.
    widest_beam: usize = 1 << 17,
    /// A relaxation keeps the constraints with at most so many levels of gates. Those that say where a route goes,
    /// turns and ends have few, and the numbering of its steps has a great many.
    deepest_relaxed: usize = 4,
    /// Deep constraints with more wires than this are relaxed without being tried.
    most_wires_per_variable: usize = 200,
    /// The most solutions of a relaxation that are listed and then checked against all the constraints.
    most_filtered: u32 = 50_000,

    // Classes.

    /// Burnside's lemma is used whenever it needs at most so many counts, however few the solutions are.
    burnside_always_below: f64 = 64.0,
    /// With more ways than this to reorder interchangeable kinds, a part of a job lists its solutions.
    most_reorderings: u32 = 6,
    /// Listing one solution costs about as much as a count of the symmetric ones, divided by this.
    listed_per_count: usize = 20,
}

#[cfg(test)]
impl Config {
    /// Takes tiny problems down the paths of large ones.
    pub const EAGER: Config = Config {
        shortest_step: 5_000,
        delay: 300,
        first_review: 200_000,
        many_components: 3,
        search_with_frontier: false,
        probe_work: 0,
        parallel_work: 10,
        units_per_thread: 4,
        most_inlined_variables: 5,
        most_bdd_width: 1,
        most_choices: 4,
        bucket_words: 8,
        first_beam: 2,
        unpriced_key_parts: 0,
        wide_counter: 0,
        short_sum: 2,
        burnside_always_below: 4.0,
        heuristic_work: 1,
        subgroup_work: 100_000,
        fewest_generators: 1,
        shortest_mean_line: 1,
        lone_solver_work: 0,
        cubes_per_thread: 2,
        ..Config::DEFAULT
    };
}
