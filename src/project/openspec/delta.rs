//! Reading a delta: the requirements that a change adds, modifies, removes or renames in one capability.

use crate::base::keyword::keywords;
use crate::project::markdown::{Document, Reading};

keywords! {
    pub enum Operation { Added = "ADDED", Modified = "MODIFIED", Removed = "REMOVED", Renamed = "RENAMED" }
}

#[derive(Debug)]
pub struct Requirement<'text> {
    /// `None` outside the four sections, as in the project's own specs.
    pub operation: Option<Operation>,
    pub name: &'text str,
    pub line: u32,
    /// The lines before its first scenario.
    pub text: Vec<&'text str>,
    pub scenarios: Vec<Scenario<'text>>,
}

#[derive(Debug)]
pub struct Scenario<'text> {
    pub name: &'text str,
    pub steps: Vec<&'text str>,
}

/// A side is missing where a `FROM:` or a `TO:` stands alone.
#[derive(Debug)]
pub struct Rename<'text> {
    pub from: Option<&'text str>,
    pub to: Option<&'text str>,
    pub line: u32,
}

#[derive(Debug, Default)]
pub struct Delta<'text> {
    pub requirements: Vec<Requirement<'text>>,
    pub renames: Vec<Rename<'text>>,
}

/// Stands for a code fence, which gives a scenario a body though nothing in it is read.
const CODE: &str = "…";

impl<'text> Delta<'text> {
    pub fn parse(text: &'text str) -> Self {
        let (mut delta, mut operation, mut is_in_requirement) = (Self::default(), None, false);
        let document = Document::new(text, Reading::Intended);
        for ((read, written), number) in document.lines().iter().zip(text.lines()).zip(1..) {
            let line = if read.is_empty() && !written.is_empty() { CODE } else { read.trim() };
            let item = line.trim_start_matches(['-', '*', '+', ' ']);
            let listed = || named(item.trim_matches('`')).filter(|_| operation == Some(Operation::Removed));
            if let Some(heading) = read.strip_prefix("## ") {
                let (word, rest) = heading.trim().split_once(' ').unwrap_or_default();
                operation = word.parse().ok().filter(|_| rest.trim().eq_ignore_ascii_case("requirements"));
                is_in_requirement = false;
            } else if let Some(name) = named(read).or_else(listed) {
                let (text, scenarios) = Default::default();
                delta.requirements.push(Requirement { operation, name, line: number, text, scenarios });
                is_in_requirement = true;
            } else if operation == Some(Operation::Renamed) {
                delta.rename(item, number);
            } else if let Some(open) = delta.requirements.last_mut().filter(|_| is_in_requirement && !line.is_empty()) {
                open.take(line);
            }
        }
        delta
    }

    fn rename(&mut self, item: &'text str, line: u32) {
        let side = |label| named(item.strip_prefix(label)?.trim().trim_matches('`'));
        let (from, to) = (side("FROM:"), side("TO:"));
        match self.renames.last_mut() {
            Some(open) if open.to.is_none() && to.is_some() => open.to = to,
            _ if from.or(to).is_some() => self.renames.push(Rename { from, to, line }),
            _ => {}
        }
    }

    pub fn with(&self, operation: Operation) -> impl Iterator<Item = &Requirement<'text>> {
        self.requirements.iter().filter(move |requirement| requirement.operation == Some(operation))
    }

    pub fn is_empty(&self) -> bool {
        self.renames.is_empty() && self.operative().next().is_none()
    }

    /// The requirements that archiving acts on.
    pub fn operative(&self) -> impl Iterator<Item = (Operation, &Requirement<'text>)> {
        let all = self.requirements.iter().filter_map(|requirement| Some((requirement.operation?, requirement)));
        all.filter(|(operation, _)| *operation != Operation::Renamed)
    }
}

impl<'text> Requirement<'text> {
    fn take(&mut self, line: &'text str) {
        match (line.strip_prefix("#### "), self.scenarios.last_mut()) {
            (Some(heading), _) => {
                let name = after_label(heading, "Scenario:").unwrap_or(heading.trim());
                self.scenarios.push(Scenario { name, steps: Vec::new() });
            }
            (None, _) if line.starts_with("###") => {}
            (None, Some(scenario)) => scenario.steps.push(line),
            (None, None) => self.text.extend((line != CODE).then_some(line)),
        }
    }
}

/// The name in `### Requirement: Name`.
fn named(line: &str) -> Option<&str> {
    after_label(line.strip_prefix("###")?, "Requirement:").filter(|name| !name.is_empty())
}

fn after_label<'text>(text: &'text str, label: &str) -> Option<&'text str> {
    let (start, rest) = text.trim_start().split_at_checked(label.len())?;
    start.eq_ignore_ascii_case(label).then(|| rest.trim())
}
