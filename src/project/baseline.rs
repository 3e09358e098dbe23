//! `rules-baseline.json`, the violations accepted as debt, and the reports that AIOSON's own scans leave.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Layout;
use super::layout::parse_json;
use crate::base::fault::Fault;

const FILE: &str = "rules-baseline.json";
pub const RULES_REPORT: &str = "rules-check.json";
pub const AUDIT_REPORT: &str = "audit-code.json";

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Baseline {
    /// One key per accepted finding, so keys repeat.
    pub accepted: Vec<String>,
}

impl Baseline {
    pub fn path(layout: &Layout) -> String {
        layout.context_path(FILE)
    }

    pub fn parse(path: &str, text: &str) -> Result<Self, Fault> {
        parse_json(path, text)
    }

    pub fn load(layout: &Layout) -> Result<Option<Self>, Fault> {
        layout.read_json(&Self::path(layout))
    }

    /// The file's text with exactly these keys accepted, and every other field kept in its place.
    /// An old text that cannot be read is refused, not replaced; the fault has the bare file name.
    pub fn rewritten(old_text: Option<&str>, accepted: &[String]) -> Result<String, Fault> {
        let mut fields: Map<String, Value> = match old_text {
            Some(text) => Self::parse(FILE, text).and_then(|_| parse_json(FILE, text))?,
            None => {
                let note = "Violations accepted as debt. They stay visible and do not block; new ones do.";
                let fields = [("generator", "signoff baseline"), ("note", note), ("scope", "full")];
                fields.into_iter().map(|(name, value)| (name.to_owned(), json!(value))).collect()
            }
        };
        fields.insert("accepted".to_owned(), json!(accepted));
        Ok(format!("{:#}\n", Value::Object(fields)))
    }
}

/// A finding in AIOSON's own words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct ReportedFinding {
    pub category: String,
    /// `HIGH`, `MED` or `LOW`.
    pub severity: String,
    pub message: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// In the rules report only.
    pub key: Option<String>,
}

impl ReportedFinding {
    pub fn title(&self) -> String {
        format!("{}:{} {}", self.file.as_deref().unwrap_or_default(), self.line.unwrap_or(1), self.message)
    }
}

/// The live findings of AIOSON's last [`RULES_REPORT`] (its first 200) or [`AUDIT_REPORT`]. No report has none.
pub fn reported_findings(layout: &Layout, report: &str) -> Result<Vec<ReportedFinding>, Fault> {
    #[derive(Deserialize)]
    struct Report {
        findings: Vec<ReportedFinding>,
    }
    let report: Option<Report> = layout.read_json(&layout.context_path(report))?;
    Ok(report.map(|report| report.findings).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rewriting_keeps_other_fields_in_order() {
        let text =
            Baseline::rewritten(Some(r#"{"z":1,"accepted":["a"],"b":null}"#), &["é".into(), "é".into()]).unwrap();
        assert_eq!(text, "{\n  \"z\": 1,\n  \"accepted\": [\n    \"é\",\n    \"é\"\n  ],\n  \"b\": null\n}\n");
        let fresh = Baseline::rewritten(None, &["a".into()]).unwrap();
        assert_eq!(Baseline::parse(FILE, &fresh).unwrap().accepted, ["a"]);
    }

    #[test]
    fn a_damaged_baseline_is_neither_empty_nor_overwritten() {
        for text in ["", "{\"accepted\": [", "{}", "{\"accepted\": \"a\"}", "{\"accepted\": [1]}"] {
            assert_eq!(Baseline::parse("b.json", text).unwrap_err().file, "b.json");
            assert!(Baseline::rewritten(Some(text), &[]).is_err(), "{text}");
        }
    }

    #[test]
    fn files_are_read_from_the_context_folder() {
        let root = tempfile::tempdir().unwrap();
        let layout = Layout::at(root.path());
        assert_eq!((Baseline::load(&layout), reported_findings(&layout, AUDIT_REPORT)), (Ok(None), Ok(vec![])));

        let write = |name, text: &str| {
            crate::base::files::replace(&root.path().join(layout.context_path(name)), text.as_bytes())
        };
        write(FILE, "\u{feff}{\"accepted\": [\"k\"]}").unwrap();
        write(RULES_REPORT, r#"{"ok":false,"findings":[{"severity":"HIGH","line":3,"key":"k","snippet":""}]}"#)
            .unwrap();
        assert_eq!(Baseline::load(&layout).unwrap().unwrap().accepted, ["k"]);
        let expected =
            ReportedFinding { severity: "HIGH".into(), line: Some(3), key: Some("k".into()), ..Default::default() };
        assert_eq!(reported_findings(&layout, RULES_REPORT), Ok(vec![expected]));
    }
}
