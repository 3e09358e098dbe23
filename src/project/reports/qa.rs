//! The QA and test reports, which are Markdown.

use super::{Outcome, ReportLine, VerifierReport};
use crate::project::markdown::{Document, FrontMatter, Reading, TableShape, label};
use crate::project::verification::Verifier;

const EVIDENCE: TableShape<4> = TableShape {
    name: "CAP/AC evidence table",
    section: &["cap-ac-evidence-table", "capability-acceptance-evidence", "evidencias-cap-ac"],
    columns: [
        &["cap"],
        &["ac"],
        &["result", "verdict", "resultado", "veredito"],
        &["evidence", "proof", "evidencia", "prova"],
    ],
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QaRow {
    pub criteria: Vec<String>,
    pub outcome: Outcome,
    pub evidence: String,
}

pub(super) fn read(verifier: Verifier, path: String, text: String) -> (VerifierReport, Vec<QaRow>) {
    let front = FrontMatter::of(&text);
    let document = Document::new(front.body, Reading::Intended);
    let table = document.table(&EVIDENCE).unwrap_or_default();
    let rows = table.rows.iter().map(|[_, criteria, result, evidence]| {
        // A pass counts only with more evidence than a word like `ok`.
        let is_bare = evidence.is_placeholder()
            || matches!(label(&evidence.0).as_str(), "ok" | "pass" | "passed" | "yes" | "done" | "sim" | "n-a");
        let outcome = Some(Outcome::of(&result.0)).filter(|outcome| !(is_bare && *outcome == Outcome::Pass));
        QaRow {
            criteria: criteria.cited("AC"),
            outcome: outcome.unwrap_or(Outcome::Unknown),
            evidence: evidence.plain(),
        }
    });
    let rows: Vec<_> = rows.collect();
    let by_row = rows.iter().map(|row| ReportLine {
        outcome: row.outcome,
        title: row.criteria.join(", "),
        detail: row.evidence.clone(),
    });
    let commands =
        document.section(&["commands-executed", "commands-and-results", "comandos-executados"]).unwrap_or_default();
    let checks = by_row.chain(commands.iter().filter_map(|line| command_line(line))).collect();
    let stated = front.get("verdict").or(front.get("status")).map(str::to_owned).or_else(|| body_verdict(&document));
    let report = VerifierReport::new(Some(verifier), path, stated, checks);
    (VerifierReport { markdown: Some(front.body.to_owned()), ..report }, rows)
}

/// A `Verdict:` line however it is emphasised, else the first word under a Verdict heading.
fn body_verdict(document: &Document) -> Option<String> {
    let first_word = |text: &str| {
        text.split(|c: char| !c.is_alphanumeric() && c != '_').find(|word| !word.is_empty()).map(str::to_owned)
    };
    let unquoted = document.lines().iter().filter(|line| !line.trim_start().starts_with('>'));
    let mut labelled = unquoted
        .filter_map(|line| line.split_once(':'))
        .filter(|(name, _)| matches!(label(name).as_str(), "verdict" | "final-verdict" | "veredito"));
    labelled.next_back().and_then(|(_, value)| first_word(value)).or_else(|| {
        let word =
            document.section(&["verdict", "final-verdict", "veredito"])?.iter().find_map(|line| first_word(line))?;
        (Outcome::of(&word) != Outcome::Unknown).then_some(word)
    })
}

/// ``- `npm test`: exit 0``
fn command_line(line: &str) -> Option<ReportLine> {
    let (command, rest) =
        line.trim_start().strip_prefix(['-', '*'])?.trim_start().strip_prefix('`')?.split_once('`')?;
    let detail = rest.trim_start_matches([':', ' ', '—', '-', '→']).to_owned();
    let words = label(&detail);
    let code = words
        .split_once("exit-")
        .and_then(|(_, rest)| rest.trim_start_matches("code-").split('-').next()?.parse::<u32>().ok());
    let outcome = code.map_or_else(|| Outcome::of(&detail), |code| Outcome::of_flag(code == 0));
    Some(ReportLine { outcome, title: command.to_owned(), detail })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(text: &str) -> Outcome {
        read(Verifier::Qa, String::new(), text.to_owned()).0.outcome
    }

    #[test]
    fn front_matter_outranks_a_pass_in_the_body() {
        assert_eq!(outcome("---\nverdict: fail\n---\nEarlier:\nverdict: PASS\n"), Outcome::Fail);
    }

    #[test]
    fn body_verdicts_are_read_in_each_spelling() {
        for body in
            ["**Verdict:** PASS", "## Verdict\n\n✅ **Passed** with notes", "---\nstatus: pass_with_warnings\n---\n"]
        {
            assert_eq!(outcome(body), Outcome::Pass, "{body}");
        }
        for body in ["> Verdict: PASS", "```\nVerdict: PASS\n```", "Verdict: READY_FOR_REVERIFY", "All tests pass."] {
            assert_eq!(outcome(body), Outcome::Unknown, "{body}");
        }
    }

    #[test]
    fn a_pass_with_no_real_evidence_does_not_count() {
        let text = "## CAP/AC evidence table\n| CAP | AC | Result | Evidence |\n|---|---|---|---|\n| CAP-1 | AC-1 | PASS | ok |\n| CAP-1 | AC-2 | PASS | a.test.js |";
        let outcomes: Vec<_> =
            read(Verifier::Qa, String::new(), text.to_owned()).1.iter().map(|row| row.outcome).collect();
        assert_eq!(outcomes, [Outcome::Unknown, Outcome::Pass]);
    }
}
