//! The file paths in a plan's cells, and what the plan means to do with each.

use super::tables::{Delivery, Delta, Tables};
use crate::base::keyword::keywords;
use crate::project::markdown::{Cell, label};

keywords! {
    pub enum Action { Create = "create", Modify = "modify", Reuse = "reuse", Retire = "retire" }
}

impl Action {
    pub(super) fn named(label: &str) -> Option<Self> {
        match label {
            "create" | "criar" | "criacao" | "new" | "novo" => Some(Self::Create),
            "modify" | "modificar" | "alteracao" => Some(Self::Modify),
            "reuse" | "reusar" | "reutilizar" | "reutilizacao" | "existing" | "existente" => Some(Self::Reuse),
            "retire" | "retirar" | "remover" | "remocao" => Some(Self::Retire),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlannedPath {
    pub path: String,
    pub action: Option<Action>,
}

/// `is_known` says whether a bare word, such as `Dockerfile`, is a file or was delivered.
pub fn paths_in(cell: &Cell, is_known: &dyn Fn(&str) -> bool) -> Vec<PlannedPath> {
    let breaks = ["<br>", "<br/>", "<br />", "<BR>"];
    let text = breaks.iter().fold(cell.0.replace('`', ""), |text, mark| text.replace(mark, ","));
    text.split([',', ';']).filter_map(|item| planned_path(item, is_known)).collect()
}

fn planned_path(item: &str, is_known: &dyn Fn(&str) -> bool) -> Option<PlannedPath> {
    fn unbold(text: &str) -> &str {
        let text = text.trim();
        text.strip_prefix("**").and_then(|text| text.strip_suffix("**")).unwrap_or(text).trim()
    }
    let item = unbold(item);
    let marked = |(marker, rest)| Some((Action::named(&label(marker))?, rest));
    let by_prefix = item
        .split_once(':')
        .and_then(marked)
        .map(|(action, rest): (_, &str)| (action, rest.strip_prefix("** ").unwrap_or(rest)));
    let by_suffix = || item.strip_suffix(')')?.rsplit_once('(').map(|(rest, marker)| (marker, rest)).and_then(marked);
    let (action, rest) = by_prefix.or_else(by_suffix).map_or((None, item), |(action, rest)| (Some(action), rest));
    let path = unbold(rest).replace('\\', "/");
    let path = path.trim_start_matches("./");

    let has_extension = path.rsplit_once('.').is_some_and(|(_, extension)| {
        (1..=10).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
    });
    let is_prose = path.split_once(' ').is_some_and(|(first, _)| first.chars().all(char::is_alphabetic));
    let is_pattern = path.contains(['*', '?', '{', '}']) || path.contains("://");
    let looks_like_path = (path.contains('/') || has_extension) && !is_prose && !is_pattern;
    (looks_like_path || (!path.is_empty() && is_known(path))).then(|| PlannedPath { path: path.to_owned(), action })
}

impl Delta {
    pub fn planned(&self, is_known: &dyn Fn(&str) -> bool) -> Vec<PlannedPath> {
        let paths = paths_in(&self.paths, is_known).into_iter();
        paths.map(|planned| PlannedPath { action: self.action.or(planned.action), ..planned }).collect()
    }
}

impl Tables {
    /// A delivery row's paths. One with no marker of its own takes its action from the delta.
    pub fn planned_by(&self, row: &Delivery, is_known: &dyn Fn(&str) -> bool) -> Vec<PlannedPath> {
        let mut paths = paths_in(&row.files, is_known);
        let own = self.delta_of(row.capability.clean());
        let deltas: Vec<_> = own.flat_map(|delta| delta.planned(is_known)).collect();
        for planned in paths.iter_mut().filter(|planned| planned.action.is_none()) {
            planned.action = deltas.iter().find(|delta| delta.path == planned.path).and_then(|delta| delta.action);
        }
        paths
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<(String, Option<Action>)> {
        let paths = paths_in(&Cell(text.to_owned()), &|word| word == "Dockerfile" || word == "My Notes.md");
        paths.into_iter().map(|planned| (planned.path, planned.action)).collect()
    }

    #[test]
    fn markers_are_read_around_backticks_and_bold() {
        let paths = read("create: `a.js`<br>`b.js` (Modify); **retire:** .\\src\\c.js, **d.js** (existente)");
        let expected =
            [("a.js", Action::Create), ("b.js", Action::Modify), ("src/c.js", Action::Retire), ("d.js", Action::Reuse)];
        assert_eq!(paths, expected.map(|(path, action)| (path.to_owned(), Some(action))));
    }

    #[test]
    fn brackets_and_known_bare_words_are_paths_but_prose_globs_and_urls_are_not() {
        let paths = read(
            "app/[id]/(shop)/page.tsx, Dockerfile, My Notes.md, Makefile, the cart.js, src/*.js, src/**, https://a.b/c",
        );
        assert_eq!(
            paths,
            ["app/[id]/(shop)/page.tsx", "Dockerfile", "My Notes.md"].map(|path| (path.to_owned(), None))
        );
    }
}
