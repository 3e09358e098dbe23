//! The built program, run on real repositories and in a real pseudo-terminal.

mod base;
mod cases;
mod decisions;
mod findings;
mod journeys;
mod live;
mod looking;
mod properties;
mod screens;
mod structure;
mod support;
mod terminal;
mod tier;
