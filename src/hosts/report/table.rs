//! Checks that are given only as table rows.

use super::ReportedCheck;
use super::labels::{self, Label};

#[derive(Default)]
pub struct Tables {
    /// The label of each column of the table being read.
    columns: Option<Vec<Option<Label>>>,
    pub checks: Vec<ReportedCheck>,
}

impl Tables {
    pub fn end(&mut self) {
        self.columns = None;
    }

    pub fn row(&mut self, row: &str, line: usize) {
        let row = row.trim().replace("\\|", "\0");
        let cells: Vec<_> = row.trim_matches('|').split('|').map(|cell| cell.trim().replace('\0', "|")).collect();
        let Some(columns) = &self.columns else {
            let mut columns: Vec<_> = cells.iter().map(|cell| Label::named(cell)).collect();
            let outcome = cells.iter().position(|cell| {
                matches!(labels::undecorated(cell).to_lowercase().as_str(), "status" | "outcome" | "verdict")
            });
            if let Some(at) = outcome.filter(|_| columns.contains(&Some(Label::Command))) {
                columns[at] = Some(Label::Result);
            }
            self.columns = Some(columns);
            return;
        };
        let labelled = || columns.iter().zip(&cells);
        let under =
            |label| labelled().filter(move |(column, _)| **column == Some(label)).map(|(_, cell)| cell.as_str());
        let is_rule = row.chars().all(|c| matches!(c, '|' | '-' | ':' | ' '));
        if is_rule || under(Label::Command).chain(under(Label::Result)).next().is_none() {
            return;
        }
        let mut others = labelled().filter(|(column, _)| column.is_none()).map(|(_, cell)| cell.as_str());
        let title = under(Label::Check).next().or_else(|| others.find(|cell| cell.contains(char::is_alphabetic)));
        let command = under(Label::Command).take(1).flat_map(labels::commands).map(labels::without_prompt);
        self.checks.push(ReportedCheck {
            title: title.unwrap_or_default().to_owned(),
            command: labels::present(&command.collect::<Vec<_>>().join("\n")),
            output: under(Label::Output).next().and_then(|cell| labels::observed(cell.trim_matches('`'))),
            result: under(Label::Result).find_map(labels::result),
            remarks: others.chain(under(Label::Result)).collect::<Vec<_>>().join("\n"),
            line,
        });
    }
}
