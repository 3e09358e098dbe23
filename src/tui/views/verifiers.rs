//! The lower part of the Checks view: the verifiers, and what each found.

use super::{Context, Place, Tab, View};
use crate::base::clock;
use crate::base::text::count;
use crate::judge::plan::{self, Ask};
use crate::judge::verifiers::{self, Member, Request, Status, Step, row_key};
use crate::project::verification::Trigger;
use crate::tui::action::Action;
use crate::tui::dialogs;
use crate::tui::effect::Effect;
use crate::tui::pages::{Detail, Spot, verifier_plan, verifiers as pages};
use crate::tui::pane::{List, Row};
use crate::tui::phrase::{Phrase, say};
use crate::tui::theme::Role;

/// A row's item is its place in `members`. The one past them is the plan.
#[derive(Default)]
pub struct Verifiers {
    members: Vec<Member>,
}

impl Verifiers {
    fn selected(&self, place: Option<&Place>) -> Option<&Member> {
        self.members.get(place?.item)
    }
}

/// The whole feature's, and where the plan has verifiers for each phase, theirs.
fn members(context: &Context) -> Vec<Member> {
    let facts = &context.snapshot.facts;
    let mut members = verifiers::roster(facts, Request::default());
    if plan::verifiers(context.state, &Ask::at(Trigger::PerPhase)).iter().any(|planned| planned.run) {
        for phase in crate::judge::phases::numbers(facts) {
            members.retain(|member| member.phase != Some(phase));
            members.extend(verifiers::roster(facts, Request { phase: Some(phase), ..Request::default() }));
        }
    }
    members
}

fn row(context: &Context, at: usize, member: &Member) -> Row {
    let ((role, mark), is_running) = (pages::mark(member.status), pages::running(context, member).is_some());
    let (role, mark) = if is_running { (Role::Accent, "●") } else { (role, mark) };
    let is_escalated = || context.snapshot.facts.rating().is_some_and(|rating| rating.independent_verifiers > 0);
    let is_wanted = member.called.is_required || (at == 0 && is_escalated());
    let word = match (&member.course.step, pages::own_report(context, member)) {
        _ if is_running => "running".to_owned(),
        (Step::Correct(_), _) => count(member.course.open.len(), "blocker"),
        (_, Some(report)) if member.status == Status::NotRun => {
            format!("reported {}", report.stated.as_deref().unwrap_or("nothing"))
        }
        _ if member.status == Status::NotRun && !is_wanted => "optional".to_owned(),
        _ => member.status.to_string(),
    };
    let last = member.course.history.last().filter(|_| !is_running);
    let age = last.map(|last| format!(" {}", clock::age(last.act.at, context.now))).unwrap_or_default();
    let text = say(role, format!("{mark} ")).and(Role::Strong, member.label());
    let text = text.and(Role::Faint, format!(" on {}", member.called.launch.host));
    Row::new(row_key(&member.label()), at, text, say(role, word).and(Role::Faint, age))
}

impl View for Verifiers {
    fn list(&mut self, context: &Context) -> List {
        self.members = members(context);
        let mut rows = vec![Row::heading("Verifiers")];
        rows.extend(self.members.iter().enumerate().map(|(at, member)| row(context, at, member)));
        let text = say(Role::Faint, "· ").and(Role::Text, "Who is called for, and why");
        rows.push(Row::new("verifier plan", self.members.len(), text, Phrase::default()));
        List { rows, ..List::default() }
    }

    fn detail(&self, context: &Context, item: usize, width: usize) -> Option<Detail> {
        match self.members.get(item) {
            Some(member) => Some(pages::member(context, member, width)),
            None => Some(verifier_plan::page(context, width)),
        }
    }

    fn actions(&self, context: &Context, place: Option<&Place>) -> Vec<Action> {
        let has_stream = self.selected(place).is_some_and(|member| pages::stream(context, member).is_some());
        [Action::Verify].into_iter().chain(has_stream.then_some(Action::Follow)).collect()
    }

    fn act(&mut self, context: &Context, place: Option<&Place>, action: Action) -> Effect {
        let member = self.selected(place);
        match (action, member.and_then(|member| pages::stream(context, member))) {
            (Action::Follow, Some(run)) => {
                Effect::Reveal { tab: Tab::Transcripts, key: run.id.to_string(), spot: Spot::Nothing }
            }
            _ => dialogs::verify::open(&context.snapshot.facts, member.and_then(|member| member.phase)),
        }
    }
}
