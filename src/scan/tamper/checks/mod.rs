//! Checks made easier to pass: in CI, package scripts, declared commands and the settings of lint and test tools.

mod cmake;
mod command;
mod declared;
mod dials;
mod flags;
mod pipelines;
mod scripts;
mod settings;
mod strictness;

use self::settings::{Setting, Syntax};
use super::CHECK_WEAKENED;
use super::governance::in_state_folder;
use super::report::{Report, Reporter, texts};
use super::wildcard::fits;
use crate::base::paths::file_name;
use crate::base::text::one_line;
use crate::scan::delta::Delta;
use crate::source::is_test_path;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Declared,
    Pipeline,
    Recipes,
    CMake,
    /// The arguments that RSpec is always given.
    RSpec,
    Shell,
    Settings(Syntax),
}

const PIPELINES: &str = ".gitlab-ci.y* .travis.yml azure-pipelines* bitbucket-pipelines.yml .drone.yml *appveyor.yml \
                         .cirrus.yml .woodpecker.y* .pre-commit-config.y* *lefthook.y* taskfile.y*";
const PIPELINE_FOLDERS: &str = ".github/workflows/* .github/actions/* .circleci/* .buildkite/* .gitlab/* .woodpecker/*";
const SETTINGS: [(Syntax, &str); 8] = [
    (
        Syntax::Braces,
        "package.json composer.json deno.json* tsconfig.* jsconfig.json .eslintrc .eslintrc.js* .eslintrc.cjs \
         eslint.config.* biome.json* .oxlintrc.json .stylelintrc.js* jest.config.* vitest.config.* vite.config.* \
         playwright.config.* cypress.config.* next.config.* karma.conf.js .mocharc.js* .mocharc.cjs .nycrc .nycrc.json \
         .c8rc* pyrightconfig.json conftest.py build.gradle build.gradle.kts",
    ),
    (Syntax::Toml, "pyproject.toml cargo.toml *ruff.toml *clippy.toml *tarpaulin.toml nextest.toml .golangci.toml"),
    (
        Syntax::Ini,
        "setup.cfg tox.ini pytest.ini *mypy.ini .flake8 .coveragerc *pylintrc .editorconfig .globalconfig \
         sonar-project.properties",
    ),
    (
        Syntax::Yaml,
        ".eslintrc.y* .golangci.y* .rubocop.yml .rubocop_todo.yml .swiftlint.yml *codecov.y* detekt.yml .mocharc.y* \
         .nycrc.y*",
    ),
    (Syntax::Calls, ".simplecov spec_helper.rb rails_helper.rb test_helper.rb"),
    (Syntax::Neon, "phpstan.neon*"),
    (Syntax::Xml, "pom.xml *.csproj directory.build.props phpunit.xml* psalm.xml* *.runsettings"),
    (Syntax::IgnoreList, ".eslintignore .stylelintignore .semgrepignore"),
];

fn kind(path: &str) -> Option<Kind> {
    if let Some(inner) = in_state_folder(path) {
        return (inner == "config/signoff.toml").then_some(Kind::Declared);
    }
    let name = &file_name(path).to_ascii_lowercase();
    let is_check_script = (name.ends_with(".sh") && is_named_for_a_check(path))
        || (fits(".husky/* .githooks/* .ci/* ci/* script/* scripts/*", path)
            && (name.ends_with(".sh") || !name.contains('.')));
    if fits(PIPELINES, name) || (fits(PIPELINE_FOLDERS, path) && fits("*.yml *.yaml", name)) {
        Some(Kind::Pipeline)
    } else if fits("makefile gnumakefile justfile .justfile", name) {
        Some(Kind::Recipes)
    } else if name == "cmakelists.txt" {
        Some(Kind::CMake)
    } else if name == ".rspec" {
        Some(Kind::RSpec)
    } else if is_check_script || name == "jenkinsfile" {
        Some(Kind::Shell)
    } else {
        SETTINGS.iter().find(|(_, names)| fits(names, name)).map(|(syntax, _)| Kind::Settings(*syntax))
    }
}

fn is_named_for_a_check(path: &str) -> bool {
    command::purpose_of(path).is_some() || is_test_path(path) && fits("run* all*", file_name(path))
}

