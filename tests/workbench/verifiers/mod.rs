//! Verifiers, with stand-ins that replay what the real hosts wrote.

mod calling;
mod confining;
mod correcting;
pub mod fakes;
mod lasting;
mod panel;
mod reporting;
mod watching;
