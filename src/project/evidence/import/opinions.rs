//! Audience responses and pairwise judgments that were gathered elsewhere.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::Value;

use super::{Parsed, detail, each, limit, name, shaped};
use crate::base::text::fold;
use crate::project::evidence::{Judgment, Response, Share};
use crate::project::records::Provenance;

const MOST_CANDIDATES: usize = 50;

#[derive(Deserialize)]
struct StatedResponse {
    #[serde(alias = "name")]
    respondent: String,
    provenance: Option<String>,
    #[serde(default)]
    approves: Value,
    #[serde(alias = "comment")]
    text: Option<String>,
    #[serde(flatten)]
    others: serde_json::Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StatedJudgment {
    criterion: String,
    a: String,
    b: Option<String>,
    preferred: String,
    reversed: Option<String>,
    confidence: Option<f64>,
    provenance: Option<String>,
    reason: Option<String>,
}

fn provenance(stated: Option<String>) -> Parsed<Provenance> {
    match stated.as_deref().map(str::trim) {
        None => Ok(Provenance::Imported),
        Some(word) if word.eq_ignore_ascii_case("agent_simulated") => Ok(Provenance::Agent),
        Some(word) => word.parse().map_err(|why| format!("has an unknown provenance: {why}")),
    }
}

pub(super) fn responses(entries: Vec<Value>) -> Parsed<Vec<Response>> {
    each(entries, |entry| {
        let stated: StatedResponse = shaped(entry)?;
        let (respondent, text) = (name(&stated.respondent), detail(&stated.text.unwrap_or_default()));
        let approves = match fold(stated.approves.to_string().trim_matches('"').trim()).as_str() {
            "true" | "yes" => Some(true),
            "false" | "no" => Some(false),
            "null" | "" => None,
            _ => return Err(format!("has {} for `approves`, which must be true or false", stated.approves)),
        };
        // A misspelt `approves` must not turn an objection into a remark.
        if let Some(key) = stated.others.keys().next().filter(|_| approves.is_none()) {
            return Err(format!("has the unknown field `{key}` and no `approves`"));
        }
        match () {
            _ if respondent.is_empty() => Err("has a blank `respondent`".to_owned()),
            _ if approves.is_none() && text.is_empty() => Err("has neither `approves` nor `text`".to_owned()),
            _ => Ok(Response { respondent, provenance: provenance(stated.provenance)?, approves, text }),
        }
    })
}

pub(super) fn judgments(entries: Vec<Value>) -> Parsed<Vec<Judgment>> {
    let mut candidates = HashSet::<String>::new();
    let judgments = each(entries, |entry| {
        let stated: StatedJudgment = shaped(entry)?;
        let filled = |text: Option<String>| text.map(|text| name(&text)).filter(|text| !text.is_empty());
        let (a, b) = (filled(Some(stated.a)).ok_or("has a blank `a`")?, filled(stated.b));
        let known = |chosen: String| {
            let candidate = [Some(&a), b.as_ref()].into_iter().flatten().find(|known| **known == chosen);
            candidate.cloned().ok_or(format!("prefers `{chosen}`, which is neither its `a` nor its `b`"))
        };
        if b.as_ref() == Some(&a) {
            return Err(format!("compares `{a}` with itself"));
        }
        candidates.extend([a.clone()].into_iter().chain(b.clone()));
        Ok(Judgment {
            criterion: filled(Some(stated.criterion))
                .ok_or("has a blank `criterion`")?
                .trim_end_matches('.')
                .to_lowercase(),
            preferred: known(name(&stated.preferred))?,
            reversed: filled(stated.reversed).map(known).transpose()?,
            confidence: stated
                .confidence
                .map_or(Some(Share::HALF), Share::of)
                .ok_or("has a confidence outside 0 to 1")?,
            provenance: provenance(stated.provenance)?,
            reason: name(&stated.reason.unwrap_or_default()),
            a,
            b,
        })
    })?;
    limit(candidates.len(), MOST_CANDIDATES, "candidates").map(|()| judgments)
}