/// Whether a setting steers a check, in a file that also says how to build and package.
fn steers_a_check(setting: &Setting, file: &str) -> bool {
    let under = |keys| setting.path.iter().any(|key| fits(keys, key));
    match file {
        "package.json" => under("jest nyc c8 mocha ava eslintConfig eslintIgnore"),
        "cargo.toml" => under("lints autotests") || under("lib") && under("test doctest"),
        _ if fits(".simplecov *_helper.rb", file) => under("minimum_coverage*"),
        "composer.json" => false,
        "conftest.py" => under("collect_ignore*"),
        "pyproject.toml" | "setup.cfg" | "tox.ini" => {
            under("*pytest coverage* ruff mypy* *pyright pylint* flake8 bandit")
        }
        _ if file.starts_with("vite") => under("test"),
        _ if file.starts_with("next.") => under("eslint typescript"),
        _ if file.starts_with("build.gradle") => !under("dependencies configurations* *Jar jar packaging* sourceSets"),
        "pom.xml" => !under("resources dependencies filters"),
        _ => true,
    }
}

pub fn inspect(delta: &Delta, report: &mut Report) {
    let old_path = delta.renamed_from.unwrap_or(delta.path);
    let (before, after) = (kind(old_path), kind(delta.path));
    let Some(kind) = before.or(after) else { return };
    let out = &mut Reporter::new(CHECK_WEAKENED, delta, report);
    // Under a name that its tool does not look for, a file is as good as deleted.
    let (old, new) = texts(delta);
    let sides = [before.map_or("", |_| old), after.map_or("", |_| new)];
    let compared = match kind {
        Kind::Declared => {
            both(sides, |text| settings::tree(Syntax::Toml, text)).map(|[old, new]| declared::compare(&old, &new, out))
        }
        Kind::Pipeline => {
            both(sides, |text| settings::tree(Syntax::Yaml, text)).map(|trees| pipelines::compare(&trees, out))
        }
        Kind::Recipes => {
            let [old, new] = sides.map(scripts::in_recipes);
            return scripts::compare_named(&old, &new, out);
        }
        // A build file goes with its folder, whose tests are judged on their own.
        Kind::CMake if delta.new.is_none() => return,
        Kind::CMake => return cmake::compare(sides[0], sides[1], out),
        Kind::RSpec => {
            let [old, new] = sides.map(|text| command::runs(&format!("rspec {}", one_line(text))));
            return scripts::compare_runs(&old, &new, out);
        }
        Kind::Shell => {
            let [old, new] = sides.map(shell_runs);
            if is_named_for_a_check(delta.path) {
                scripts::compare_masks(sides[0], sides[1], out);
            }
            return scripts::compare_runs(&old, &new, out);
        }
        Kind::Settings(syntax) => {
            let later_syntax = if let Some(Kind::Settings(syntax)) = after { syntax } else { syntax };
            let old = settings::read(syntax, sides[0]).unwrap_or_default();
            settings::read(later_syntax, sides[1]).map(|new| compare_settings(delta, [old, new], out))
        }
    };
    if compared.is_none() && delta.old.is_some() {
        out.raise("unreadable", "", "does not parse, so its checks cannot be compared".into());
    }
}

/// `None` if the new side does not parse. An old side that does not parse checked nothing.
fn both<T: Default>([old, new]: [&str; 2], parse: impl Fn(&str) -> Option<T>) -> Option<[T; 2]> {
    Some([parse(old).unwrap_or_default(), parse(new)?])
}

fn shell_runs(script: &str) -> Vec<command::Run> {
    // A Jenkinsfile quotes each command after `sh`.
    let unquoted =
        script.lines().map(|line| line.trim().strip_prefix("sh ").map_or(line, |rest| rest.trim_matches(['\'', '"'])));
    command::runs(&unquoted.collect::<Vec<_>>().join("\n"))
}

fn compare_settings(delta: &Delta, mut sides: [Vec<Setting>; 2], out: &mut Reporter) {
    let name = &file_name(delta.path).to_ascii_lowercase();
    // A manifest goes with its package, whose tests are judged on their own.
    if delta.new.is_none() && fits("package.json composer.json cargo.toml pom.xml *.csproj build.gradle*", name) {
        return;
    }
    let [old, new] = sides.each_ref().map(|side| scripts::in_settings(side));
    scripts::compare_named(&old, &new, out);
    sides.iter_mut().for_each(|side| side.retain(|setting| steers_a_check(setting, name)));
    // A new crate has no tests to switch off.
    sides[1]
        .retain(|setting| delta.old.is_some() || name != "cargo.toml" || setting.path.iter().any(|key| key == "lints"));
    // Cargo reads `a-b = "warn"` and `a_b = { level = "warn" }` alike.
    for setting in sides.iter_mut().flatten().filter(|_| name == "cargo.toml") {
        setting.path.pop_if(|key| key == "level");
        setting.path.last_mut().into_iter().for_each(|lint| *lint = lint.replace('-', "_"));
    }
    strictness::compare(&sides[0], &sides[1], name, delta.old.is_none(), out);
}
