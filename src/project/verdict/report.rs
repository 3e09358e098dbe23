//! A verdict in Markdown.

use super::{Point, Verdict};
use crate::base::markup::{bullets, escaped, table};
use crate::base::text::listed;
use crate::project::records::Entry;

impl Verdict {
    /// The whole report, in the numbered form that other tools write and read.
    pub fn markdown(&self, entry: &Entry) -> String {
        let act = &entry.act;
        let heading = format!(
            "# Final verification of {}: {}\n\nBy {} ({}) at {:.0}. Change `{}`.\n",
            act.feature,
            self.token,
            escaped(&act.by),
            entry.provenance,
            act.at,
            self.seal.change.short()
        );
        let closing = format!("Verdict Token: `{}`\n\nNext safe phase: {}.\n", self.token, self.next());
        let sections = [
            ("Scope and target", self.scope()),
            ("Acceptance blockers", self.points()),
            ("Requirements and evidence", self.requirements() + "\n" + &self.stages() + "\n" + &self.verifiers()),
            ("Command log", self.command_log()),
            ("Added-surface audit", self.added_surface()),
            ("Residual risks", self.residual()),
            ("Final Verdict", closing),
        ];
        (1..)
            .zip(sections)
            .fold(heading, |report, (number, (title, body))| format!("{report}\n## {number}. {title}\n\n{body}"))
    }

    pub fn scope(&self) -> String {
        let target = &self.target;
        let fields = [
            format!(
                "Scope: {}",
                target.phase.map_or("whole task".to_owned(), |phase| format!("single stage, phase {phase}"))
            ),
            format!("Source report: {}", target.source_report.as_deref().unwrap_or("none")),
            format!("Worktree: {}, on {}", target.worktree, target.branch.as_deref().unwrap_or("a detached HEAD")),
            format!("Base: {}, {}", target.base_ref, target.base.as_deref().unwrap_or("the empty tree")),
            format!("Head at start: {}", target.head),
            format!("Diff: {}", target.diff),
            format!("Risk tier: {}", target.tier),
        ];
        let commits: String = bullets(&target.commits).lines().map(|line| format!("> {line}\n")).collect();
        format!("{}\n{commits}", bullets(fields))
    }

    pub fn points(&self) -> String {
        let rows = |points: &[Point]| {
            let route = |point: &Point| point.route.map_or("missing proof".to_owned(), |route| route.to_string());
            points.iter().map(|point| [point.title.clone(), point.evidence.clone(), route(point)]).collect::<Vec<_>>()
        };
        let blockers = table(["Blocker", "Evidence", "Route"], rows(&self.blockers), "No acceptance blockers found.");
        format!("{blockers}\n{}", table(["Condition", "Evidence", "Route"], rows(&self.conditions), "No conditions."))
    }

    pub fn requirements(&self) -> String {
        let rows = self
            .coverage
            .iter()
            .map(|row| [format!("{} {}", row.id, row.text), row.coverage.to_string(), row.evidence.clone()]);
        table(
            ["Requirement", "Coverage", "Evidence"],
            rows,
            "Requirements are absent: no PRD, plan or specification states any.",
        )
    }

    pub fn stages(&self) -> String {
        let rows = self.stages.iter().map(|line| {
            let by = line.provenance.map(|provenance| format!(" ({provenance})")).unwrap_or_default();
            [line.stage.clone(), format!("{}{by}", line.status), line.description.clone()]
        });
        format!("{}\nTogether: {}.\n", table(["Stage", "Status", "Evidence"], rows, ""), self.evidence)
    }

    /// Every position is given, so that dissent stays visible.
    pub fn verifiers(&self) -> String {
        let runs =
            self.panel.runs.iter().map(|run| [run.name.clone(), format!("{}, {}", run.host, run.model), run.outcome()]);
        let none =
            "No verifier is configured and none is called for, so this rests on the checks and the person's review.";
        let runs = table(["Verifier", "Host and model", "Said"], runs, none);
        if self.panel.runs.is_empty() {
            return runs;
        }
        let findings = self.panel.findings.iter().map(|pooled| {
            let positions = pooled.positions.iter().map(|position| {
                format!(
                    "{} {}: {}",
                    position.verifier,
                    if position.agrees { "agrees" } else { "dissents" },
                    position.reason
                )
            });
            [pooled.defect.title.clone(), pooled.agreement.to_string(), positions.collect::<Vec<_>>().join("; ")]
        });
        let findings = table(["Finding", "Agreement", "Positions"], findings, "They found nothing.");
        format!("{runs}\n{findings}\nRounds: {}.\n", self.panel.rounds)
    }

    pub fn command_log(&self) -> String {
        let rows = self.commands.iter().map(|row| {
            [format!("`{}`", row.command), row.exit.map_or("–".to_owned(), |exit| exit.to_string()), row.result.clone()]
        });
        table(["Command", "Exit", "Result"], rows, "qa-command not configured")
    }

    pub fn added_surface(&self) -> String {
        let or_none = |names: &[String]| if names.is_empty() { "none".to_owned() } else { listed(names) };
        let rows = self.surface.iter().map(|row| {
            let requirement = if self.coverage.is_empty() { "absent".to_owned() } else { or_none(&row.requirements) };
            [format!("`{}` {} at {}:{}", row.name, row.surface, row.file, row.line), or_none(&row.callers), requirement]
        });
        table(["Added", "Called by", "Requirement"], rows, "The change adds no identifier, module or config entry.")
    }

    pub fn residual(&self) -> String {
        let risks = self.risks.iter().map(|risk| [risk.what.clone(), risk.escalates_if.clone()]);
        let risks = table(["Risk", "It escalates if"], risks, "No residual risk is known.");
        if self.not_checked.is_empty() {
            risks
        } else {
            format!("{risks}\nNot checked:\n\n{}", bullets(&self.not_checked))
        }
    }
}
