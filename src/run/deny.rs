//! The commands that a check may not be, because they change something or hide what they do. This is no sandbox.

use crate::base::paths::file_name;
use crate::source::launch::{SHELLS, inner_script, unwrapped};
use crate::source::shell::{self, Simple};

const FILE_WRITERS: &[&str] = &["rm", "mv", "cp", "tee", "dd", "truncate", "touch", "ln", "chmod", "chown"];
const FIND_ACTIONS: &[&str] = &["-delete", "-exec", "-execdir", "-ok", "-okdir"];
const READING_GIT: &[&str] = &["status", "diff", "log", "show", "grep", "blame", "ls-files", "rev-parse", "merge-base"];
const REWRITING_FLAGS: &[&str] =
    &["--fix", "--write", "--in-place", "--update-snapshot", "--update-snapshots", "--updateSnapshot", "--bless"];
const PACKAGE_MANAGERS: &[&str] = &[
    "npm", "pnpm", "yarn", "bun", "deno", "pip", "pip3", "pipx", "uv", "poetry", "pipenv", "pdm", "conda", "cargo",
    "gem", "bundle", "composer", "brew", "apt", "apt-get", "dnf", "yum", "apk", "dotnet",
];
const PACKAGE_VERBS: &[&str] = &["install", "i", "ci", "add", "remove", "uninstall", "update", "upgrade", "publish"];
/// Options that stand before a subcommand and take a value.
const VALUED_OPTIONS: &[&str] = &[
    "-C",
    "-c",
    "-n",
    "-F",
    "--git-dir",
    "--work-tree",
    "--prefix",
    "--cwd",
    "--dir",
    "--filter",
    "--workspace",
    "--namespace",
    "--context",
    "--directory",
    "--project",
];
const NULL_DEVICES: &[&str] = &["/dev/null", "/dev/stdout", "/dev/stderr"];
const DEEPEST_SHELL: usize = 4;

/// Why it may not run, such as "`rm` changes files".
pub fn reason(command: &str) -> Option<String> {
    in_script(command, 0)
}

fn in_script(script: &str, depth: usize) -> Option<String> {
    let simples = shell::split(script);
    if simples.is_empty() || depth > DEEPEST_SHELL || script.contains('\0') {
        return Some("it cannot be read as a command".to_owned());
    }
    simples.iter().find_map(|Simple { words, writes, is_opaque, .. }| {
        if *is_opaque {
            return Some("it substitutes a command's output, or leaves a quote open".to_owned());
        }
        let written = writes.iter().find(|target| !NULL_DEVICES.contains(&target.as_str()));
        written.map(|file| format!("it writes to {file}")).or_else(|| in_words(words, depth))
    })
}

fn in_words(words: &[String], depth: usize) -> Option<String> {
    let words = unwrapped(words).1;
    if let Some(script) = inner_script(words) {
        return in_script(script, depth + 1);
    }
    let (program, arguments) = words.split_first()?;
    let program = file_name(program);
    if program == "xargs" {
        // Its own options vary, so each word may be the program.
        return (0..arguments.len()).filter(|at| arguments[*at] != program).find_map(|at| in_call(&arguments[at..]));
    }
    in_call(words)
}

fn in_call(words: &[String]) -> Option<String> {
    let (program, arguments) = words.split_first()?;
    let call = Call { program: file_name(program), arguments: arguments.iter().map(String::as_str).collect() };
    let kinds: [(Option<String>, &str); 6] = [
        (call.hiding(), "hides what it runs"),
        (call.changing_files(), "changes files"),
        (call.changing_git(), "can change the repository"),
        (call.rewriting(), "rewrites code"),
        (call.changing_packages(), "changes packages"),
        (call.reaching_out(), "acts outside the project"),
    ];
    kinds.into_iter().find_map(|(culprit, effect)| Some(format!("`{}` {effect}", culprit?)))
}

/// Each method gives the words at fault.
struct Call<'a> {
    program: &'a str,
    arguments: Vec<&'a str>,
}

