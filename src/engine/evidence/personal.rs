//! What only a person can say of a change: a waiver, a completed review, a response.

use color_eyre::eyre::{Result, bail, ensure};

use crate::base::redact::redact;
use crate::base::text::one_line;
use crate::engine::{Engine, Person};
use crate::judge::evidence::{self, Status};
use crate::project::evidence::{Evidence, Response, Stage};
use crate::project::records::{Deed, Provenance};
use crate::project::terms::Seal;

#[derive(Clone, Debug)]
pub enum Statement {
    Waive {
        stage: Stage,
        reason: String,
        is_standing: bool,
    },
    Withdraw(Stage),
    Review {
        score: Option<u8>,
        note: String,
    },
    /// A blank respondent is the person.
    Respond {
        respondent: String,
        approves: bool,
        text: String,
    },
}

impl Engine {
    /// Refused if the change is no longer `seen`. It goes with the person's acts, which every worktree reads.
    pub fn attest(&mut self, _: Person, seen: Option<&Seal>, statement: Statement) -> Result<String> {
        let (facts, seal) = self.sealed()?;
        if let Some(seen) = seen.filter(|seen| **seen != seal) {
            bail!("{} changed while you were reading; read it again", seen.difference(&seal));
        }
        let clean = |text: &str| one_line(&redact(text));
        let (evidence, done) = match statement {
            Statement::Waive { stage, reason, is_standing } => {
                let (reason, stages) = (clean(&reason), evidence::stages(&facts));
                let report = stages.of(stage);
                ensure!(!reason.is_empty(), "a waiver needs a reason");
                ensure!(!is_standing || stage == Stage::Audience, "only the audience stage takes a standing waiver");
                ensure!(report.status != Status::Failed, "a failed stage cannot be waived: {}", report.description);
                ensure!(
                    is_standing || !matches!(report.status, Status::Passed | Status::Completed),
                    "the {stage} stage is {}, so there is nothing to waive",
                    report.status
                );
                let reach = if is_standing { "every feature" } else { "this change" };
                let seal = (!is_standing).then_some(seal);
                (Evidence::Waiver { stage, reason, seal }, format!("The {stage} stage is waived for {reach}"))
            }
            Statement::Withdraw(stage) => {
                ensure!(evidence::waiver(&facts, stage).is_some(), "the {stage} stage is not waived");
                (Evidence::Withdrawal { stage }, format!("The waiver of the {stage} stage is withdrawn"))
            }
            Statement::Review { score, note } => {
                ensure!(score.is_none_or(|score| score <= 100), "a score is a whole number from 0 to 100");
                let scored = score.map(|score| format!(", with a score of {score}")).unwrap_or_default();
                (Evidence::Review { seal, score, note: clean(&note) }, format!("Your review is completed{scored}"))
            }
            Statement::Respond { respondent, approves, text } => {
                let respondent = Some(clean(&respondent)).filter(|name| !name.is_empty());
                let (respondent, text) = (respondent.unwrap_or_else(|| self.person_name()), clean(&text));
                ensure!(approves || !text.is_empty(), "an objection needs a reason");
                let done = format!("The response of {respondent} is recorded");
                let response = Response { respondent, provenance: Provenance::Human, approves: Some(approves), text };
                (Evidence::Responses { seal, responses: vec![response] }, done)
            }
        };
        self.acting(&facts.state)?.sign(facts.state.slug(), Deed::Evidence { evidence })?;
        self.wrote(&facts.state.layout);
        Ok(done)
    }
}
