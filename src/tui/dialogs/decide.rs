//! Answering a decision or a harness gate.

use super::form::{Control, Form};
use crate::engine::HumanAct;
use crate::judge::provenance::Tracked;
use crate::project::decisions::{Decision, Status};
use crate::project::features::Slug;
use crate::project::harness::{Gate, GateStatus};
use crate::tui::effect::Effect;
use crate::tui::pages::evidence;
use crate::tui::phrase::plain;
use crate::tui::theme::Role;

pub fn resolve(feature: &Slug, seen: &Tracked<Decision>) -> Effect {
    let (answers, recommended) = seen.item.asked.answers();
    let choices = answers.iter().enumerate().map(|(at, answer)| {
        Control::Choice(plain(answer).and(Role::Good, if at == recommended { "   recommended" } else { "" }))
    });
    let controls = choices.chain([Control::field("Something else:", "", "type your answer")]).collect();
    form(feature, seen, Status::Included, controls, recommended, move |at, texts| {
        answers.get(at).unwrap_or(&texts[at]).clone()
    })
}

/// Defers or rejects it. The reason may be left out.
pub fn set_aside(feature: &Slug, seen: &Tracked<Decision>, status: Status) -> Effect {
    let reason = move |_, texts: &[String]| if texts[0].is_empty() { status.to_string() } else { texts[0].clone() };
    form(feature, seen, status, vec![Control::field("Why:", "", "optional")], 0, reason)
}

fn form(
    feature: &Slug,
    seen: &Tracked<Decision>,
    status: Status,
    controls: Vec<Control>,
    cursor: usize,
    choice: impl Fn(usize, &[String]) -> String + 'static,
) -> Effect {
    let (feature, seen, asked) = (feature.clone(), Box::new(seen.clone()), seen.item.asked.clone());
    let verb = match status {
        Status::Deferred => "Defer",
        Status::Rejected => "Reject",
        _ => "Answer",
    };
    Effect::open(Form {
        title: format!("{verb} {} · {feature}", asked.id),
        intro: Box::new(move |sheet| evidence::question(sheet, &asked)),
        controls,
        cursor,
        answer: Box::new(move |at, texts| {
            Effect::Perform(HumanAct::Resolve {
                feature: feature.clone(),
                seen: seen.clone(),
                status,
                choice: choice(at, texts),
            })
        }),
    })
}

pub fn gate(feature: &Slug, seen: &Gate, leans_to_reject: bool) -> Effect {
    let (feature, seen, shown) = (feature.clone(), Box::new(seen.clone()), seen.clone());
    Effect::open(Form {
        title: format!("Decide {} · {feature}", seen.id),
        intro: Box::new(move |sheet| evidence::gate_request(sheet, &shown)),
        controls: vec![
            Control::Choice(plain("Approve")),
            Control::field("Reject, because:", "", "say what must change"),
        ],
        cursor: usize::from(leans_to_reject),
        answer: Box::new(move |at, texts| {
            let (status, reason) =
                if at == 0 { (GateStatus::Approved, None) } else { (GateStatus::Rejected, Some(texts[at].clone())) };
            Effect::Perform(HumanAct::DecideGate { feature: feature.clone(), seen: seen.clone(), status, reason })
        }),
    })
}