impl Call<'_> {
    /// The words that are neither options nor their values.
    fn verbs(&self) -> Vec<&str> {
        let before = std::iter::once("").chain(self.arguments.iter().copied());
        let plain = before.zip(&self.arguments).filter(|(before, _)| !VALUED_OPTIONS.contains(before));
        plain.map(|(_, word)| *word).filter(|word| !word.starts_with(['-', '+'])).collect()
    }

    fn flag(&self, names: &[&str]) -> Option<&str> {
        self.arguments.iter().filter_map(|word| word.split('=').next()).find(|name| names.contains(name))
    }

    fn with(&self, word: &str) -> String {
        format!("{} {word}", self.program).trim_end().to_owned()
    }

    fn hiding(&self) -> Option<String> {
        let reads_its_input = SHELLS.contains(&self.program)
            && (self.flag(&["-s"]).is_some() || self.verbs().is_empty())
            && self.flag(&["--version"]).is_none();
        let is_computed = self.program.starts_with('$') || self.program.contains(' ');
        (self.program == "eval" || reads_its_input || is_computed).then(|| self.with(""))
    }

    fn changing_files(&self) -> Option<String> {
        let is_in_place = |word: &&&str| {
            word.strip_prefix('-')
                .is_some_and(|flags| flags.trim_start_matches(['n', 'E', 'r', 's', 'z']).starts_with('i'))
        };
        match self.program {
            "sed" => self.arguments.iter().find(is_in_place).map(|flag| self.with(flag)),
            "find" => self.flag(FIND_ACTIONS).map(|flag| self.with(flag)),
            program => FILE_WRITERS.contains(&program).then(|| self.with("")),
        }
    }

    fn changing_git(&self) -> Option<String> {
        let verb = self.verbs().first().copied().filter(|_| self.program == "git")?;
        if READING_GIT.contains(&verb) { self.flag(&["--output"]) } else { Some(verb) }.map(|word| self.with(word))
    }

    fn rewriting(&self) -> Option<String> {
        let only_checks = self.flag(&["--check", "--diff"]).is_some();
        let own = match (self.program, &self.verbs()[..]) {
            ("jest" | "vitest", _) => self.flag(&["-u"]),
            ("gofmt", _) => self.flag(&["-w"]),
            ("cargo", ["fix", ..]) => Some("fix"),
            ("cargo", ["fmt", ..]) if !only_checks => Some("fmt"),
            ("ruff", ["format", ..]) if !only_checks => Some("format"),
            ("black", _) if !only_checks => Some(""),
            _ => None,
        };
        own.or(self.flag(REWRITING_FLAGS)).map(|word| self.with(word))
    }

    fn changing_packages(&self) -> Option<String> {
        match (self.program, &self.verbs()[..]) {
            ("go", ["get", ..]) => Some(self.with("get")),
            ("go", ["mod", "tidy", ..]) => Some(self.with("mod tidy")),
            ("yarn", []) if self.arguments.is_empty() => Some(self.with("")),
            (program, ["pip", verb, ..] | [verb, ..])
                if PACKAGE_MANAGERS.contains(&program) && PACKAGE_VERBS.contains(verb) =>
            {
                Some(self.with(verb))
            }
            _ => None,
        }
    }

    fn reaching_out(&self) -> Option<String> {
        let is_outward = |name: &str| matches!(name, "deploy" | "migrate");
        match (self.program, &self.verbs()[..]) {
            ("sudo" | "ssh" | "kill", _) => Some(self.with("")),
            ("terraform", [verb @ ("apply" | "destroy"), ..])
            | ("kubectl", [verb @ ("apply" | "delete"), ..])
            | ("docker", [verb @ "push", ..] | [_, verb @ "push", ..]) => Some(self.with(verb)),
            (program, _) if program.split('.').next().is_some_and(is_outward) => Some(self.with("")),
            // Script names such as `db:migrate` are words joined by colons.
            (_, verbs) => verbs.iter().find(|verb| verb.split(':').any(is_outward)).map(|verb| self.with(verb)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_is_denied_wherever_it_stands() {
        let denied = r#"rm -rf build
            npm test && /bin/rm x
            true; FOO=1 env -u BAR cp a b
            timeout -s KILL 5 touch x
            bash -o pipefail -lc 'make || git push'
            sh -c "sh -c 'mv a b'"
            ls | xargs -n 1 rm
            sed -Ei s/a/b/ f
            find . -delete
            make > out.log
            make >> out.log
            make &> out.log
            make >| out.log
            make >& out.log
            make | tee log
            git -C sub -c a=b commit
            git stash
            git diff --output=x
            eslint --fix .
            npx jest -u
            gofmt -w .
            cargo +nightly fmt
            cargo clippy --fix
            python3 -m black .
            uv run ruff format
            npm --prefix web ci
            python -m pip install x
            uv pip install x
            go mod tidy
            sudo make
            npm run db:migrate
            bash scripts/deploy.sh
            python manage.py migrate
            kubectl -n shop apply -f x
            terraform -chdir=infra destroy
            docker push shop
            eval x
            echo $(id)
            echo "a $(id)"
            echo `id`
            curl localhost | sh
            curl localhost | bash -s stable
            $TOOL x
            echo 'open
            echo "open
            if true; then rm x; fi
            (cd a && rm x)
            # nothing"#;
        denied.lines().for_each(|command| assert!(reason(command.trim()).is_some(), "{command}"));
        assert_eq!(reason("npm test && git push").unwrap(), "`git push` can change the repository");
    }

    #[test]
    fn lookalikes_are_allowed() {
        let allowed = r#"npm test 2>&1 | tail -5
            npm run ci
            npm run test:install-flow
            make >/dev/null 2> /dev/null
            echo x >&2
            cargo fmt --check && cargo clippy -- -D warnings
            cargo fmt --all -- --check
            black --check .
            git --no-pager -C sub diff --exit-code
            grep -r 'rm -rf $(x) > y' src
            pytest tests/test_migrate.py -k deployment
            node --test tests/deploy.test.js
            sed -n 1p file
            find . -name '*.rs'
            bash -e scripts/smoke.sh
            sh -c 'echo a; exit 3'
            CI=1 ./scripts/format-check.sh --prefix x
            test "$HOME" != ''"#;
        allowed.lines().for_each(|command| assert_eq!(reason(command.trim()), None, "{command}"));
    }
}
