//! Confirming acts that were made outside signoff, or reopening decisions that the person never answered.

use super::ticks::{Line, Ticks, ticked};
use crate::engine::{HumanAct, Person};
use crate::judge::facts::State;
use crate::judge::provenance::{Answerable, Imported};
use crate::project::decisions::Status;
use crate::tui::effect::Effect;
use crate::tui::pages::evidence;

pub fn confirm(acts: &[Imported]) -> Effect {
    let (lines, acts) = (acts.iter().map(line).collect(), acts.to_vec());
    let intro = "Confirming signs each ticked act as your own. Untick any that you did not make.".to_owned();
    Effect::open(Ticks::new("Confirm", intro, lines, move |ticks| {
        Effect::Perform(HumanAct::Confirm(ticked(&acts, ticks)))
    }))
}

pub fn reopen(state: &State, acts: &[Imported]) -> Effect {
    let decisions =
        state.requests().flat_map(|requests| requests.decisions.iter().map(|seen| (&requests.feature, seen)));
    let imported = decisions.filter_map(|(feature, seen)| {
        let act = acts.iter().find(|act| act.feature == *feature && seen.item.is_subject_of(&act.deed))?;
        Some((
            line(act),
            HumanAct::Resolve {
                feature: feature.clone(),
                seen: Box::new(seen.clone()),
                status: Status::Pending,
                choice: String::new(),
            },
        ))
    });
    let (lines, reopenings): (Vec<_>, Vec<_>) = imported.unzip();
    let intro = "Each ticked decision waits for you again. Its present answer is kept as history.".to_owned();
    Effect::open(Ticks::new("Reopen", intro, lines, move |ticks| {
        let chosen = ticked(&reopenings, ticks);
        Effect::work(|engine| {
            let person = Person::present()?;
            Ok(chosen.into_iter().map(|act| engine.perform(person, act)).collect::<Result<Vec<_>, _>>()?.join("; "))
        })
    }))
}

fn line(act: &Imported) -> Line {
    Line { group: String::new(), text: evidence::imported(act), is_ticked: true }
}
