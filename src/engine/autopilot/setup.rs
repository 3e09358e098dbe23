//! Proposing what a project lacks, and writing what the person confirms.

use color_eyre::eyre::Result;
use serde::Serialize;

use crate::base::fault::Fault;
use crate::base::programs::on_path;
use crate::base::text::count;
use crate::engine::Engine;
use crate::judge::facts::{BaseOrigin, State};
use crate::project::autopilot::commands::{self, Found};
use crate::project::autopilot::starter::{self, RULES, Rule};
use crate::project::autopilot::{Fate, INTEGRATIONS, Installer, Integration, Touched};
use crate::project::settings::Settings;
use crate::run::deny;

#[derive(Clone, Debug)]
pub enum Step {
    Command(Found),
    Rule(&'static Rule),
    Hook(&'static Integration),
    Instructions(&'static str),
}

#[derive(Clone, Debug, Serialize)]
pub struct Offer {
    #[serde(skip)]
    pub step: Step,
    pub group: &'static str,
    pub name: String,
    pub what: String,
    /// Where it comes from, or why it is not ticked.
    pub why: String,
    pub ticked: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct Outcome {
    pub files: Vec<Touched>,
    /// What the person should do next.
    pub advice: Vec<String>,
    /// Of the steps that failed. The others were still taken.
    pub faults: Vec<Fault>,
}

impl Outcome {
    fn note(&mut self, touched: Result<impl IntoIterator<Item = Touched>, Fault>) {
        match touched {
            Ok(touched) => touched.into_iter().for_each(|file| {
                if self.files.iter().all(|known| known.path != file.path) {
                    self.files.push(file);
                }
            }),
            Err(fault) => self.faults.push(fault),
        }
    }

    fn closed(mut self) -> Self {
        if self.files.iter().any(|file| !matches!(file.fate, Fate::Unchanged | Fate::Kept)) {
            self.advice
                .insert(0, "Commit the result, so that it holds in every worktree and a change to it shows.".into());
        }
        let kept = self.files.iter().filter(|file| file.fate == Fate::Kept);
        self.advice.extend(
            kept.map(|file| format!("{} has edits of yours, so it was neither replaced nor deleted.", file.path)),
        );
        self
    }
}

impl Engine {
    /// Only what is not there yet.
    pub fn propose_setup(&mut self) -> Result<Vec<Offer>> {
        self.state = None;
        let state = self.state();
        Settings::load(&state.layout)?;
        let instructions = starter::uninstructed(&state.layout).into_iter().map(|path| Offer {
            step: Step::Instructions(path),
            group: "Instructions",
            name: path.to_owned(),
            what: "a few lines on how to raise a decision".to_owned(),
            why: String::new(),
            ticked: true,
        });
        Ok(command_offers(&state).chain(rule_offers(&state)).chain(hook_offers(&state)).chain(instructions).collect())
    }

    /// Whether an offer of this name was taken earlier.
    pub fn has_set_up(&mut self, name: &str) -> bool {
        self.state().settings.commands.iter().any(|command| command.name == name)
            || RULES.iter().any(|rule| rule.name == name)
            || Integration::named(name).is_some()
            || starter::INSTRUCTION_FILES.contains(&name)
    }

    /// Takes the steps, and says what a newly set-up project still lacks.
    pub fn initialise(&mut self, steps: &[Step]) -> Result<Outcome> {
        let nothing = || Ok(Outcome { advice: vec!["Nothing is left to write.".to_owned()], ..Outcome::default() });
        let mut outcome = if steps.is_empty() { nothing() } else { self.set_up(steps) }?;
        let was_unanchored = self.state().base.origin == BaseOrigin::Unanchored;
        outcome.faults.extend(self.remember().err());
        let state = self.state();
        if state.settings.commands.is_empty() {
            let path = Settings::path(&state.layout);
            outcome.advice.push(format!("No check is declared yet. Add `test = \"…\"` under [commands] in {path}."));
        }
        if was_unanchored {
            outcome.advice.push(match state.base.origin {
                BaseOrigin::Unanchored => {
                    "Check out a branch, or run `signoff base REV`, so that commits count too.".to_owned()
                }
                _ => format!("Work counts from {} on. `signoff base REV` takes in earlier commits.", state.base.name()),
            });
        }
        if self.signers().is_ok_and(|signers| signers.iter().all(|signer| !signer.is_own)) {
            let advice =
                "If CI is to check your sign-offs, run `signoff signer add` on the default branch and commit it.";
            outcome.advice.push(advice.to_owned());
        }
        Ok(outcome)
    }

    pub fn set_up(&mut self, steps: &[Step]) -> Result<Outcome> {
        let mut outcome = self.with_installer(|installer, outcome| {
            let Installer { layout, writer, .. } = *installer;
            for step in steps {
                match step {
                    Step::Command(command) => outcome.note(starter::declare(layout, writer, command)),
                    Step::Rule(rule) => outcome.note(rule.write(layout, writer)),
                    Step::Instructions(path) => outcome.note(starter::instruct(layout, writer, path)),
                    Step::Hook(integration) => {
                        let installed = installer.install(integration);
                        let disabled =
                            integration.obstacle(layout).map(|fault| format!("The hook will not run yet. {fault}"));
                        let caveats = integration.caveat.map(str::to_owned).into_iter().chain(disabled);
                        outcome.advice.extend(caveats.filter(|_| installed.is_ok()));
                        outcome.note(installed);
                    }
                }
            }
        })?;
        if steps.iter().any(|step| matches!(step, Step::Hook(_))) && on_path("signoff").is_none() {
            outcome.advice.push("Put signoff on your PATH, which is where the hook looks for it.".to_owned());
        }
        if steps.iter().any(|step| matches!(step, Step::Rule(_)))
            && let Ok(debt @ 1..) = self.propose_baseline().map(|proposal| proposal.candidates.len())
        {
            outcome.advice.push(format!(
                "The code has {} already, which would block once its file is edited. `signoff baseline` records that as debt.",
                count(debt, "rule violation")
            ));
        }
        Ok(outcome)
    }

    pub fn remove_hooks(&mut self, integrations: &[&Integration]) -> Result<Outcome> {
        self.with_installer(|installer, outcome| {
            integrations.iter().for_each(|integration| outcome.note(installer.remove(integration)));
        })
    }

    fn with_installer(&mut self, work: impl FnOnce(&Installer, &mut Outcome)) -> Result<Outcome> {
        let (state, mut outcome) = (self.state(), Outcome::default());
        let receipts = self.personal.worktree_folder(&state.layout.root).join("installed");
        work(&Installer { layout: &state.layout, writer: &state.layout.writer()?, receipts: &receipts }, &mut outcome);
        self.wrote(&state.layout);
        Ok(outcome.closed())
    }
}

fn command_offers(state: &State) -> impl Iterator<Item = Offer> {
    let declared = &state.settings.commands;
    let is_new = |found: &Found| declared.iter().all(|known| known.name != found.name && known.run != found.run);
    commands::find(&state.layout).into_iter().filter(is_new).map(|found| {
        let chosen = (!declared.is_empty()).then(|| "you have declared others".to_owned());
        // The deny-list sees only `npm run lint`, and not the `--fix` behind it.
        let denied = found.script.as_deref().and_then(deny::reason).map(|reason| format!("in its script, {reason}"));
        let doubt = found.doubt.clone().or(denied).or(chosen);
        Offer {
            group: "Commands",
            name: found.name.clone(),
            what: found.run.clone(),
            ticked: doubt.is_none(),
            why: doubt.unwrap_or_else(|| format!("from {}", found.source)),
            step: Step::Command(found),
        }
    })
}

/// A project that has rules has made its own choice.
fn rule_offers(state: &State) -> impl Iterator<Item = Offer> {
    let layout = &state.layout;
    let has_none = layout.list(&layout.state_path("rules")).is_ok_and(|names| names.is_empty());
    RULES.iter().filter(move |rule| has_none && rule.needs.is_none_or(|path| layout.exists(path))).map(|rule| Offer {
        step: Step::Rule(rule),
        group: "Rules",
        name: rule.name.to_owned(),
        what: rule.summary.to_owned(),
        why: String::new(),
        ticked: true,
    })
}

fn hook_offers(state: &State) -> impl Iterator<Item = Offer> {
    INTEGRATIONS.iter().filter(|integration| integration.is_installed(&state.layout) != Ok(true)).map(|integration| {
        let name = integration.host.to_string();
        let sign = integration.sign_in(&state.layout).map(|sign| format!("{sign} is here"));
        let sign = sign.or_else(|| on_path(&name).map(|_| "on your PATH".to_owned()));
        Offer {
            step: Step::Hook(integration),
            group: "Stop hooks",
            name,
            what: integration.hook_path.to_owned(),
            ticked: sign.is_some(),
            why: format!("{} · with {}", sign.as_deref().unwrap_or("not found here"), integration.agent_path),
        }
    })
}
