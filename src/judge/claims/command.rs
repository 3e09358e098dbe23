//! A script as a list of steps, each spelled one way, and each step's own exit code.

use super::step::{Step, file_name};
use crate::hosts::{Call, GAP, Outcome};
use crate::source::launch::{KEYWORDS, inner_script, unwrapped};
use crate::source::shell::{self, Joint, Simple};

/// Flags that change only how much is printed.
const COSMETIC: &[&str] =
    &["-q", "--quiet", "-v", "-vv", "--verbose", "--silent", "--no-color", "--nocapture", "--", "-y", "--yes"];
const V_IS_VERSION: &[&str] = &["tsc", "eslint", "vitest", "rspec", "rubocop", "bats"];
const DEEPEST_SHELL: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Script {
    pub steps: Vec<Step>,
    /// It has loops or conditions, or was cut, so its exit code is no step's.
    pub is_tangled: bool,
}

/// What a call's outcome says of one of its steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exit(i32),
    Masked,
    Refused,
    Unknown,
}

impl Script {
    pub fn parse(text: &str) -> Self {
        let mut script = Self { steps: Vec::new(), is_tangled: text.contains(GAP) };
        script.extend(text, 0);
        script
    }

    fn extend(&mut self, text: &str, depth: usize) {
        for Simple { words, writes, joint, .. } in shell::split(text) {
            self.is_tangled |= words.first().is_some_and(|word| KEYWORDS.contains(&word.as_str()));
            let (settings, words) = unwrapped(&words);
            if let Some(inner) = inner_script(words)
                && depth < DEEPEST_SHELL
            {
                self.extend(inner, depth + 1);
                if let Some(last) = self.steps.last_mut() {
                    last.joint = joint;
                    last.writes.extend(writes);
                }
                continue;
            }
            let (program, arguments) =
                words.split_first().map_or(("", words), |(program, rest)| (file_name(program), rest));
            let program = if program.starts_with("python") { "python" } else { program };
            let mut arguments: Vec<_> = arguments
                .iter()
                .map(|word| if word == "-v" && V_IS_VERSION.contains(&program) { "--version" } else { word })
                .filter(|word| !COSMETIC.contains(word) && !word.starts_with("--color"))
                .map(str::to_owned)
                .collect();
            if matches!(program, "npm" | "pnpm" | "yarn") && arguments.first().is_some_and(|word| word == "run") {
                arguments.remove(0);
            }
            let before = self.steps.last();
            let folder =
                if program == "cd" { arguments.first().cloned() } else { before.and_then(|step| step.folder.clone()) };
            let is_piped_into = before.is_some_and(|step| step.joint == Joint::Pipe);
            self.steps.push(Step {
                program: program.to_owned(),
                arguments,
                settings,
                folder,
                writes,
                joint,
                is_piped_into,
            });
        }
    }

    /// The steps that a claim of this script is about.
    pub fn main_steps(&self) -> Vec<&Step> {
        let main: Vec<_> = self.steps.iter().filter(|step| step.is_main()).collect();
        if main.is_empty() {
            self.steps.last().filter(|step| !step.program.is_empty()).into_iter().collect()
        } else {
            main
        }
    }

    pub fn ending(&self, index: usize, call: &Call) -> Ending {
        let code = match call.outcome {
            Outcome::Refused => return Ending::Refused,
            Outcome::Exit(code) if !self.is_tangled => code,
            _ => return Ending::Unknown,
        };
        let (before, from) = self.steps.split_at(index);
        if before.last().is_some_and(|step| step.joint == Joint::Or) || from[0].joint == Joint::Background {
            return Ending::Unknown;
        }
        let options = || before.iter().filter(|step| step.program == "set").flat_map(|step| &step.arguments);
        let stops_on_error = options().any(|option| option.starts_with('-') && option.contains('e'));
        let fails_pipes = options().any(|option| option == "pipefail");
        if let [.., last] = from
            && let Some(code) = echoed_status(from, last, fails_pipes, call)
        {
            return Ending::Exit(code);
        }
        let passes_on = |(place, pair): (usize, &[Step])| match pair[0].joint {
            Joint::And => true,
            Joint::Pipe => fails_pipes || from[..place].iter().any(|step| step.joint != Joint::Pipe),
            Joint::Or => pair[1].program == "exit" && pair[1].arguments != ["0"],
            Joint::Then => stops_on_error,
            Joint::Background => false,
        };
        if !from.windows(2).enumerate().all(passes_on) {
            Ending::Masked
        } else if code == 0 || from[1..].iter().all(|step| !step.is_main()) {
            // If an earlier step failed instead, this one did not pass either.
            Ending::Exit(code)
        } else {
            Ending::Unknown
        }
    }
}

/// The exit code that a closing `; echo "exit=$?"` printed for the first of `steps`.
fn echoed_status(steps: &[Step], echo: &Step, fails_pipes: bool, call: &Call) -> Option<i32> {
    let [earlier @ .., joined, _] = steps else { return None };
    let prints = |variable| echo.arguments.iter().any(|word| word.contains(variable));
    let is_first = earlier.is_empty() || (earlier.iter().all(|step| step.joint == Joint::Pipe) && fails_pipes);
    let is_its_status =
        (prints("$?") && is_first) || (prints("PIPESTATUS[0]") && earlier.iter().all(|step| step.joint == Joint::Pipe));
    if joined.joint != Joint::Then || !matches!(echo.program.as_str(), "echo" | "printf") || !is_its_status {
        return None;
    }
    let line = call.output.preview().trim_end().lines().next_back()?;
    line.rsplit(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}
