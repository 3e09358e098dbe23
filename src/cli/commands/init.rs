//! `signoff init`

use color_eyre::eyre::{Result, bail};
use serde_json::json;

use crate::cli::arguments::Global;
use crate::cli::output::{Answer, BAD, FAINT, GOOD, PLAIN, STRONG};
use crate::engine::autopilot::{Offer, Outcome};
use crate::project::autopilot::Fate;

#[derive(clap::Args)]
pub struct Arguments {
    /// Write what is ticked without asking
    #[arg(long, short)]
    yes: bool,
    /// Tick these too, by name
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    with: Vec<String>,
    /// Leave these out, by name
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    without: Vec<String>,
}

pub fn run(global: &Global, Arguments { yes, with, without }: Arguments) -> Result<Answer> {
    let mut engine = global.open()?;
    let mut offers = engine.propose_setup()?;
    let mut unknown = Vec::new();
    for (name, is_ticked) in with.iter().map(|name| (name, true)).chain(without.iter().map(|name| (name, false))) {
        match offers.iter_mut().find(|offer| offer.name.eq_ignore_ascii_case(name)) {
            Some(offer) => offer.ticked = is_ticked,
            None if engine.has_set_up(name) => {}
            None => unknown.push(name.as_str()),
        }
    }
    if !unknown.is_empty() {
        let names: Vec<_> = offers.iter().map(|offer| offer.name.as_str()).collect();
        bail!("nothing on offer is named {}; the names are: {}", unknown.join(", "), names.join(", "));
    }
    let steps: Vec<_> = offers.iter().filter(|offer| offer.ticked).map(|offer| offer.step.clone()).collect();
    let is_asked = !yes && !steps.is_empty() && global.is_interactive();
    if is_asked && !listed(Answer::default(), &offers).ask("Write what is ticked?")? {
        let advice = vec!["Nothing was written.".to_owned()];
        return Ok(report(&offers, false, &Outcome { advice, ..Outcome::default() }).blocked_if(true));
    }
    if !yes && !is_asked && !steps.is_empty() {
        let advice = vec!["Nothing was written. Run `signoff init --yes` to write what is ticked.".to_owned()];
        return Ok(report(&offers, true, &Outcome { advice, ..Outcome::default() }).blocked_if(true));
    }
    let outcome = engine.initialise(&steps)?;
    Ok(report(&offers, !is_asked, &outcome))
}

fn listed(mut answer: Answer, offers: &[Offer]) -> Answer {
    let width = offers.iter().map(|offer| offer.name.chars().count()).max().unwrap_or(0);
    for group in offers.chunk_by(|one, other| one.group == other.group) {
        answer.heading(group[0].group);
        for Offer { name, what, why, ticked, .. } in group {
            let (tick, style) = if *ticked { ((GOOD, "  [x] "), PLAIN) } else { ((FAINT, "  [ ] "), FAINT) };
            let why = if why.is_empty() { String::new() } else { format!(" · {why}") };
            answer.line(&[tick, (STRONG, &format!("{name:<width$}  ")), (style, what), (FAINT, &why)]);
        }
    }
    answer.line(&[]).line(&[(FAINT, "--with NAME and --without NAME change the ticks, as does I in the workbench.")]);
    answer
}

pub fn report(offers: &[Offer], lists_offers: bool, Outcome { files, advice, faults }: &Outcome) -> Answer {
    let keys = json!({"offers": offers, "files": files, "advice": advice, "faults": faults});
    let mut answer = Answer::new(false, keys).unsure_if(!faults.is_empty());
    if lists_offers && !offers.is_empty() {
        answer = listed(answer, offers);
        answer.line(&[]);
    }
    for file in files {
        let mark = if matches!(file.fate, Fate::Unchanged | Fate::Kept) { (FAINT, "· ") } else { (GOOD, "✓ ") };
        answer.line(&[mark, (FAINT, &format!("{:<10}", file.fate)), (PLAIN, &file.path)]);
    }
    faults.iter().fold(&mut answer, |answer, fault| answer.line(&[(BAD, &format!("✗ {fault}"))]));
    if !files.is_empty() && !advice.is_empty() {
        answer.line(&[]);
    }
    answer.lines(&advice.join("\n"));
    answer
}
