//! Long runs, as folders of independent parts.
