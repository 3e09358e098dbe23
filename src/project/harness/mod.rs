//! A feature's harness: its contract, the gates that wait for a person, and the last results.

mod contract;
mod gates;
mod results;

pub use contract::{Contract, ContractFault, Criterion, Globs};
pub use gates::{Gate, GateStatus, release_progress};
pub use results::{CriterionResult, Progress, Results};
