//! The commands, and the options that all of them take.

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::{Args, CommandFactory, Parser, Subcommand};
use color_eyre::eyre::Result;

use super::commands::{
    acts, assess, baseline, check, compare, completions, decision, doctor, evidence, feedback, gate, handoff, hook,
    init, manual, plan, scans, signer, status, summary, transcript, verdict, verify, waive, workbench, worktrees,
};
use crate::base::user_folders::UserFolders;
use crate::engine::{Engine, Options};
use crate::hosts::Homes;
use crate::project::features::Slug;

/// What needs me? Can this ship? A workbench for people who supervise coding agents.
///
/// With no command it opens the workbench, or prints `status` when output is not a terminal.
/// Exit 0 is clear, 1 is blocked, and 2 is "could not tell".
#[derive(Parser)]
#[command(name = "signoff", version, max_term_width = 100)]
#[group(skip)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub workbench: workbench::Arguments,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Global {
    /// Run as if started in this folder
    #[arg(short = 'C', value_name = "DIR", global = true, default_value = ".", hide_default_value = true)]
    pub folder: PathBuf,
    /// The feature, instead of the active one
    #[arg(long, value_name = "SLUG", global = true)]
    pub feature: Option<Slug>,
    /// Where the work began, instead of finding it
    #[arg(long, value_name = "REV", global = true)]
    pub base: Option<String>,
    /// Print one JSON object
    #[arg(long, global = true)]
    pub json: bool,
    /// The workbench's colours for this run, such as dusk, dawn or terminal
    #[arg(long, value_name = "NAME", global = true)]
    pub theme: Option<String>,
}

#[derive(Subcommand)]
pub enum Command {
    /// The feature, its base and what waits
    Status(status::Arguments),
    /// Whether a stage may complete, and what blocks it
    Gate(gate::Arguments),
    /// Raise, list, answer or wait for decisions
    #[command(subcommand)]
    Decision(decision::Command),
    /// Confirm acts that were made outside signoff (a person only)
    Confirm,
    /// Check the code against the project's rules
    Rules(scans::RulesArguments),
    /// Find risky patterns, unfinished work, unused imports and repeated literals
    Audit(scans::Arguments),
    /// Record rule violations as accepted debt (a person only)
    Baseline(baseline::Arguments),
    /// Compare the delivered files with the feature's plan, or validate its OpenSpec change
    Drift(scans::DriftArguments),
    /// Find where the change weakens its own checks
    Tamper(scans::TamperArguments),
    /// Let a tamper finding or a disputed claim stand, with a reason (a person only)
    Accept(acts::AcceptArguments),
    /// The change's risk tier, with the line behind each item
    Assess(assess::Arguments),
    /// Raise the tier to high, which calls for one independent verifier
    Escalate(assess::EscalateArguments),
    /// Print the review that was sent back to the agent
    Feedback(feedback::Arguments),
    /// Set what an agent really ran beside what it claims
    Transcript(transcript::Arguments),
    /// Search this repository's agent transcripts
    Search(transcript::SearchArguments),
    /// The owner summary's state
    Summary(summary::Arguments),
    /// Acknowledge the owner summary (a person only)
    Acknowledge(acts::AcknowledgeArguments),
    /// Which verifiers run at a trigger, and why not the others
    Plan(plan::Arguments),
    /// Say where the work on this branch began (a person only)
    Base(acts::BaseArguments),
    /// Run the declared commands, and record what they show
    Check(check::Arguments),
    /// Launch the verifiers that the plan and the tier call for
    Verify(verify::Arguments),
    /// The stages of evidence and the project's grade; import more
    Evidence(evidence::Arguments),
    /// Skip a stage of evidence, with a reason (a person only)
    Waive(waive::Arguments),
    /// Judge candidates against each other, pair by pair
    Compare(compare::Arguments),
    /// The latest verdict and whether it is fresh; --run makes one
    Verdict(verdict::Arguments),
    /// Sign off exactly this change (a person only)
    Handoff(handoff::Arguments),
    /// List the keys whose sign-off counts, or add one
    Signer(signer::Arguments),
    /// Every worktree, with what waits in it
    Worktrees(worktrees::Arguments),
    /// Set a repository up: commands, rules, hooks and AGENTS.md
    Init(init::Arguments),
    /// Install or remove the stop hook of an agent host
    Hook(hook::Arguments),
    /// Check git, hosts, hooks, keys, config and watch limits
    Doctor(doctor::Arguments),
    /// Print a shell's completion script
    Completions(completions::Arguments),
    /// Print the man page
    Manual(manual::Arguments),
    /// Open the workbench on a small project with a scripted agent
    Demo(super::demo::Arguments),
    /// The licences of the built-in syntax definitions
    Credits,
}

/// The whole command line, with its examples.
pub fn command() -> clap::Command {
    super::examples::added_to(Arguments::command(), &[])
}

impl Global {
    pub fn is_interactive(&self) -> bool {
        !self.json && std::io::stdin().is_terminal() && std::io::stdout().is_terminal()
    }

    pub fn open(&self) -> Result<Engine> {
        let engine = self.open_for_any_feature()?;
        engine.require_known_feature()?;
        Ok(engine)
    }

    pub fn open_for_any_feature(&self) -> Result<Engine> {
        Engine::open(Options {
            folder: self.folder.clone(),
            feature: self.feature.clone(),
            base: self.base.clone(),
            user: UserFolders::from_env()?,
            homes: Homes::from_env(),
        })
    }
}
