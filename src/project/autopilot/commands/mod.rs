//! The commands that a project's own files suggest. They are only proposed: nothing runs until it is declared.

mod languages;
mod scripts;

use serde::Serialize;

use crate::project::Layout;

/// Folders that hold other people's projects, or ones that are not this project's work.
const FOREIGN: [&str; 9] =
    ["node_modules", "vendor", "third_party", "target", "build", "dist", "examples", "fixtures", "testdata"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Found {
    pub name: String,
    pub run: String,
    /// The file that suggests it.
    pub source: String,
    /// What it runs in turn, if it is a script.
    pub script: Option<String>,
    /// Why it is not proposed outright.
    pub doubt: Option<String>,
}

/// One folder of the project, as the finders see it.
struct Folder<'a> {
    layout: &'a Layout,
    /// Empty for the root, else ending in `/`.
    prefix: String,
}

impl Folder<'_> {
    fn has(&self, name: &str) -> bool {
        self.layout.exists(&format!("{}{name}", self.prefix))
    }

    fn text(&self, name: &str) -> Option<String> {
        self.layout.read_text(&format!("{}{name}", self.prefix)).ok().flatten()
    }

    fn mentions(&self, name: &str, words: &str) -> bool {
        self.text(name).is_some_and(|text| text.contains(words))
    }

    fn found(&self, name: &str, run: impl Into<String>, source: &str) -> Found {
        let source = format!("{}{source}", self.prefix);
        Found { name: name.to_owned(), run: run.into(), source, script: None, doubt: None }
    }
}

type Finder = fn(&Folder) -> Vec<Found>;

/// Each under a name of its own, the root's first.
pub fn find(layout: &Layout) -> Vec<Found> {
    let root = Folder { layout, prefix: String::new() };
    let is_own = |name: &String| !name.starts_with('.') && !FOREIGN.contains(&name.as_str());
    let below: Vec<_> = layout.list("").unwrap_or_default().into_iter().filter(is_own).collect();
    let finders: [Finder; 6] =
        [scripts::node, languages::cargo, languages::go, languages::python, scripts::composer, languages::others];
    let (mut all, mut nested) = (Vec::new(), Vec::new());
    for finder in finders {
        let own = finder(&root);
        // A root that has this kind of project speaks for its folders too.
        for name in below.iter().filter(|name| own.is_empty() && layout.root.join(name).is_dir()) {
            let found = finder(&Folder { layout, prefix: format!("{name}/") });
            nested.extend(found.into_iter().filter_map(|found| inside(name, found)));
        }
        own.into_iter().for_each(|found| add(&mut all, found));
    }
    for mut task in scripts::tasks(&root) {
        let twin = all.iter().find(|known| known.name == task.name);
        task.doubt = twin.map(|twin| format!("it may repeat `{}`", twin.run));
        add(&mut all, task);
    }
    let has_test = all.iter().any(|found| found.name == "test");
    for found in nested {
        add(
            &mut all,
            Found { doubt: found.doubt.clone().or(has_test.then(|| "the root has tests of its own".into())), ..found },
        );
    }
    all
}

fn inside(folder: &str, found: Found) -> Option<Found> {
    let run = format!("cd {} && {}", shlex::try_quote(folder).ok()?, found.run);
    Some(Found { name: format!("{folder}-{}", found.name), run, ..found })
}

/// A second `test` is named after its program.
fn add(all: &mut Vec<Found>, mut found: Found) {
    while all.iter().any(|known| known.name == found.name) {
        let program = found.run.rsplit("&& ").next().and_then(|run| run.split(' ').next()).unwrap_or_default();
        found.name = format!("{}-{}", crate::base::paths::file_name(program), found.name);
    }
    all.push(found);
}
