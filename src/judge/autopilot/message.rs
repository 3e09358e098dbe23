//! What an agent is told when it is sent back.

use std::collections::BTreeSet;

use jiff::Timestamp;

use crate::base::redact::redact;
use crate::base::text::{count, inert, one_line};
use crate::hosts::SENT_BACK;
use crate::judge::facts::State;
use crate::judge::inbox::Item;
use crate::judge::provenance::Provenance;
use crate::project::autopilot::WAIT_LIMIT;
use crate::project::feedback::Batch;

const ITEMS_LISTED: usize = 15;
const TITLE_LIMIT: usize = 200;
/// Hosts cut a long message short.
const REVIEW_LIMIT: usize = 6000;

/// A send-back or an answer that no agent has been given yet.
pub struct News {
    pub id: String,
    text: String,
}

pub fn news(state: &State, batches: &[Batch], delivered: &BTreeSet<String>, now: Timestamp) -> Vec<News> {
    let reviews = batches.iter().map(|batch| News { id: format!("review {}", batch.at), text: batch.markdown.clone() });
    let mut news: Vec<_> = reviews.filter(|news| !delivered.contains(&news.id)).collect();
    if news.iter().map(|news| news.text.len()).sum::<usize>() > REVIEW_LIMIT {
        let (new, all) = (count(news.len(), "long review"), if news.len() > 1 { " --all" } else { "" });
        news.iter_mut().for_each(|news| news.text.clear());
        news[0].text = format!("You have {new} to address. Run `signoff feedback{all}` and read it to the end.");
    }
    if !state.settings.hook.wait.is_zero() {
        news.extend(answers(state, now).filter(|news| !delivered.contains(&news.id)));
    }
    news
}

/// One that came before the agent stopped counts too, or a quick person would leave it waiting for good.
fn answers(state: &State, now: Timestamp) -> impl Iterator<Item = News> {
    let requests = &state.feature.requests;
    let decisions = requests.decisions.iter().filter(|seen| !seen.predates_change).filter_map(|seen| {
        let (asked, resolution) = (&seen.item.asked, seen.item.resolution.as_ref()?);
        let answer = format!("{} ({})", resolution.choice, seen.item.status);
        Some((&asked.id, asked.title().to_owned(), answer, resolution.at?, seen.provenance?))
    });
    let gates = requests.gates.iter().filter(|seen| !seen.predates_change).filter_map(|seen| {
        let gate = &seen.item;
        let answer = format!("{} {}", gate.status, gate.reason.as_deref().unwrap_or_default());
        Some((&gate.id, gate.title(), answer, gate.decided_at?, seen.provenance?))
    });
    let recent = decisions.chain(gates).filter(move |(.., at, _)| *at + WAIT_LIMIT > now);
    recent.map(|(id, question, answer, at, provenance)| {
        let by = if provenance == Provenance::Human { "by a person" } else { "outside signoff, with no signature" };
        let (question, answer) = (one_line(&question), one_line(&answer));
        let text = format!("{id} was answered {by}.\nQuestion: {question}\nAnswer: {answer}\nGo on accordingly.");
        News { id: format!("answer {id} {at}"), text }
    })
}

pub fn for_agent(fixable: &[&Item], others: &[&Item], news: &[News]) -> String {
    let mut parts = vec![SENT_BACK.to_owned()];
    parts.extend(news.iter().map(|news| news.text.trim_end().to_owned()).filter(|text| !text.is_empty()));
    if !fixable.is_empty() {
        parts.push(format!("These close the dev gate, and are yours to fix:\n{}", fenced(&listed(fixable))));
        parts.push(
            "Fix the cause, and do not weaken a test, a check or a rule. `signoff gate` shows what is left. If it is \
             not yours to decide, raise it with `signoff decision add`."
                .to_owned(),
        );
    }
    if !others.is_empty() {
        parts.push(format!("These wait for a person, so leave them alone:\n{}", fenced(&listed(others))));
    }
    inert(&redact(&parts.join("\n\n"))).into_owned()
}

pub fn listed(items: &[&Item]) -> String {
    let line = |item: &&Item| {
        let remedy = item.remedy().map(|remedy| format!(" ({})", one_line(&remedy))).unwrap_or_default();
        format!("{}: {}{remedy}\n", item.kind, &item.title[..item.title.floor_char_boundary(TITLE_LIMIT)])
    };
    let more = items.len().checked_sub(ITEMS_LISTED + 1).map(|more| format!("and {} more\n", more + 1));
    items.iter().take(ITEMS_LISTED).map(line).chain(more).collect()
}

/// Titles quote file names and code, which must not read as our words. No line of a list starts with a fence.
pub fn fenced(list: &str) -> String {
    format!("```\n{list}```")
}
