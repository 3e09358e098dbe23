//! The risk tier, from whole changes down to single lines.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde::Deserialize;
use signoff::git::line_edits;
use signoff::judge::tier::{Assessment, FileRisk};
use signoff::scan::delta::{Delta, Side};

fn side(text: &str) -> Side<'_> {
    Side { bytes: text.as_bytes(), text: Some(text), mode: 0o100644 }
}

/// An empty side stands for no file.
fn file(path: &str, old: &str, new: &str) -> FileRisk {
    let edits = line_edits(old, new);
    let [old, new] = [old, new].map(|text| (!text.is_empty()).then(|| side(text)));
    FileRisk::of(&Delta { path, renamed_from: None, old, new, edits: &edits })
}

fn assess(files: &[(&str, &str, &str)]) -> Assessment {
    Assessment::of(files.iter().map(|(path, old, new)| file(path, old, new)).collect::<Vec<_>>().iter())
}

fn numbers(assessment: &Assessment) -> BTreeSet<u8> {
    assessment.items.iter().map(|risk| risk.item.number()).collect()
}

fn tree(root: &Path) -> BTreeMap<String, String> {
    let entries = ignore::WalkBuilder::new(root).standard_filters(false).build().flatten();
    let read =
        |path: &Path| (path.strip_prefix(root).unwrap().display().to_string(), fs::read_to_string(path).unwrap());
    entries.filter(|entry| entry.path().is_file()).map(|entry| read(entry.path())).collect()
}

/// `work` is laid over `base`, and its `.remove` lists what is deleted.
#[test]
fn whole_changes_get_their_tier_and_items() {
    #[derive(Deserialize)]
    struct Expected {
        tier: String,
        items: BTreeSet<u8>,
    }
    let cases: Vec<_> = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/tier")).unwrap().collect();
    assert!(!cases.is_empty());
    for case in cases {
        let case = case.unwrap().path();
        let (base, mut work) = (tree(&case.join("base")), tree(&case.join("work")));
        let removed = work.remove(".remove").unwrap_or_default();
        work.extend(removed.lines().map(|path| (path.to_owned(), String::new())));
        let files: Vec<_> =
            work.iter().map(|(path, new)| (&**path, base.get(path).map_or("", |old| old), &**new)).collect();
        let expected: Expected = serde_json::from_slice(&fs::read(case.join("expected.json")).unwrap()).unwrap();
        let found = assess(&files);
        assert_eq!((found.tier.to_string(), numbers(&found)), (expected.tier, expected.items), "{case:?}: {found:?}");
    }
}
