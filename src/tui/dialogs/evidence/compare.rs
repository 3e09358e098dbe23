//! Choosing what to compare, on what, and who judges.

use super::ballot::Ballot;
use crate::judge::evidence::tallies::Compared;
use crate::project::verifiers::host_named;
use crate::tui::dialogs::form::{Control, Form};
use crate::tui::effect::Effect;
use crate::tui::theme::Role;
use crate::tui::views::Context;

const INTRO: &str = "Candidates are files, worktrees' folders or branches. You judge each pair side by side, or an agent \
    judges it twice, in both orders.";

/// With an `earlier` comparison, it starts from the same candidates and criteria.
pub fn compare(context: &Context, earlier: Option<&Compared>) -> Effect {
    let names = earlier.iter().flat_map(|earlier| &earlier.candidates).map(|candidate| candidate.name.as_str());
    let criteria = earlier.iter().flat_map(|earlier| &earlier.tally.criteria).map(|criterion| criterion.name.as_str());
    let root = context.state.layout.root.clone();
    Effect::open(Form {
        title: "Compare".to_owned(),
        intro: Box::new(|sheet| {
            sheet.text(Role::Text, INTRO);
        }),
        controls: vec![
            Control::field("Candidates:", &shlex::try_join(names).unwrap_or_default(), "try-cache try-index ../shop-b"),
            Control::field(
                "Criteria:  ",
                &criteria.collect::<Vec<_>>().join(", "),
                "with commas between; else overall",
            ),
            Control::field("Judge:     ", "", "you; or claude, codex, opencode or pi, and a model"),
        ],
        cursor: 0,
        answer: Box::new(move |_, texts| {
            let (root, names) = (root.clone(), super::words(&texts[0]));
            let criteria: Vec<_> = texts[1].split(',').map(str::to_owned).collect();
            let mut judge = texts[2].split_whitespace().filter(|word| !matches!(*word, "you" | "me"));
            let (host, model) = (judge.next().map(host_named), judge.next().map(str::to_owned));
            let host = match host.transpose() {
                Ok(host) => host,
                Err(why) => return Effect::Refuse(why),
            };
            let find = move |engine: &mut crate::engine::Engine| {
                color_eyre::eyre::ensure!(names.len() > 1, "one candidate is noise; name at least two");
                engine.contest(&root, &names, &criteria)
            };
            Effect::ask(find, move |contest| match host {
                None => Ballot::open(contest),
                Some(host) => Effect::start(move |engine, job| {
                    Ok(engine.judge_by_agent(&contest, host, model.as_deref(), job)?.outcome())
                }),
            })
        }),
    })
}
