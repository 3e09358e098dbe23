//! Cleaning up one worktree, after showing what that would do.

use std::path::PathBuf;

use super::form::{Control, Form};
use crate::base::text::capitalised;
use crate::engine::Person;
use crate::judge::worktrees::cleanup::{Cleanup, Step};
use crate::tui::effect::Effect;
use crate::tui::phrase::plain;
use crate::tui::theme::Role;

pub fn open(root: PathBuf) -> Effect {
    Effect::ask(move |engine| engine.family()?.plan_cleanup(&root), confirm)
}

/// The cursor starts on leaving it, since the dialog opens after a wait in which enter may have been pressed.
fn confirm(plan: Cleanup) -> Effect {
    let told = plan.consequences();
    let step = (plan.step != Step::Leave).then(|| format!("{} it", capitalised(plan.step.word())));
    Effect::open(Form {
        title: plan.title(),
        intro: Box::new(move |sheet| {
            told.iter().fold(sheet, |sheet, sentence| sheet.text(Role::Text, sentence));
        }),
        controls: ["Leave it".to_owned()].into_iter().chain(step).map(|label| Control::Choice(plain(label))).collect(),
        cursor: 0,
        answer: Box::new(move |at, _| match (at, plan.clone()) {
            (0, _) => Effect::Close,
            (_, plan) => Effect::start(move |engine, _| engine.family()?.clean_up(Person::present()?, &plan)),
        }),
    })
}
