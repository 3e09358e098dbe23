//! AIOSON's `source_hash`, reproduced key for key so that either tool accepts the other's summary.

use serde::Deserialize;
use serde_json::{Value, json};
use sha1::{Digest, Sha1};

use super::Carried;
use crate::base::fault::Fault;
use crate::project::decisions::Decision;
use crate::project::features::FeatureFiles;
use crate::project::markdown::Reading;
use crate::project::spec::{Capability, Promise, Spec, Tables};

#[derive(Deserialize)]
struct Analysis {
    #[serde(default)]
    delivery_drift: Value,
}

pub(super) fn source_hash(
    files: FeatureFiles,
    spec: &Spec,
    decisions: &[Decision],
    carried: &Carried,
) -> Result<String, Fault> {
    let tables = Some(spec.read_tables(Reading::Literal)).filter(|tables| spec.applies(tables));
    let gaps = if tables.is_some() { &carried.gaps[..] } else { &[] };
    let tables = tables.unwrap_or_default();
    let analysis: Option<Analysis> = files.layout.read_json(&files.document("spec-analyze", "json"))?;
    let criteria = tables.criteria.iter().map(|row| {
        json!({"ac": row.id.clean(), "caps": row.capabilities.cited("CAP"), "behavior": row.behavior.clean(), "evidence": row.evidence.clean()})
    });
    let adrs = tables.adrs.iter().map(|row| {
        json!({"id": row.id.clean(), "decision": row.decision.clean(), "alternatives": row.alternatives.clean(), "consequence": row.consequence.clean()})
    });
    let source = json!({
        "promises": Value::from_iter(tables.promises.iter().map(|row| promise(&tables, row))),
        "caps": Value::from_iter(tables.capabilities.iter().map(|row| capability(&tables, row))),
        "acs": Value::from_iter(criteria),
        "gaps": gaps,
        "adrs": Value::from_iter(adrs),
        "decisions": Value::from_iter(decisions.iter().map(|item| json!([item.asked.id, item.status, item.choice()]))),
        "drift": analysis.map(|analysis| analysis.delivery_drift),
        "visual": carried.visual.as_ref().map(|visual| json!({"summary": visual.summary, "implementation": visual.implementation})),
    });
    Ok(base16ct::lower::encode_string(&Sha1::digest(source.to_string())[..8]))
}

fn promise(tables: &Tables, row: &Promise) -> Value {
    let coverage = tables.coverage.iter().rfind(|coverage| coverage.promise.same_id(row.id.clean()));
    let intent = Some(row.intent.clean()).filter(|intent| !intent.is_empty()).or(row.state.map(|state| state.word()));
    let capabilities = coverage.map(|coverage| coverage.trace.cited("CAP")).unwrap_or_default();
    json!({"prom": row.id.clean(), "intent": intent.unwrap_or_default(), "covered": coverage.is_some(), "caps": capabilities})
}

fn capability(tables: &Tables, row: &Capability) -> Value {
    let id = row.id.clean();
    let mut criteria = Vec::new();
    for criterion in tables.criteria.iter().filter(|criterion| criterion.id.is_id("AC")) {
        let cites = criterion.capabilities.cited("CAP").iter().any(|cited| cited.eq_ignore_ascii_case(id));
        if cites && !criteria.contains(&criterion.id.clean()) {
            criteria.push(criterion.id.clean());
        }
    }
    let rows = tables.delivery.iter().filter(|delivery| delivery.capability.same_id(id));
    let files: Vec<_> = rows.map(|delivery| delivery.files.clean()).filter(|cell| !cell.is_empty()).collect();
    json!({"cap": id, "outcome": row.outcome.clean(), "required": row.is_required(), "acs": criteria, "files": files})
}
