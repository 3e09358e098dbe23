//! Themes are data: each file in `themes/` gives a style to every role.

mod depth;
mod file;

use std::path::PathBuf;

use ratatui::style::Style;

use self::file::{BUILT_IN, File};
use crate::base::fault::Fault;
use crate::base::keyword::keywords;
use crate::base::{files, text};
use crate::project::preferences::Colours;

keywords! {
    /// What a piece of the screen means. Views speak only in these.
    pub enum Role {
        Text = "text", Dialog = "dialog", Faint = "faint", Strong = "strong", Emphasis = "emphasis",
        Accent = "accent", Heading = "heading", Key = "key", Border = "border", Focus = "focus",
        Selected = "selected", Resting = "resting", Good = "good", Warning = "warning", Bad = "bad",
        GoodBadge = "good-badge", WarningBadge = "warning-badge", BadBadge = "bad-badge",
        Added = "added", Removed = "removed", AddedWord = "added-word", RemovedWord = "removed-word", Match = "match",
        Code = "code", Keyword = "keyword", Literal = "string", Comment = "comment", Number = "number",
        Function = "function", Type = "type",
    }
}

#[derive(Clone, Debug)]
pub struct Theme {
    pub name: String,
    styles: Vec<Style>,
}

/// The built-in themes and the person's own, as this terminal can show them.
pub struct Themes {
    folder: PathBuf,
    pub colours: Colours,
}

impl Theme {
    pub fn style(&self, role: Role) -> Style {
        self.styles[role as usize]
    }

    /// `None` where the background is the terminal's own.
    pub fn is_light(&self) -> Option<bool> {
        depth::luminance(self.style(Role::Text).bg?).map(|luminance| luminance > 0.4)
    }
}

impl Themes {
    pub fn new(folder: PathBuf, stated: Option<Colours>) -> Self {
        Self { folder, colours: stated.unwrap_or_else(|| depth::of_environment(|name| std::env::var(name).ok())) }
    }

    pub fn names(&self) -> Vec<String> {
        let files = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut own: Vec<_> = files
            .filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".toml")?.to_owned()))
            .filter(|name| BUILT_IN.iter().all(|known| known.0 != name))
            .collect();
        own.sort();
        BUILT_IN.iter().map(|known| known.0.to_owned()).chain(own).collect()
    }

    /// Exact colours where the terminal has them, else its own.
    pub fn usual(&self) -> Theme {
        let name = if self.colours == Colours::Exact { "dusk" } else { "terminal" };
        depth::fitted(built_in(name), self.colours)
    }

    pub fn named(&self, name: &str) -> Result<Theme, Fault> {
        Ok(depth::fitted(self.as_written(name)?, self.colours))
    }

    /// The person's own comes before a built-in one of the same name.
    pub fn as_written(&self, name: &str) -> Result<Theme, Fault> {
        let names = self.names();
        let Some(name) = names.iter().find(|known| known.eq_ignore_ascii_case(name)) else {
            return Err(Fault::new(name, "is no theme", format!("The themes are {}.", names.join(", "))));
        };
        let path = self.folder.join(format!("{name}.toml"));
        let place = path.to_string_lossy();
        match files::read(&path) {
            Ok(bytes) => Ok(Theme { name: name.clone(), styles: File::styles(&place, &text::decode(&bytes))? }),
            Err(error) if files::is_absent(&error) && BUILT_IN.iter().any(|known| known.0 == name) => {
                Ok(built_in(name))
            }
            Err(error) => Err(Fault::unreadable(place, error)),
        }
    }
}

fn built_in(name: &str) -> Theme {
    let (_, text) = BUILT_IN.iter().find(|known| known.0 == name).expect("it is asked for by a built-in name");
    Theme { name: name.to_owned(), styles: File::styles(name, text).expect("a test loads every built-in theme") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contrast(ink: Style, paper: Style) -> f32 {
        let [ink, paper] = [ink.fg, paper.bg].map(|colour| depth::luminance(colour.unwrap()).unwrap() + 0.05);
        (ink / paper).max(paper / ink)
    }

    #[test]
    fn every_theme_file_is_built_in_and_readable_in_exact_and_in_256_colours() {
        use Role::*;
        let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/themes")).unwrap();
        let themes = files.map(|file| built_in(file.unwrap().path().file_stem().unwrap().to_str().unwrap()));
        for theme in themes.filter(|theme| theme.name != "terminal") {
            for (colours, least) in [(Colours::Exact, [4.5, 3.5]), (Colours::Indexed, [3.5, 2.0])] {
                let theme = depth::fitted(theme.clone(), colours);
                let inks = [Text, Faint, Accent, Key, Good, Warning, Bad, Code, Keyword, Literal, Number, Function];
                for (paper, least) in [(Text, least[0]), (Dialog, least[1]), (Selected, least[1]), (Added, least[1])] {
                    for ink in inks {
                        let found = contrast(theme.style(ink), theme.style(paper));
                        assert!(found >= least, "{} in {colours}: {ink} on {paper} is {found}", theme.name);
                    }
                }
                for badge in [GoodBadge, WarningBadge, BadBadge, Match].map(|role| theme.style(role)) {
                    assert!(contrast(badge, badge) >= least[0], "{} in {colours}: {badge:?}", theme.name);
                }
                let papers = [Text, Selected, Added, Removed, AddedWord, RemovedWord].map(|role| theme.style(role).bg);
                assert_eq!(papers.iter().collect::<std::collections::HashSet<_>>().len(), 6, "{}", theme.name);
            }
        }
    }
}
