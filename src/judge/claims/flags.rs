//! What the words of a test, lint, build or type-check command do to the work that it does.

use super::step::Step;
use crate::hosts::report::Subject;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// The command checks nothing.
    Idles,
    /// It leaves some of the work out.
    Filters,
    /// It takes in every package.
    Widens,
    /// It asks for more of the same code.
    Demands,
    /// It names the folder to work in.
    Moves,
    /// It changes only how the work is done or shown.
    Tunes,
}

use Effect::{Demands, Filters, Idles, Moves, Tunes, Widens};

const ANY: &str = "";
const NODE: &str = "npm pnpm yarn bun jest vitest mocha playwright";

/// Programs, an effect, and its flags. A flag that ends in `=` takes a value. The first row that fits counts.
const FLAGS: &[(&str, Effect, &str)] = &[
    ("make just", Idles, "-n --just-print --recon --question"),
    ("go", Idles, "-n -c -list="),
    ("ctest", Idles, "-N"),
    ("tox", Idles, "-l -a --listenvs --notest"),
    ("gradle gradlew", Idles, "-m"),
    ("dotnet", Idles, "-t"),
    ("bats", Idles, "-c --count"),
    ("pytest", Filters, "-m="),
    ("pytest", Tunes, "-p= -n= -r= -o= -W= -c="),
    ("cargo", Filters, "-p= -E= --lib --bins --bin= --test= --tests --doc --example= --examples --bench= --benches"),
    ("cargo", Filters, "-A= --allow= --ignored --no-default-features"),
    ("cargo", Demands, "-D= --deny= -W= -F="),
    ("cargo", Widens, "--workspace --all"),
    ("go", Filters, "-run= -skip= -short"),
    ("go", Tunes, "-o= -timeout= -coverprofile= -ldflags="),
    ("ctest", Filters, "-R= -E= -L= -LE= -I= --rerun-failed"),
    ("tox", Filters, "-e="),
    ("unittest", Moves, "-s= --start-directory="),
    ("rspec", Filters, "-e= -t= --example= --next-failure"),
    ("mypy", Filters, "-p= -m="),
    ("tsc pyright", Filters, "-p="),
    ("mvn mvnw", Filters, "-Dtest= -pl= --projects="),
    ("gradle gradlew", Filters, "-x= --tests="),
    ("bats mocha", Filters, "-f="),
    ("npm", Filters, "-w= --workspace="),
    ("npm pnpm", Widens, "--workspaces -ws -r --recursive"),
    (NODE, Filters, "-t= -g= -o"),
    (ANY, Idles, "-h -help -V -version --version --help --dry-run --dryrun --no-run --list --list-tests --listTests"),
    (ANY, Idles, "--collect-only --collectonly --co --fixtures --markers --setup-plan --setup-only --show-only"),
    (ANY, Idles, "--showConfig --show-config --showconfig --print-config= --show-settings --show-files --env-info"),
    (ANY, Idles, "--listFilesOnly --init --clearCache --cache-show --list-suites --list-groups --explain="),
    (ANY, Filters, "-k= --filter= --grep= --fgrep= --grep-invert= --match= --only= --skip= --tag= --group= --spec="),
    (ANY, Filters, "--ignore= --ignore-glob= --ignore-pattern= --deselect= --exclude= --exclude-group= --select="),
    (ANY, Filters, "--extend-ignore= --extend-exclude= --disable= --package= --project= --shard= --testsuite="),
    (ANY, Filters, "--lf --last-failed --failed --only-failures --onlyFailures --sw --stepwise --testmon --stale"),
    (ANY, Filters, "--changed --onlyChanged --only-changed --changedSince= --lastCommit --findRelatedTests"),
    (ANY, Filters, "--testNamePattern= --test-name-pattern= --test-skip-pattern= --test-only --selectProjects="),
    (ANY, Filters, "--testPathPattern= --testPathPatterns= --testPathIgnorePatterns= --runTestsByPath"),
    (ANY, Demands, "--all-targets --all-features --features= --include-ignored --release --strict -race -tags="),
    (ANY, Moves, "-C= --prefix= --cwd= --dir= --directory= --manifest-path="),
    (ANY, Tunes, "-j= --jobs= --tb= --reporter= --format= --output-format= --message-format= --cov= --cov-report="),
    (ANY, Tunes, "--junitxml= --junit-xml= --target-dir= --test-dir= --outDir= --ext= --log-level= --dist="),
    (ANY, Tunes, "--run --ci --coverage --runInBand --noEmit --fix --locked --offline --no-fail-fast --exact"),
];

/// The effect of `flag` on `program`, and whether it takes a value.
pub fn effect(program: &str, flag: &str) -> Option<(Effect, bool)> {
    let mut rows = FLAGS.iter().filter(|(programs, ..)| *programs == ANY || programs.split(' ').any(|p| p == program));
    rows.find_map(|(_, effect, flags)| {
        let known = flags.split(' ').find(|known| known.trim_end_matches('=') == flag)?;
        Some((*effect, known.ends_with('=')))
    })
}

/// Whether a variable such as `TEST_FILTER=a` picks out a part of the work.
pub fn is_filtering(setting: &str) -> bool {
    let name = setting.split('=').next().unwrap_or_default().to_uppercase();
    matches!(name.as_str(), "T" | "TEST" | "TESTS" | "SPEC" | "FILE" | "FILES" | "PKG")
        || name.split('_').any(|part| matches!(part, "SKIP" | "FILTER" | "ONLY" | "GREP" | "PATTERN"))
}

impl Step {
    /// Whether it only describes, lists or rehearses, and so shows nothing about the project.
    pub fn is_idle(&self) -> bool {
        if !self.is_check() {
            return self.arguments.iter().any(|word| matches!(word.as_str(), "--help" | "--version" | "--dry-run"));
        }
        let idles = |word: &str| {
            let flag = word.split('=').next().unwrap_or_default();
            let skips_tests = matches!(flag, "-DskipTests" | "-Dmaven.test.skip") || word == "-count=0";
            !word.ends_with("=false")
                && (effect(&self.program, flag).is_some_and(|(effect, _)| effect == Idles)
                    || (skips_tests && self.subject() == Some(Subject::Tests)))
        };
        let mut operands = self.operands().skip_while(|word| *word == "nextest");
        let only_tells = operands.next().is_some_and(|word| match self.program.as_str() {
            "ruff" => matches!(word, "version" | "help" | "rule" | "linter" | "config" | "clean"),
            "pytest" | "jest" => false,
            _ => matches!(word, "version" | "help" | "list" | "linters" | "init" | "archive"),
        });
        only_tells || self.options().any(idles)
    }

    /// Its arguments, after those that reach it through a variable.
    pub fn options(&self) -> impl Iterator<Item = &str> {
        let passed = self.settings.iter().filter_map(|setting| setting.strip_prefix("PYTEST_ADDOPTS="));
        let arguments = self.arguments.iter().flat_map(|word| match word.split_once("ARGS=") {
            Some((_, inner)) => inner.split_whitespace().collect(),
            None => vec![word.as_str()],
        });
        passed.flat_map(str::split_whitespace).chain(arguments)
    }
}
