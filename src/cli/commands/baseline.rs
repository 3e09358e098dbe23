//! `signoff baseline`

use color_eyre::eyre::Result;

use crate::base::text::count;
use crate::cli::arguments::Global;
use crate::cli::output::{Answer, FAINT, GOOD, PLAIN};
use crate::engine::{HumanAct, Person};
use crate::judge::baseline::{Candidate, Group};

/// The most of a group that is listed. What this change introduced is listed in full.
const LISTED: usize = 40;

#[derive(clap::Args)]
pub struct Arguments {
    /// Also accept the violations that this change introduced
    #[arg(long)]
    include_new: bool,
    /// Only this rule's violations. The entries of other rules stay
    #[arg(long, value_name = "NAME")]
    rule: Option<String>,
}

pub fn run(global: &Global, arguments: &Arguments) -> Result<Answer> {
    let (person, mut engine) = (Person::present()?, global.open()?);
    let (state, mut proposal) = (engine.state(), engine.propose_baseline()?);
    let is_asked = state.rules.key_filter(arguments.rule.as_deref())?;
    proposal.candidates.retain(|candidate| is_asked(&candidate.key));
    let is_chosen = |candidate: &Candidate| candidate.group != Group::Introduced || arguments.include_new;
    let mut shown = Answer::default();
    shown.line(&[(PLAIN, &proposal.introduction())]);
    for group in proposal.candidates.chunk_by(|one, next| one.group == next.group) {
        let (is_new, tick) = (
            group[0].group == Group::Introduced,
            if is_chosen(&group[0]) { (GOOD, "  [x] ") } else { (FAINT, "  [ ] ") },
        );
        shown.heading(&format!("{}{}", group[0].group, if is_new { "; --include-new ticks them" } else { "" }));
        let (listed, rest) = group.split_at(if is_new { group.len() } else { group.len().min(LISTED) });
        listed.iter().fold(&mut shown, |shown, candidate| shown.line(&[tick, (PLAIN, &candidate.title)]));
        if !rest.is_empty() {
            shown.line(&[tick, (FAINT, &format!("and {} more, which `signoff rules --all` lists", rest.len()))]);
        }
    }
    let chosen: Vec<_> = proposal.candidates.iter().filter(|candidate| is_chosen(candidate)).cloned().collect();
    if chosen.is_empty() {
        shown.heading("Nothing to record.");
        return Ok(shown);
    }
    if !shown.ask(&format!("Record {} as debt?", count(chosen.len(), "violation")))? {
        return Ok(Answer::exit(1));
    }
    Ok(Answer::done(&engine.perform(person, HumanAct::Baseline { seen: proposal.seen, chosen })?))
}
