//! Finding the program that a simple command really runs.

use crate::base::paths::file_name;

pub const KEYWORDS: &[&str] =
    &["if", "then", "elif", "else", "fi", "for", "while", "until", "do", "done", "case", "esac", "!"];
pub const SHELLS: &[&str] = &["sh", "bash", "zsh", "dash", "ksh", "fish"];
const WRAPPERS: &[&str] =
    &["env", "time", "nice", "timeout", "command", "exec", "nohup", "stdbuf", "npx", "bunx", "uvx", "cross-env"];
/// Of a wrapper, such as `env -u NAME` or `timeout -s KILL`.
const VALUED_FLAGS: &[&str] = &["-u", "--unset", "-s", "--signal", "-C", "--chdir", "--package", "--from", "--with"];
const RUNNERS: &[&str] = &["uv", "poetry", "pipenv", "pdm", "bundle", "pnpm", "npm", "yarn"];

/// What `sh -c`, `bash -o pipefail -lc` and their like are given to run.
pub fn inner_script(words: &[String]) -> Option<&str> {
    let (_, arguments) = words.split_first().filter(|(program, _)| SHELLS.contains(&file_name(program)))?;
    let is_c = |word: &&String| word.starts_with('-') && !word.starts_with("--") && word.contains('c');
    arguments.iter().skip_while(|word| !is_c(word)).find(|word| !word.starts_with('-')).map(String::as_str)
}

/// A command's variable settings, and its words past those and past anything that only launches it.
pub fn unwrapped(mut words: &[String]) -> (Vec<String>, &[String]) {
    let mut settings = Vec::new();
    let mut is_wrapped = false;
    loop {
        let [first, second] = [0, 1].map(|place| words.get(place).map_or("", String::as_str));
        let is_setting =
            first.split_once('=').is_some_and(|(name, _)| name.chars().all(|c| c.is_alphanumeric() || c == '_'));
        let runs_tool = second == "exec" || (second == "run" && !matches!(first, "npm" | "pnpm" | "yarn"));
        let skipped = if is_setting {
            settings.push(first.to_owned());
            1
        } else if WRAPPERS.contains(&file_name(first)) || KEYWORDS.contains(&first) {
            is_wrapped = true;
            1
        } else if is_wrapped && VALUED_FLAGS.contains(&first) && !second.is_empty() {
            2
        } else if (is_wrapped && first.starts_with(|c: char| c == '-' || c.is_ascii_digit()))
            || (SHELLS.contains(&file_name(first)) && !second.is_empty() && !second.starts_with('-'))
        {
            1
        } else if (RUNNERS.contains(&first) && runs_tool) || (file_name(first).starts_with("python") && second == "-m")
        {
            2
        } else {
            return (settings, words);
        };
        words = &words[skipped..];
    }
}
