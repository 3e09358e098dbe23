//! `signoff status`

use color_eyre::eyre::Result;
use serde_json::json;

use crate::base::text::count;
use crate::cli::arguments::Global;
use crate::cli::output::{Answer, BAD, FAINT, GOOD, PLAIN, STRONG};
use crate::engine::Engine;
use crate::judge::inbox::Owner;
use crate::live::Snapshot;

#[derive(Default, clap::Args)]
pub struct Arguments {
    /// One line, for a prompt or tmux
    #[arg(long)]
    short: bool,
}

pub fn run(global: &Global, arguments: &Arguments) -> Result<Answer> {
    Ok(answer(&mut global.open()?, global.json, arguments.short))
}

pub fn answer(engine: &mut Engine, is_json: bool, is_short: bool) -> Answer {
    let Snapshot { facts, rating, inbox, blockers, .. } = Snapshot::of(engine.read_agents().facts());
    let (state, change) = (&facts.state, facts.change.as_deref());
    let fingerprint = change.filter(|_| is_json).map(|change| change.fingerprint());
    let mut answer = Answer::new(
        false,
        json!({"feature": state.slug(), "base": state.base, "fingerprint": fingerprint, "tier": rating.as_ref().map(|rating| rating.tier), "ready": blockers.is_empty(), "inbox": inbox}),
    );
    let readiness = if blockers.is_empty() { (GOOD, "READY") } else { (BAD, "NOT READY") };
    if is_short {
        let waiting = inbox.iter().filter(|item| item.owner == Owner::Person).count();
        let shares =
            [(waiting, "for you"), (inbox.len() - waiting, "for the agent")].into_iter().filter(|share| share.0 > 0);
        let shares: String = shares.map(|(number, whose)| format!(" · {number} {whose}")).collect();
        answer.line(&[
            (
                PLAIN,
                &format!(
                    "{} · {} · ",
                    state.slug(),
                    rating.map_or("unknown".to_owned(), |rating| rating.tier.to_string())
                ),
            ),
            readiness,
            (PLAIN, &shares),
        ]);
        return answer;
    }
    let traits = [state.feature.spec.classification.map(|class| class.word()), state.feature.workflow.current_stage()];
    let traits: String = traits.into_iter().flatten().map(|word| format!(" · {word}")).collect();
    answer
        .line(&[(FAINT, "Feature      "), (STRONG, state.slug().as_str()), (PLAIN, &traits)])
        .field("Base", &state.base.to_string());
    if let Some(change) = change {
        let (added, removed) = change.size();
        answer.field("Change", &format!("{}, +{added} −{removed}", count(change.code().count(), "file")));
    }
    if let Some((rating, change)) = rating.zip(change) {
        answer.field("Risk", &rating.label(&change.assessment));
    }
    let hint = if blockers.is_empty() {
        String::new()
    } else {
        format!(" · `signoff gate --stage release` lists {}", count(blockers.len(), "blocker"))
    };
    answer.line(&[(FAINT, "Release      "), readiness, (FAINT, &hint)]).items(&inbox);
    if inbox.is_empty() {
        answer.heading("Nothing needs you.");
    }
    answer
}
