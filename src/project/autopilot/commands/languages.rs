//! The usual commands of a language's own tools.

use super::{Folder, Found};

pub(super) fn cargo(folder: &Folder) -> Vec<Found> {
    let Some(manifest) = folder.text("Cargo.toml") else { return Vec::new() };
    let scope = if manifest.contains("[workspace") { " --workspace" } else { "" };
    let found = |name, run: String, signs: &[&str]| {
        let is_used = signs.is_empty() || signs.iter().any(|sign| folder.has(sign) || manifest.contains(sign));
        let doubt = (!is_used).then(|| "nothing shows that the project uses it".to_owned());
        Found { doubt, ..folder.found(name, run, "Cargo.toml") }
    };
    vec![
        found("test", format!("cargo test{scope}"), &[]),
        found("lint", format!("cargo clippy{scope} -- -D warnings"), &["clippy.toml", ".clippy.toml", "lints.clippy"]),
        found("format", "cargo fmt --all --check".to_owned(), &["rustfmt.toml", ".rustfmt.toml"]),
    ]
}

pub(super) fn go(folder: &Folder) -> Vec<Found> {
    let commands = [("test", "go test ./..."), ("vet", "go vet ./...")];
    commands.into_iter().filter(|_| folder.has("go.mod")).map(|(name, run)| folder.found(name, run, "go.mod")).collect()
}

pub(super) fn python(folder: &Folder) -> Vec<Found> {
    const MANIFESTS: [&str; 6] =
        ["pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "requirements-dev.txt", "requirements.txt"];
    let runners = [
        ("uv.lock", "uv run "),
        ("poetry.lock", "poetry run "),
        ("Pipfile", "pipenv run "),
        (".venv/bin", ".venv/bin/"),
    ];
    let runner = runners.iter().find(|(sign, _)| folder.has(sign)).map_or("", |(_, runner)| runner);
    let tools = [
        ("test", "pytest", "pytest", ["pytest.ini", "tests/conftest.py"]),
        ("lint", "ruff", "ruff check .", ["ruff.toml", ".ruff.toml"]),
        ("typecheck", "mypy", "mypy .", ["mypy.ini", ".mypy.ini"]),
    ];
    let used = tools.into_iter().filter_map(|(name, tool, run, own)| {
        let named = || MANIFESTS.into_iter().find(|manifest| folder.mentions(manifest, tool));
        let source = own.into_iter().find(|file| folder.has(file)).or_else(named)?;
        Some(folder.found(name, format!("{runner}{run}"), source))
    });
    let mut all: Vec<_> = used.collect();
    if all.iter().all(|found| found.name != "test") {
        all.splice(..0, plain_python_tests(folder, runner));
    }
    all
}

/// With no runner configured, a test file shows by its imports which one it was written for.
fn plain_python_tests(folder: &Folder, runner: &str) -> Option<Found> {
    let python = if runner.is_empty() { "python3".to_owned() } else { format!("{runner}python") };
    if folder.has("manage.py") {
        return Some(folder.found("test", format!("{python} manage.py test"), "manage.py"));
    }
    let places = if folder.prefix.is_empty() { &["tests/", "test/", ""][..] } else { &["tests/"] };
    places.iter().find_map(|place| {
        let names = folder.layout.list(&format!("{}{place}", folder.prefix)).ok()?;
        let file = format!("{place}{}", names.iter().find(|name| name.starts_with("test_") && name.ends_with(".py"))?);
        let run = match folder.mentions(&file, "TestCase") {
            true => format!("{python} -m unittest discover {}", place.trim_end_matches('/')),
            false => format!("{python} -m pytest"),
        };
        Some(folder.found("test", run.trim_end(), &file))
    })
}

/// The first file that is there names the test command.
pub(super) fn others(folder: &Folder) -> Vec<Found> {
    const KINDS: [&[(&str, &str)]; 6] = [
        &[
            ("gradlew", "./gradlew test"),
            ("mvnw", "./mvnw test"),
            ("pom.xml", "mvn test"),
            ("build.gradle", "gradle test"),
            ("build.gradle.kts", "gradle test"),
        ],
        &[("spec/spec_helper.rb", "bundle exec rspec"), ("test/test_helper.rb", "bundle exec rake test")],
        &[("mix.exs", "mix test")],
        &[("Package.swift", "swift test")],
        &[("deno.json", "deno test"), ("deno.jsonc", "deno test")],
        &[("build.zig", "zig build test")],
    ];
    let known = KINDS.iter().filter_map(|kind| kind.iter().find(|(file, _)| folder.has(file)));
    let names = folder.layout.list(&folder.prefix).unwrap_or_default();
    let solution = names.iter().find(|name| name.ends_with(".sln") || name.ends_with(".slnx"));
    let solution = solution.map(|file| folder.found("test", "dotnet test", file));
    known.map(|(file, run)| folder.found("test", *run, file)).chain(solution).collect()
}
