//! One result of a scan.

use serde::Serialize;

use crate::base::fault::Fault;
use crate::base::keyword::keywords;

keywords! {
    pub enum Scan { Rules = "rules", Audit = "audit", Drift = "drift", Tamper = "tamper", Imported = "imported" }
}

keywords! {
    /// Ordered worst first.
    pub enum Severity { High = "HIGH", Med = "MED", Low = "LOW" }
}

/// A finding's kind, in its wire spelling. Each checker declares its own as constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Category(pub &'static str);

pub const CONFIG: Category = Category("CONFIG");

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub scan: Scan,
    pub category: Category,
    pub severity: Severity,
    pub file: Option<String>,
    /// Counts from 1.
    pub line: Option<u32>,
    /// One short line that says what is wrong, without the place.
    pub message: String,
    /// What tells it from others of its category in the file, wherever its line moves: a name, or the line's code.
    #[serde(skip)]
    pub token: String,
    /// Rules only: its entry in the baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// Size rules only: the logic lines counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<u32>,
    /// Drift only: the earlier stage that must fix it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<&'static str>,
}

impl Finding {
    pub fn new(scan: Scan, category: Category, severity: Severity, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            scan,
            category,
            severity,
            file: None,
            line: None,
            message,
            token: String::new(),
            key: None,
            size: None,
            owner: None,
        }
    }

    pub fn in_file(self, file: &str) -> Self {
        Self { file: Some(file.to_owned()), ..self }
    }

    pub fn at(self, file: &str, line: u32) -> Self {
        Self { line: Some(line), ..self.in_file(file) }
    }

    /// Faulty config, rules or baseline.
    pub fn config(scan: Scan, fault: &Fault) -> Self {
        Self::new(scan, CONFIG, Severity::High, format!("{}. {}", fault.cause, fault.remedy)).at(&fault.file, 1)
    }
}
