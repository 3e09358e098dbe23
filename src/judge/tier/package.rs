//! What the package around a file offers to others, going by its manifest and its front door.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::exports::public_names;
use crate::base::paths::folder_and_name;

/// The text of a project file, if there is one.
pub type Read<'a> = &'a dyn Fn(&str) -> Option<String>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exposure {
    /// The package passes the name on.
    Exported,
    /// The package is a program, and does not.
    Inner,
    Unknown,
}

#[derive(Default)]
struct Package {
    is_program: bool,
    exported: HashSet<String>,
}

/// Reads each folder's manifest once.
pub struct Packages<'a> {
    read: Read<'a>,
    known: HashMap<(String, Ecosystem), Option<Package>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Ecosystem {
    Cargo,
    Npm,
    Python,
    Go,
}

impl<'a> Packages<'a> {
    pub fn new(read: Read<'a>) -> Self {
        Self { read, known: HashMap::new() }
    }

    /// `name` is declared at the top of the file.
    pub fn exposure(&mut self, path: &str, name: &str) -> Exposure {
        let ecosystem = match path.rsplit_once('.').map(|(_, kind)| kind) {
            Some("rs") => Ecosystem::Cargo,
            Some("js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx") => Ecosystem::Npm,
            Some("py" | "pyi") => Ecosystem::Python,
            Some("go") => Ecosystem::Go,
            _ => return Exposure::Unknown,
        };
        let mut folder = folder_and_name(path).0;
        loop {
            let read = self.read;
            let inside = |inner: &str| {
                let (folder, inner) = match inner.strip_prefix("../") {
                    Some(_) if folder.is_empty() => return None,
                    Some(inner) => (folder_and_name(folder).0, inner),
                    None => (folder, inner),
                };
                read(format!("{folder}/{inner}").trim_start_matches('/'))
            };
            match self.known.entry((folder.to_owned(), ecosystem)).or_insert_with(|| ecosystem.package(&inside)) {
                Some(package) if package.exported.contains(name) => return Exposure::Exported,
                Some(package) if package.is_program => return Exposure::Inner,
                None if !folder.is_empty() => folder = folder_and_name(folder).0,
                _ => return Exposure::Unknown,
            }
        }
    }
}

impl Ecosystem {
    /// The package whose root is the folder that `read` looks in.
    fn package(self, read: Read) -> Option<Package> {
        let has = |path: &str| read(path).is_some();
        let names =
            |doors: &[&str]| doors.iter().filter_map(|door| Some(public_names(door, &read(door)?))).flatten().collect();
        Some(match self {
            Self::Cargo => {
                read("Cargo.toml")?;
                let exported = names(&["src/lib.rs"]);
                // Beside a `main.rs`, a library is mostly the program's own.
                Package { is_program: has("src/main.rs"), exported }
            }
            Self::Npm => {
                let manifest: Value = serde_json::from_str(&read("package.json")?).ok()?;
                let mut doors = Vec::new();
                ["main", "module", "types", "exports"].iter().for_each(|key| entry_points(&manifest[key], &mut doors));
                // What is published is often built from these.
                if !doors.is_empty() {
                    doors.extend(["src/index.ts", "src/index.js"]);
                }
                let passes_all_on = doors
                    .iter()
                    .any(|door| door.contains('*') || read(door).is_some_and(|text| text.contains("export * ")));
                Package { is_program: manifest.get("bin").is_some() && !passes_all_on, exported: names(&doors) }
            }
            Self::Python => {
                read("__init__.py").filter(|_| !has("../__init__.py"))?;
                let exported: HashSet<_> = names(&["__init__.py"]);
                Package { is_program: exported.is_empty() && (has("__main__.py") || has("main.py")), exported }
            }
            Self::Go => {
                read("go.mod")?;
                Package {
                    is_program: read("main.go").is_some_and(|text| text.contains("package main")),
                    ..Package::default()
                }
            }
        })
    }
}

fn entry_points<'a>(value: &'a Value, found: &mut Vec<&'a str>) {
    /// More than a package has, unless each of its modules is one.
    const MOST: usize = 16;
    match value {
        Value::String(path) if found.len() < MOST && !path.contains("..") => found.push(path.trim_start_matches("./")),
        Value::Object(conditions) => conditions.values().for_each(|value| entry_points(value, found)),
        _ => {}
    }
}
