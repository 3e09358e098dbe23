//! The examples in each command's help, in the man page and in the command reference.

use super::output::FAINT;

/// The words after `signoff`, and what they are for. An example belongs to the command that it starts with.
const EXAMPLES: &[(&str, &str)] = &[
    ("", "Open the workbench"),
    ("--also ../api ../web", "Watch two more repositories"),
    ("-C ../shop status --json", "Ask about another folder, from a script"),
    ("status", "See what waits, and for whom"),
    ("status --short", "One line for a prompt"),
    ("gate", "May the agent call its work done?"),
    ("gate --stage release", "Can this ship?"),
    ("gate --stage signed --base origin/main", "In CI: was exactly this change signed off?"),
    (
        "decision add --id DEC-01 --question 'Cap the late fee?' \\\n  --evidence 'The PRD sets no limit' \
         --consequence 'A weekend costs 288' \\\n  --recommendation 'Cap at 48' --options 'Cap at 48|No cap'",
        "Ask instead of guessing",
    ),
    ("decision list", "See what is pending"),
    ("decision resolve DEC-01 'Cap at 48'", "Answer"),
    ("decision wait --id DEC-01 --timeout 600", "Wait up to ten minutes for the answer"),
    ("confirm", "Read what was answered elsewhere, and sign it"),
    ("rules", "Check the change"),
    ("rules --all --sarif", "The whole tree, for a code-scanning service"),
    ("audit", "Audit the change"),
    ("audit --all --strict", "The whole tree, failing on MED findings too"),
    ("baseline", "Accept the violations that are older than the change"),
    ("drift", "Set the change against its plan"),
    ("tamper", "Look for skipped tests, loosened config and the like"),
    ("accept cart.test.js:12 --reason 'The coupon API is gone'", "Let a skipped test stand"),
    ("assess", "Rate the change"),
    ("assess --commit HEAD", "Rate the last commit alone"),
    ("escalate --item 2 --reason 'It changes who may refund'", "Declare a security risk"),
    ("feedback", "Read the latest review"),
    ("transcript session.jsonl", "Weigh the claims in a transcript"),
    ("transcript report.md --json", "Read a verifier's report"),
    ("search migration failed", "Find passages with both words"),
    ("search '\"all tests pass\"' --limit 5", "Find a phrase"),
    ("summary", "Is it current, and has it been read?"),
    ("summary --write", "Bring it up to date"),
    ("acknowledge --note 'Read, no questions'", "Say that you have read it"),
    ("plan --trigger end-of-feature", "Who verifies the finished feature?"),
    ("base HEAD~3", "The work began three commits ago"),
    ("base --reset", "Let signoff find it again"),
    ("check", "Run every declared command"),
    ("check test", "Run one"),
    ("check --list", "See which results are fresh"),
    ("check --spot 'npm test'", "Try a command that an agent says it ran"),
    ("verify --dry-run", "See which verifiers would be launched"),
    ("verify --host claude --yes", "Launch them"),
    ("evidence", "See how the three stages stand"),
    ("evidence add junit.xml eslint.sarif", "Import two reports as one run"),
    ("evidence review --score 80", "Finish your review"),
    ("evidence respond 'Saving is slow' --object", "Object as a user"),
    ("waive audience --reason 'Nobody sees this change'", "Skip a stage for this change"),
    ("waive audience --standing --reason 'It is a library'", "Skip it for good"),
    ("compare cache index --prefer cache", "Vote between two branches"),
    ("compare cache index --criterion speed --agent claude", "Have an agent judge them"),
    ("verdict --run", "Run the final verification"),
    ("verdict --report", "Read the latest in full"),
    ("handoff", "Sign off, and get a summary for the pull request"),
    ("signer", "List the trusted keys"),
    ("signer add", "Trust your own key, so that CI accepts your sign-offs"),
    ("signer key", "Print it for a colleague"),
    ("worktrees", "See every worktree at a glance"),
    ("worktrees clean", "Clear dead locks and missing folders"),
    ("init", "See what it would write, and choose"),
    ("init --yes --with codex", "Take the suggestions, and Codex's hook too"),
    ("hook install claude codex", "Hold two hosts to the dev gate"),
    ("hook remove codex", "Let one go"),
    ("hook stop claude", "As the host's settings have it"),
    ("doctor", "Find what is wrong with the set-up, and how to fix it"),
    ("completions bash > ~/.local/share/bash-completion/completions/signoff", "For bash"),
    ("completions zsh > ~/.zfunc/_signoff", "For zsh, with ~/.zfunc in fpath"),
    ("completions fish > ~/.config/fish/completions/signoff.fish", "For fish"),
    ("manual > ~/.local/share/man/man1/signoff.1", "Install it for `man signoff`"),
    ("demo", "Watch an agent at work, and answer it"),
    ("credits", "Print them"),
];

pub struct Example {
    pub line: String,
    pub purpose: &'static str,
}

/// Those of `command`, which `path` names, and not those of its subcommands.
pub fn of(command: &clap::Command, path: &[&str]) -> Vec<Example> {
    let own = EXAMPLES.iter().filter(|(words, _)| {
        let mut words = words.split_whitespace();
        path.iter().all(|name| words.next() == Some(name))
            && words.next().is_none_or(|next| command.find_subcommand(next).is_none())
    });
    own.map(|(words, purpose)| Example { line: format!("signoff {words}").trim_end().to_owned(), purpose }).collect()
}

/// Adds them to the help of `command` and of each command below it.
pub fn added_to(command: clap::Command, path: &[&str]) -> clap::Command {
    let mut examples = of(&command, path);
    for member in command.get_subcommands().filter(|_| !path.is_empty()) {
        examples.extend(of(member, &[path, &[member.get_name()]].concat()));
    }
    let heading = *command.get_styles().get_header();
    let help = examples.iter().fold(format!("{heading}Examples:{heading:#}"), |help, Example { line, purpose }| {
        format!("{help}\n  {FAINT}# {purpose}{FAINT:#}\n  {}", line.replace('\n', "\n  "))
    });
    command.after_help(help).mut_subcommands(|member| {
        let name = member.get_name().to_owned();
        added_to(member, &[path, &[&name]].concat())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::{arguments, reference};

    #[test]
    fn every_example_parses() {
        for (words, _) in EXAMPLES {
            let line = format!("signoff {}", words.split(" > ").next().unwrap().replace("\\\n", ""));
            let parsed = arguments::command().try_get_matches_from(shlex::split(&line).unwrap());
            assert!(parsed.is_ok(), "{line}: {}", parsed.unwrap_err());
        }
    }

    #[test]
    fn every_command_has_an_example() {
        let bare = reference::entries().into_iter().filter(|entry| entry.examples.is_empty());
        assert_eq!(bare.map(|entry| entry.name).collect::<Vec<_>>(), [""; 0]);
    }
}
