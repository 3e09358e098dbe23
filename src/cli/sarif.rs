//! Findings as SARIF 2.1.0, for code-scanning services.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::judge::standing::Standing;
use crate::scan::finding::Severity;

pub fn log(findings: &[Standing]) -> Value {
    let categories: BTreeSet<_> = findings.iter().map(|found| found.finding.category).collect();
    let rules = Value::from_iter(categories.into_iter().map(|category| json!({"id": category})));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "signoff", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "results": Value::from_iter(findings.iter().map(result)),
        }],
    })
}

fn result(found: &Standing) -> Value {
    let finding = &found.finding;
    let level = match finding.severity {
        Severity::High => "error",
        Severity::Med => "warning",
        Severity::Low => "note",
    };
    let locations = finding.file.iter().map(|file| {
        let uri: Vec<_> = file.split('/').map(|name| percent_encoding::utf8_percent_encode(name, URI_SEGMENT).to_string()).collect();
        json!({"physicalLocation": {"artifactLocation": {"uri": uri.join("/")}, "region": {"startLine": finding.line.unwrap_or(1)}}})
    });
    let state = if found.introduced { "new" } else { "unchanged" };
    json!({"ruleId": finding.category, "level": level, "message": {"text": finding.message}, "baselineState": state, "locations": Value::from_iter(locations)})
}

const URI_SEGMENT: &percent_encoding::AsciiSet =
    &percent_encoding::NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
