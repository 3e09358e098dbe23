//! Launching verifiers, and recording what they found.

mod conversation;
mod errand;
mod panel;
