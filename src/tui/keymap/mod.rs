//! Which keys mean which actions.

mod rebinding;

use crokey::KeyCombination;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::action::{Action, Group, TABLE};

#[derive(Clone)]
pub struct Keymap {
    keys: Vec<Vec<KeyCombination>>,
    rebound: Vec<Action>,
    /// The keys that the person has added. Where actions share a key, these come first.
    chosen: Vec<(Action, KeyCombination)>,
}

impl Default for Keymap {
    fn default() -> Self {
        let parse = |key| parse(key).expect("the table's keys are valid");
        Self {
            keys: TABLE.iter().map(|entry| entry.keys.split(' ').map(parse).collect()).collect(),
            rebound: Vec::new(),
            chosen: Vec::new(),
        }
    }
}

/// It takes every spelling that the help shows.
fn parse(written: &str) -> Option<KeyCombination> {
    let name = match written {
        "↑" => "up".to_owned(),
        "↓" => "down".to_owned(),
        "←" => "left".to_owned(),
        "→" => "right".to_owned(),
        "-" => "hyphen".to_owned(),
        "shift-tab" => "backtab".to_owned(),
        _ if written.len() == 1 && written != written.to_lowercase() => format!("shift-{written}"),
        _ => written.to_owned(),
    };
    Some(crokey::parse(&name.to_lowercase()).ok()?.normalized())
}

/// What the person's file calls it: `run-checks`.
pub(super) fn name(action: Action) -> String {
    let dashed = |c: char| c.is_uppercase().then_some('-').into_iter().chain(c.to_lowercase());
    format!("{action:?}").chars().flat_map(dashed).skip(1).collect()
}

impl Keymap {
    /// The key by which each action is reached when all are usable. One that has none left is dropped.
    pub fn reachable(&self, actions: &[Action]) -> Vec<(Action, String)> {
        let reach = |(at, action): (usize, &Action)| {
            let is_its_own = |key: &KeyCombination| self.find(*key, actions.iter().copied()) == Some(*action);
            let place = self.keys[*action as usize].iter().position(is_its_own)?;
            Some((*action, self.keys(*action).nth(place)?)).filter(|_| !actions[..at].contains(action))
        };
        actions.iter().enumerate().filter_map(reach).collect()
    }

    fn find(&self, key: KeyCombination, usable: impl IntoIterator<Item = Action>) -> Option<Action> {
        let bound = usable.into_iter().filter(|action| self.keys[*action as usize].contains(&key));
        bound.min_by_key(|action| !self.chosen.contains(&(*action, key)))
    }

    pub fn pick(&self, mut key: KeyEvent, usable: impl IntoIterator<Item = Action>) -> Option<Action> {
        // Terminals differ on whether a symbol such as `?` comes with the shift that typed it.
        if matches!(key.code, KeyCode::Char(c) if !c.is_alphabetic()) {
            key.modifiers.remove(KeyModifiers::SHIFT);
        }
        self.find(KeyCombination::from(key).normalized(), usable)
    }

    pub fn first_key(&self, action: Action) -> String {
        self.keys(action).next().unwrap_or_default()
    }

    pub fn keys(&self, action: Action) -> impl Iterator<Item = String> {
        self.keys[action as usize].iter().map(|key| {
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
                format!("| {} | {} | `{}` |\n", keys.join(" "), entry.description, name(entry.action))
            });
            format!("\n## {group}\n\n| Keys | Action | Name |\n|---|---|---|\n{}", rows.collect::<String>())
        };
        Group::ALL.iter().map(section).collect()
    }
}
