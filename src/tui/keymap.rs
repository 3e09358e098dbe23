//! Which keys mean which actions.

use crokey::KeyCombination;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::action::{Action, Group, TABLE};

pub struct Keymap(Vec<Vec<KeyCombination>>);

impl Default for Keymap {
    fn default() -> Self {
        let parse = |key| crokey::parse(key).expect("the table's keys are valid").normalized();
        Self(TABLE.iter().map(|entry| entry.keys.split(' ').map(parse).collect()).collect())
    }
}

impl Keymap {
    pub fn pick(&self, mut key: KeyEvent, usable: impl IntoIterator<Item = Action>) -> Option<Action> {
        // Terminals differ on whether a symbol such as `?` comes with the shift that typed it.
        if matches!(key.code, KeyCode::Char(c) if !c.is_alphabetic()) {
            key.modifiers.remove(KeyModifiers::SHIFT);
        }
        let key = KeyCombination::from(key).normalized();
        usable.into_iter().find(|action| self.0[*action as usize].contains(&key))
    }

    pub fn first_key(&self, action: Action) -> String {
        self.keys(action).next().unwrap_or_default()
    }

    pub fn keys(&self, action: Action) -> impl Iterator<Item = String> {
        self.0[action as usize].iter().map(|key| {
            let name = key.to_string().to_lowercase();
            match name.as_str() {
                "up" => "↑".to_owned(),
                "down" => "↓".to_owned(),
                "left" => "←".to_owned(),
                "right" => "→".to_owned(),
                "hyphen" => "-".to_owned(),
                "shift-backtab" => "shift-tab".to_owned(),
                _ => name
                    .strip_prefix("shift-")
                    .filter(|letter| letter.len() == 1)
                    .map_or_else(|| name.clone(), str::to_uppercase),
            }
        })
    }

    /// The table as `docs/keys.md` has it.
    pub fn reference(&self) -> String {
        let section = |group: &Group| {
            let rows = TABLE.iter().filter(|entry| entry.group == *group).map(|entry| {
                let keys: Vec<_> = self.keys(entry.action).map(|key| format!("`{key}`")).collect();
                format!("| {} | {} |\n", keys.join(" "), entry.description)
            });
            format!("\n## {group}\n\n| Keys | Action |\n|---|---|\n{}", rows.collect::<String>())
        };
        Group::ALL.iter().map(section).collect()
    }
}
