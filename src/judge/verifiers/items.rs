//! What verifiers put in the Inbox, and the send-back that their blockers make.

use super::correction::{Course, Step};
use super::courses::{Courses, runs};
use super::errand::described;
use super::roster::label;
use crate::base::text::{count, listed};
use crate::judge::facts::Facts;
use crate::judge::gate::Stage;
use crate::judge::inbox::{Item, Kind, Owner, Subject};
use crate::project::layout::is_state;

pub fn row_key(label: &str) -> String {
    format!("verifier {label}")
}

pub fn items(facts: &Facts) -> Vec<Item> {
    let (courses, mut items) = (Courses::of(facts), Vec::new());
    for ((phase, name), course) in &courses.each {
        let Step::Correct(number) = course.step else { continue };
        let label = label(name, *phase);
        let title = format!("{label} found {}: {}", count(course.open.len(), "blocker"), titles(course));
        let markdown = format!(
            "Sent back for correction {number} of at most 2. `signoff verify` rechecks it.\n{}",
            blockers(course)
        );
        let subject = Subject::Explained { markdown, row: Some(row_key(&label)) };
        let since = course.history.last().map(|last| last.act.at);
        items.push(
            Item::new(Kind::Report, Owner::Agent, row_key(&label), &title, subject).blocking(Stage::Qa).since(since),
        );
    }
    // Everything open is raised at once, so it waits for the corrections that are still under way.
    if items.is_empty() {
        items.extend(decision(&courses));
    }
    if let Some(writer) = courses.writer.as_ref().filter(|writer| !writer.is_after_correction) {
        let markdown = format!(
            "{}It has one correction, which the stop hook or `signoff feedback` gives it. If that falls short too, it \
             comes to you.",
            writer.lacks()
        );
        let subject = Subject::Explained { markdown, row: None };
        items.push(Item::new(Kind::Report, Owner::Agent, "writer", &writer.title, subject).since(Some(writer.at)));
    }
    for (entry, run) in runs(facts).filter(|(_, run)| !run.touched.is_empty()) {
        // A run's seal is from before it ran, and does not cover the state folder.
        let is_undone = Some(&run.seal) == facts.seal().as_ref() && !run.touched.iter().any(|path| is_state(path));
        if !is_undone {
            let (title, id) = (format!("{} changed while {} ran", listed(&run.touched), run.name), entry.record.id());
            let markdown = "A verifier must not write to the worktree, and on this system the kernel could not stop it. \
                            The files were left as they are. Undo the change, or accept it if it is yours or the writer's.";
            let subject =
                Subject::Explained { markdown: markdown.to_owned(), row: Some(row_key(&label(&run.name, run.phase))) };
            let item = Item::new(Kind::Conduct, Owner::Person, &id, &title, subject);
            items.push(item.blocking(Stage::Qa).since(Some(entry.act.at)).acceptable(id));
        }
    }
    items
}

fn decision(courses: &Courses) -> Option<Item> {
    let (subject, mut markdown, mut open, mut times) = (courses.decision()?, String::new(), Vec::new(), Vec::new());
    for ((phase, name), course) in courses.undecided() {
        let Step::Decide(why) = &course.step else { continue };
        markdown += &format!(
            "**{}** has {} open: {why}.\n{}\n",
            label(name, *phase),
            count(course.open.len(), "blocker"),
            blockers(course)
        );
        open.push(titles(course));
        times.extend(course.history.last().map(|last| last.act.at));
    }
    if let Some(writer) = courses.writer.as_ref().filter(|writer| writer.is_after_correction) {
        markdown += &format!("**{}** after its correction. {}\n\n", writer.title, writer.lacks());
        open.push(format!("{} again", writer.title));
        times.push(writer.at);
    }
    let markdown = format!(
        "No further correction runs by itself. Accept it as it is, with a reason; or have it fixed and verify again \
         yourself, which starts a new round.\n\n{markdown}"
    );
    let row = courses.undecided().next().map(|((phase, name), _)| row_key(&label(name, *phase)));
    let title = format!("Needs your decision: {}", open.join("; "));
    let item = Item::new(Kind::Decision, Owner::Person, "verifiers", &title, Subject::Explained { markdown, row });
    Some(item.blocking(Stage::Qa).since(times.into_iter().max()).acceptable(subject))
}

fn titles(course: &Course) -> String {
    listed(&course.open.iter().map(|defect| &defect.title).collect::<Vec<_>>())
}

fn blockers(course: &Course) -> String {
    course.open.iter().map(described).collect()
}

/// One batch for every blocker that these verifiers have for the writer. `None` when there is none.
pub fn send_back(facts: &Facts, units: &[(Option<u32>, String)]) -> Option<String> {
    let courses = Courses::of(facts).each;
    let correcting =
        units.iter().filter_map(|unit| courses.get(unit)).filter(|one| matches!(one.step, Step::Correct(_)));
    let (is_last, all) =
        (correcting.clone().any(|one| one.step == Step::Correct(2)), correcting.map(blockers).collect::<String>());
    (!all.is_empty()).then(|| {
        format!(
            "# Verification of {} found blockers\n\nFix all of them in one go and nothing else, and add a regression test \
             for each. Then run `signoff verify --yes`, which rechecks only these.{}\n{all}",
            facts.state.slug(),
            if is_last { " This is the last correction: what stays open goes to the person." } else { "" },
        )
    })
}
