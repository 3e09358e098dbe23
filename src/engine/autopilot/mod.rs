//! The stop hook, and setting a project up for it.

pub mod doctor;
mod setup;
mod stop;

pub use self::setup::{Offer, Outcome, Step};
