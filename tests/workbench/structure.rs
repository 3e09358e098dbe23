//! The shape of the code, and the generated part of the docs.

use std::path::Path;

use crate::support::files_under;

/// A module may import its own layer and those after it.
const LAYERS: [&[&str]; 9] = [
    &["cli"],
    &["tui"],
    &["live"],
    &["engine"],
    &["judge"],
    &["scan", "run"],
    &["source", "hosts", "project"],
    &["git"],
    &["base"],
];

#[test]
fn imports_point_one_way() {
    let (source, import) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
        regex::Regex::new(r"crate::(\w+)|(ratatui|git2|gix_index)::").unwrap(),
    );
    let layer = |module: &str| LAYERS.iter().position(|names| names.contains(&module));
    for module in LAYERS.concat() {
        for file in files_under(&source.join(module)) {
            for used in import.captures_iter(&std::fs::read_to_string(&file).unwrap()) {
                let is_allowed = match used.get(1) {
                    Some(other) => layer(other.as_str()) >= layer(module),
                    None => module == if &used[2] == "ratatui" { "tui" } else { "git" },
                };
                assert!(is_allowed, "{} uses {}", file.display(), &used[0]);
            }
        }
    }
}

/// `UPDATE_DOCS=1 cargo test keys_page` rewrites it.
#[test]
fn the_keys_page_is_the_action_table() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/keys.md");
    let intro = "# Keys\n\nThe footer shows the keys that apply to the selected item; `?` shows them all. Where actions share a key,\nthe one that applies takes it. The mouse selects tabs and rows, and scrolls.\n";
    let expected = intro.to_owned() + &signoff::tui::keymap::Keymap::default().reference();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &expected).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), expected);
}

#[test]
fn a_judgment_does_not_read_the_disk() {
    let reading = regex::Regex::new(r"std::fs|layout\s*\.\s*(is_file|modified|exists|list|read_\w+)\(").unwrap();
    for file in files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/judge")) {
        let text = std::fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]").next().unwrap();
        assert_eq!(reading.find(code).map(|found| found.as_str()), None, "{}", file.display());
    }
}
