//! Commands that the project has named itself: package scripts, and the tasks of Make and just.

use serde_json::Value;

use super::{Folder, Found};

/// The names under which projects keep their checks.
const CHECKS: [&str; 12] = [
    "test",
    "tests",
    "lint",
    "typecheck",
    "type-check",
    "check-types",
    "check",
    "format:check",
    "fmt-check",
    "vet",
    "build",
    "smoke",
];

const LOCK_FILES: [(&str, &str); 4] =
    [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun"), ("bun.lockb", "bun")];

pub(super) fn node(folder: &Folder) -> Vec<Found> {
    let manifest = json(folder, "package.json");
    let named = manifest["packageManager"].as_str().and_then(|named| named.split('@').next());
    let named = named.filter(|named| ["npm", "pnpm", "yarn", "bun"].contains(named));
    let locked = LOCK_FILES.iter().find(|(lock, _)| folder.has(lock) || folder.layout.exists(lock));
    let manager = named.or(locked.map(|(_, manager)| *manager)).unwrap_or("npm");
    let found = |name: &str| {
        // `npm init` writes a test script that only fails.
        let script = manifest["scripts"][name].as_str().filter(|script| !script.contains("no test specified"))?;
        let run = if name == "test" && manager != "bun" {
            format!("{manager} test")
        } else {
            format!("{manager} run {name}")
        };
        let watches = script.split_whitespace().any(|word| matches!(word, "--watch" | "--watchAll" | "watch"));
        let doubt = watches.then(|| "it watches, and would never end".to_owned());
        Some(Found {
            script: Some(script.to_owned()),
            doubt,
            ..folder.found(&name.replace(':', "-"), run, "package.json")
        })
    };
    CHECKS.into_iter().filter_map(found).collect()
}

pub(super) fn composer(folder: &Folder) -> Vec<Found> {
    let manifest = json(folder, "composer.json");
    let found = |name: &str| {
        let script = manifest["scripts"].get(name)?.as_str().map(str::to_owned);
        Some(Found {
            script,
            ..folder.found(&name.replace(':', "-"), format!("composer run-script {name}"), "composer.json")
        })
    };
    CHECKS.into_iter().filter_map(found).collect()
}

pub(super) fn tasks(folder: &Folder) -> Vec<Found> {
    let runners = [("make", ["GNUmakefile", "Makefile", "makefile"]), ("just", ["justfile", "Justfile", ".justfile"])];
    let mut all = Vec::new();
    for (runner, names) in runners {
        let Some((file, text)) = names.into_iter().find_map(|name| Some((name, folder.text(name)?))) else { continue };
        let defined = CHECKS.into_iter().filter(|name| text.lines().any(|line| defines(line, name)));
        all.extend(defined.map(|name| folder.found(name, format!("{runner} {name}"), file)));
    }
    all
}

/// `test: build` does. A variable such as `test := 1` and a recipe's own line do not.
fn defines(line: &str, task: &str) -> bool {
    line.split_once(':').is_some_and(|(targets, rest)| {
        let is_rule = !rest.trim_start_matches(':').starts_with('=') && !targets.contains(['=', '#']);
        is_rule && !line.starts_with([' ', '\t']) && targets.trim_start_matches('@').split(' ').any(|name| name == task)
    })
}

fn json(folder: &Folder, name: &str) -> Value {
    folder.text(name).and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}
