//! How many solutions there are at least, for a count that is stopped.

use std::sync::Mutex;

use num_bigint::BigUint;

#[derive(Debug, Default)]
pub struct Floor(Mutex<BigUint>);

impl Floor {
    pub fn raise(&self, solutions: BigUint) {
        let mut floor = self.0.lock().expect("no holder panics");
        *floor = solutions.max(std::mem::take(&mut floor));
    }

    pub fn value(&self) -> BigUint {
        self.0.lock().expect("no holder panics").clone()
    }
}
