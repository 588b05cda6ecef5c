//! The measures, and claims, from engine calls.
