//! Themes are data: each file in `themes/` gives a style to every role.

use std::collections::HashMap;

use ratatui::style::{Color, Modifier, Style};
use serde::Deserialize;

use crate::base::fault::Fault;
use crate::base::keyword::keywords;
use crate::project::layout::parse_toml;

const BUILT_IN: [(&str, &str); 3] = [
    ("dusk", include_str!("../../themes/dusk.toml")),
    ("dawn", include_str!("../../themes/dawn.toml")),
    ("terminal", include_str!("../../themes/terminal.toml")),
];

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

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    palette: HashMap<String, String>,
    roles: HashMap<Role, String>,
}

impl Theme {
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }

    /// Exact colours where the terminal has them, else its own.
    pub fn default_name() -> &'static str {
        let has = |name: &str, wanted: fn(&str) -> bool| std::env::var(name).is_ok_and(|value| wanted(&value));
        let is_exact = has("COLORTERM", |value| matches!(value, "truecolor" | "24bit"))
            && !has("NO_COLOR", |value| !value.is_empty());
        if is_exact { "dusk" } else { "terminal" }
    }

    pub fn named(name: &str) -> Result<Self, Fault> {
        let known = || format!("The themes are {}.", Self::names().collect::<Vec<_>>().join(", "));
        let (_, text) = BUILT_IN
            .iter()
            .find(|(known, _)| *known == name)
            .ok_or_else(|| Fault::new(name, "is no theme", known()))?;
        let file: File = parse_toml(name, text)?;
        let style = |role: &Role| {
            let words = file.roles.get(role).ok_or_else(|| format!("gives no style to `{role}`"))?;
            file.style(words)
        };
        let styles = Role::ALL
            .iter()
            .map(style)
            .collect::<Result<_, String>>()
            .map_err(|cause| Fault::malformed(name, cause))?;
        Ok(Self { name: name.to_owned(), styles })
    }

    pub fn style(&self, role: Role) -> Style {
        self.styles[role as usize]
    }
}

impl File {
    fn style(&self, words: &str) -> Result<Style, String> {
        let colour = |word: &str| {
            self.palette
                .get(word)
                .map_or(word, String::as_str)
                .parse::<Color>()
                .map_err(|_| format!("`{word}` is no colour"))
        };
        let (mut style, mut words) = (Style::new(), words.split_whitespace());
        while let Some(word) = words.next() {
            style = match word {
                "bold" => style.add_modifier(Modifier::BOLD),
                "dim" => style.add_modifier(Modifier::DIM),
                "italic" => style.add_modifier(Modifier::ITALIC),
                "underline" => style.add_modifier(Modifier::UNDERLINED),
                "reverse" => style.add_modifier(Modifier::REVERSED),
                "on" => style.bg(colour(words.next().unwrap_or_default())?),
                _ => style.fg(colour(word)?),
            };
        }
        Ok(style)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_theme_file_is_built_in_and_styles_every_role() {
        let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/themes")).unwrap();
        for path in files.map(|file| file.unwrap().path()) {
            let theme = Theme::named(path.file_stem().unwrap().to_str().unwrap()).unwrap();
            assert_ne!(theme.style(Role::Good), theme.style(Role::Bad));
        }
    }
}
