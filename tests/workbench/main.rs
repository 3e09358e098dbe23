//! The built program, run on real repositories and in a real pseudo-terminal.

mod base;
mod cases;
mod checks;
mod comforts;
mod compare;
mod decisions;
mod doctor;
mod evidence;
mod findings;
mod hook;
mod init;
mod journeys;
mod live;
mod looking;
mod manual;
mod openspec;
mod properties;
mod release;
mod screens;
mod structure;
mod support;
mod terminal;
mod tier;
mod verdict;
mod verifiers;
mod worktrees;
