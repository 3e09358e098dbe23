//! A theme as it is written.

use std::collections::HashMap;

use ratatui::style::{Color, Modifier, Style};
use serde::Deserialize;

use super::Role;
use crate::base::fault::Fault;
use crate::project::layout::parse_toml;

pub const BUILT_IN: [(&str, &str); 9] = [
    ("dusk", include_str!("../../../themes/dusk.toml")),
    ("fjord", include_str!("../../../themes/fjord.toml")),
    ("ember", include_str!("../../../themes/ember.toml")),
    ("moss", include_str!("../../../themes/moss.toml")),
    ("night", include_str!("../../../themes/night.toml")),
    ("dawn", include_str!("../../../themes/dawn.toml")),
    ("linen", include_str!("../../../themes/linen.toml")),
    ("frost", include_str!("../../../themes/frost.toml")),
    ("terminal", include_str!("../../../themes/terminal.toml")),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    /// A built-in theme, which gives whatever this one does not.
    inherits: Option<String>,
    #[serde(default)]
    palette: HashMap<String, String>,
    #[serde(default)]
    roles: HashMap<Role, String>,
}

impl File {
    /// In the order of the roles.
    pub fn styles(place: &str, text: &str) -> Result<Vec<Style>, Fault> {
        let file = Self::parse(place, text)?;
        let style = |role: &Role| {
            let remedy = "Give it one, or start the file with inherits = \"dusk\".";
            let words =
                file.roles.get(role).ok_or_else(|| Fault::new(place, format!("`{role}` has no style"), remedy))?;
            let remedy = "Use a name from [palette], #rrggbb, or one of the terminal's, such as red.";
            file.style(words).map_err(|cause| Fault::new(place, format!("in `{role}`, {cause}"), remedy))
        };
        Role::ALL.iter().map(style).collect()
    }

    fn parse(place: &str, text: &str) -> Result<Self, Fault> {
        let own: Self = parse_toml(place, text).map_err(|fault| Fault { remedy: "Correct it.".to_owned(), ..fault })?;
        let Some(name) = &own.inherits else { return Ok(own) };
        let remedy = || format!("Inherit one of {}.", BUILT_IN.map(|known| known.0).join(", "));
        let parent = BUILT_IN.iter().find(|known| known.0.eq_ignore_ascii_case(name));
        let (name, text) =
            parent.ok_or_else(|| Fault::new(place, format!("`{name}` is no built-in theme"), remedy()))?;
        let mut whole = Self::parse(name, text)?;
        whole.palette.extend(own.palette);
        whole.roles.extend(own.roles);
        Ok(whole)
    }

    fn style(&self, words: &str) -> Result<Style, String> {
        let colour = |word: &str| {
            let word = self.palette.get(word).map_or(word, String::as_str);
            word.parse::<Color>().map_err(|_| format!("`{word}` is no colour"))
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
