//! Saying where the work began.

use super::form::{Control, Form};
use crate::engine::HumanAct;
use crate::judge::facts::short_id;
use crate::tui::effect::Effect;
use crate::tui::phrase::{plain, say};
use crate::tui::theme::Role;
use crate::tui::views::Context;

const COMMITS_OFFERED: usize = 6;

pub fn open(context: &Context) -> Effect {
    let (base, commits) = (context.state.base.to_string(), context.state.commits.iter().take(COMMITS_OFFERED));
    let revisions: Vec<_> = commits.clone().map(|commit| commit.id.to_string()).collect();
    let choices = commits.map(|commit| {
        Control::Choice(
            say(Role::Code, short_id(commit.id)).and(Role::Text, format!(" {}", commit.subject)).clipped(70),
        )
    });
    let first = [
        Control::field("Revision:", "", "a branch, tag or commit, such as HEAD~3"),
        Control::Choice(plain("Let signoff find it")),
    ];
    Effect::open(Form {
        title: "Where did the work begin?".to_owned(),
        intro: Box::new(move |sheet| {
            sheet.text(Role::Text, &format!("The change is everything after the base, which is now {base}. Your choice is remembered for this branch."));
        }),
        controls: first.into_iter().chain(choices).collect(),
        cursor: 0,
        answer: Box::new(move |at, texts| match at {
            0 if texts[0].is_empty() => Effect::Refuse("Type a revision, or pick a row below".to_owned()),
            0 => Effect::Perform(HumanAct::SetBase(Some(texts[0].clone()))),
            1 => Effect::Perform(HumanAct::SetBase(None)),
            _ => Effect::Perform(HumanAct::SetBase(Some(revisions[at - 2].clone()))),
        }),
    })
}
