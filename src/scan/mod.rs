//! The scans: each turns files into findings, and none touches the disk for the code it reads.

pub mod audit;
pub mod delta;
pub mod drift;
pub mod finding;
pub mod rules;
pub mod scope;
pub mod surface;
pub mod tamper;
