//! Where a finding stands: whether it blocks, and whether this change brought it in.

use serde::Serialize;

use crate::base::fault::Fault;
use crate::scan::finding::{Finding, Scan};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Standing {
    #[serde(flatten)]
    pub finding: Finding,
    pub blocking: bool,
    /// The base does not have it.
    pub introduced: bool,
    /// The baseline accepts it.
    #[serde(skip)]
    pub is_debt: bool,
    /// Its size at the base, if it was too big then and is bigger now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grew_from: Option<u32>,
    /// It was imported, and its file has been edited since.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_stale: bool,
    /// Who let this tamper or imported finding stand, and why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
}

impl Standing {
    pub fn new(finding: Finding, introduced: bool) -> Self {
        Self { finding, introduced, blocking: false, is_debt: false, grew_from: None, is_stale: false, accepted: None }
    }

    pub fn of_drift(finding: Finding) -> Self {
        Self { blocking: crate::scan::drift::blocks(&finding), ..Self::new(finding, true) }
    }

    pub fn of_fault(scan: Scan, fault: &Fault) -> Self {
        Self { blocking: true, ..Self::new(Finding::config(scan, fault), true) }
    }

    /// `src/cart.js:41`, or nothing for a finding about no file.
    pub fn place(&self) -> String {
        let line = self.finding.line.map(|line| format!(":{line}")).unwrap_or_default();
        self.finding.file.as_ref().map(|file| format!("{file}{line}")).unwrap_or_default()
    }

    pub fn title(&self) -> String {
        format!("{} {}", self.place(), self.finding.message).trim_start().to_owned()
    }

    /// Whether the person may let it stand, with a reason.
    pub fn can_be_accepted(&self) -> bool {
        self.accepted.is_none() && matches!(self.finding.scan, Scan::Tamper | Scan::Imported)
    }

    /// Debt that this change has made bigger.
    pub fn has_grown(&self) -> bool {
        self.is_debt && (self.introduced || self.grew_from.is_some())
    }

    /// The one word that a list shows beside it.
    pub fn aside(&self) -> &'static str {
        match self {
            _ if self.accepted.is_some() => "accepted",
            _ if self.is_stale => "stale",
            _ if matches!(self.finding.scan, Scan::Drift | Scan::Tamper | Scan::Imported) => self.finding.scan.word(),
            _ if self.has_grown() => "grew",
            Self { is_debt: true, .. } => "debt",
            Self { introduced: true, .. } => "new",
            _ => "older",
        }
    }

    /// The same while its line moves. Repeats in one file share it.
    pub fn identity(&self) -> String {
        let finding = &self.finding;
        let token = if finding.token.is_empty() { &finding.message } else { &finding.token };
        format!("{}|{}|{token}", finding.category.0, finding.file.as_deref().unwrap_or_default())
    }
}
