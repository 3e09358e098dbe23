//! The Markdown documents that govern a project's code, and the checkers that they declare.

mod forbidden;
mod front_matter;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::Layout;
use super::markdown::{Document, Reading};
use crate::base::fault::{Fault, OrNote};
use crate::base::paths::file_name;
use crate::base::text::{fold, one_line};
pub use forbidden::Forbidden;
pub(crate) use front_matter::FrontMatter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Checker {
    FileSize,
    FunctionSize,
    NativeDialogs,
    Naming,
}

impl Checker {
    pub const ALL: [Self; 4] = [Self::FileSize, Self::FunctionSize, Self::NativeDialogs, Self::Naming];

    /// As written after `enforcement:`.
    pub fn id(self) -> &'static str {
        match self {
            Self::FileSize => "file-size",
            Self::FunctionSize => "function-size",
            Self::NativeDialogs => "no-native-dialogs",
            Self::Naming => "source-code-language",
        }
    }
}

/// Where a document lives. Only a rule binds. The order decides which document names a baseline key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Surface {
    Doc,
    Rule,
    Skill,
}

const FOLDERS: [(Surface, &str); 3] =
    [(Surface::Doc, "docs"), (Surface::Rule, "rules"), (Surface::Skill, "skills/process")];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleDoc {
    pub name: String,
    pub path: String,
    pub surface: Surface,
    /// The first heading, or nothing.
    pub title: String,
    /// The first paragraph on one line, or nothing.
    pub summary: String,
    /// The built-in ones.
    pub checkers: Vec<Checker>,
    pub forbidden: Option<Forbidden>,
    pub max_file_lines: Option<u32>,
    pub max_function_lines: Option<u32>,
    /// It declares a checker and `paths:`. The checker reads every file all the same, as AIOSON's does.
    pub has_ignored_paths: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RuleDocs {
    /// By surface, then by name.
    pub documents: Vec<RuleDoc>,
    /// A misdeclared document is listed too, with the part of it that made sense.
    pub faults: Vec<Fault>,
}

impl RuleDocs {
    pub fn load(layout: &Layout) -> Self {
        let mut docs = Self::default();
        for (surface, folder) in FOLDERS {
            for path in markdown_files(layout, layout.state_path(folder), &mut docs.faults) {
                if let Some(text) = layout.read_text(&path).or_note(&mut docs.faults) {
                    docs.documents.push(RuleDoc::parse(surface, &path, &text, &mut docs.faults));
                }
            }
        }
        docs.documents.sort_by_cached_key(|doc| (doc.surface, collation_key(&doc.name), doc.path.clone()));
        docs
    }
}

impl RuleDoc {
    /// Whether anything checks what it says.
    pub fn is_enforced(&self) -> bool {
        !self.checkers.is_empty() || self.forbidden.is_some()
    }

    pub fn parse(surface: Surface, path: &str, text: &str, faults: &mut Vec<Fault>) -> Self {
        let (front, body) = FrontMatter::split(text);
        let checkers = checkers(path, &front, faults);
        let forbidden = Forbidden::read(path, &front).or_note(faults);
        if !front.is_closed && (!checkers.is_empty() || forbidden.is_some()) {
            faults.push(Fault::new(path, "has front matter that never ends", "Close it with a line of `---`."));
        }
        if surface == Surface::Rule
            && checkers.is_empty()
            && forbidden.is_none()
            && front.list("enforcement").is_empty()
        {
            faults.extend(unarmed(path, text));
        }
        let mut limit = |checker, key| {
            let is_used = checkers.contains(&checker);
            is_used.then(|| limit(path, &front, key).or_note(faults)).flatten()
        };
        let file = file_name(path);
        let (title, summary) = opening(body);
        Self {
            name: front
                .scalar("name")
                .unwrap_or_else(|| file.rsplit_once('.').map_or(file, |(stem, _)| stem).to_owned()),
            path: path.to_owned(),
            surface,
            title,
            summary,
            max_file_lines: limit(Checker::FileSize, "max_file_lines"),
            max_function_lines: limit(Checker::FunctionSize, "max_function_lines"),
            has_ignored_paths: !checkers.is_empty() && !front.list("paths").is_empty(),
            checkers,
            forbidden,
        }
    }
}

fn markdown_files(layout: &Layout, top: String, faults: &mut Vec<Fault>) -> Vec<String> {
    let (mut files, mut folders, mut seen) = (Vec::new(), vec![top], HashSet::new());
    while let Some(folder) = folders.pop() {
        // Links are followed, so a folder can be met again.
        if layout.root.join(&folder).canonicalize().is_ok_and(|real| !seen.insert(real)) {
            continue;
        }
        for name in layout.list(&folder).or_note(faults) {
            let (path, lower) = (format!("{folder}/{name}"), name.to_ascii_lowercase());
            // `.#name.md` is an editor's lock, and `._name.md` holds macOS attributes.
            if ["_", ".#", "._"].iter().any(|prefix| name.starts_with(prefix)) || lower == "readme.md" {
                continue;
            }
            if layout.root.join(&path).is_dir() {
                folders.push(path);
            } else if lower.ends_with(".md") {
                files.push(path);
            }
        }
    }
    files
}

fn checkers(path: &str, front: &FrontMatter, faults: &mut Vec<Fault>) -> Vec<Checker> {
    let (mut known, mut unknown) = (Vec::new(), Vec::new());
    for id in front.list("enforcement") {
        match Checker::ALL.into_iter().find(|checker| checker.id().eq_ignore_ascii_case(&id)) {
            Some(checker) => known.push(checker),
            None => unknown.push(format!("`{id}`")),
        }
    }
    if !unknown.is_empty() {
        let cause = format!("enforces {}, which is no checker", unknown.join(", "));
        faults.push(Fault::new(path, cause, format!("Use one of {}.", Checker::ALL.map(Checker::id).join(", "))));
    }
    known.sort();
    known.dedup();
    known
}

/// A rule that names a checker where it is not read, such as under a title or after a misspelt key.
fn unarmed(path: &str, text: &str) -> Option<Fault> {
    let text = text.replace('\0', "").replace('\r', "\n");
    let declares = |line: &&&str| {
        let Some((key, value)) = line.trim().split_once(':') else { return false };
        let first = value.trim_start_matches([' ', '[', '"', '\'']).to_lowercase();
        let is_key = key.to_lowercase().starts_with("enf") && !key.contains(' ');
        is_key && Checker::ALL.iter().any(|checker| first.starts_with(checker.id()))
    };
    let line = *Document::new(&text, Reading::Intended).lines().iter().find(declares)?;
    let remedy = "Save it as UTF-8, starting with `---`, the `enforcement:` line and `---`, each on a line of its own.";
    Some(Fault::new(path, format!("is not enforced, though it says `{}`", line.trim()), remedy))
}

/// Zero or less sets no limit of its own.
fn limit(path: &str, front: &FrontMatter, key: &str) -> Result<Option<u32>, Fault> {
    let Some(value) = front.scalar(key) else { return Ok(None) };
    let fault = |_| Fault::new(path, format!("sets `{key}` to `{value}`"), "Give it a whole number of lines.");
    let number: i64 = value.parse().map_err(fault)?;
    Ok((number > 0).then(|| number.try_into().unwrap_or(u32::MAX)))
}

/// The first heading and the first paragraph.
fn opening(body: &str) -> (String, String) {
    // Both are near the top, and an install holds hundreds of long documents.
    let top = &body[..body.floor_char_boundary(1024)];
    let (mut title, mut text) = (String::new(), String::new());
    for event in Parser::new(top) {
        match event {
            Event::Start(Tag::Heading { .. } | Tag::Paragraph) => text.clear(),
            Event::Text(part) | Event::Code(part) => text.push_str(&part),
            Event::SoftBreak | Event::HardBreak => text.push(' '),
            Event::End(TagEnd::Heading(_)) if title.is_empty() => title = one_line(&text),
            Event::End(TagEnd::Paragraph) => return (title, one_line(&text)),
            _ => {}
        }
    }
    (title, String::new())
}

/// Orders names as ICU does, which AIOSON's keys depend on: marks, digits, letters, and lower case first on a tie.
fn collation_key(name: &str) -> (Vec<(usize, char)>, Vec<bool>) {
    const MARKS: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
    let primary = fold(name).chars().map(|c| (MARKS.find(c).unwrap_or(MARKS.len()), c)).collect();
    (primary, name.chars().map(char::is_uppercase).collect())
}
