//! The real agent hosts, against a scripted model on loopback. Opt-in, and for Linux:
//!
//! ```sh
//! sh tests/hosts/install.sh ~/signoff-hosts
//! SIGNOFF_HOSTS=~/signoff-hosts cargo test --test hosts -- --ignored
//! ```

mod hook;
mod model;
mod personal;
mod rig;
mod subagent;
#[allow(dead_code, unused_imports)]
#[path = "../workbench/support/mod.rs"]
mod support;
mod verifier;
mod wire;
