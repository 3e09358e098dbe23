//! Pooling what independent verifiers found. Nothing is voted away: a disputed blocker stands, with its dissent.

use crate::project::verifiers::{Agreement, Defect, Panel, Pooled, Position, Said, VerifierRun};

/// After the first round. Two verifiers that fail the same probe have found the same defect.
pub fn pool(runs: Vec<VerifierRun>) -> Panel {
    let mut panel = Panel { rounds: (!runs.is_empty()).into(), ..Panel::default() };
    runs.iter().for_each(|run| take_in(&mut panel, run));
    Panel { runs, ..panel }
}

/// The others' blockers on which this verifier has yet to take a position.
pub fn unanswered(panel: &Panel, run: &VerifierRun) -> Vec<Defect> {
    let is_new = |pooled: &&Pooled| pooled.defect.is_blocker && !has_spoken(pooled, &run.name);
    let can_answer = run.said != Said::Unavailable;
    panel.findings.iter().filter(|_| can_answer).filter(is_new).map(|pooled| pooled.defect.clone()).collect()
}

/// Adds one verifier's positions, from either round.
pub fn take_in(panel: &mut Panel, run: &VerifierRun) {
    let position = |agrees, reason: &str| Position { verifier: run.name.clone(), agrees, reason: reason.to_owned() };
    for defect in &run.defects {
        let is_same = |pooled: &&mut Pooled| !has_spoken(pooled, &run.name) && is_same(&pooled.defect, defect);
        let reason = if defect.evidence.is_empty() { &defect.title } else { &defect.evidence };
        match panel.findings.iter_mut().find(is_same) {
            Some(pooled) => pooled.positions.push(position(true, reason)),
            None => panel.findings.push(Pooled {
                defect: defect.clone(),
                agreement: Agreement::SingleSource,
                positions: vec![position(true, reason)],
            }),
        }
    }
    for pooled in &mut panel.findings {
        let dissent = run.cleared.iter().find(|(id, _)| *id == pooled.defect.id);
        pooled.positions.extend(dissent.map(|(_, proof)| position(false, proof)));
        pooled.agreement = match pooled.positions.as_slice() {
            [_] => Agreement::SingleSource,
            positions if positions.iter().all(|position| position.agrees) => Agreement::Agreed,
            _ => Agreement::Disputed,
        };
    }
}

fn has_spoken(pooled: &Pooled, name: &str) -> bool {
    pooled.positions.iter().any(|position| position.verifier == name)
}

fn is_same(one: &Defect, other: &Defect) -> bool {
    let command =
        |defect: &Defect| defect.evidence.lines().next().filter(|line| line.starts_with("$ ")).map(str::to_owned);
    let is_alike =
        one.title.eq_ignore_ascii_case(&other.title) || (command(one).is_some() && command(one) == command(other));
    one.id == other.id || (one.is_blocker == other.is_blocker && is_alike)
}
