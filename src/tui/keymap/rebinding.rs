//! Laying the person's keys over the usual ones.

use std::collections::BTreeMap;

use crokey::KeyCombination;

use super::{Keymap, name, parse};
use crate::base::fault::Fault;
use crate::project::preferences::Keys;
use crate::tui::action::{Action, Group, TABLE};

/// Whether both are bound to be usable at once somewhere. Two that need different items selected may share a key.
fn compete(one: Action, other: Action) -> bool {
    let is_everywhere = |action: Action| {
        matches!(action.entry().group, Group::Moving | Group::Views | Group::General | Group::Dialogs)
            || Action::ANYWHERE.contains(&action)
    };
    let is_in_dialog = |action: Action| action.entry().group == Group::Dialogs;
    one != other && is_in_dialog(one) == is_in_dialog(other) && (is_everywhere(one) || is_everywhere(other))
}

impl Action {
    /// Usable in every view, beside the groups that are.
    pub const ANYWHERE: [Self; 6] =
        [Self::Baseline, Self::Escalate, Self::SendBack, Self::Init, Self::Stop, Self::Copy];
}

impl Keymap {
    /// A key that the person gives to one action is taken from those that it would have to compete with.
    pub fn rebound(chosen: &BTreeMap<String, Keys>, file: &str, faults: &mut Vec<Fault>) -> Self {
        let (usual, mut keymap) = (Self::default(), Self::default());
        for (written, keys) in chosen {
            if let Err((cause, remedy)) = keymap.rebind(written, keys, &usual) {
                faults.push(Fault::new(file, format!("`keys.{written}`: {cause}"), remedy));
            }
        }
        for action in TABLE.iter().map(|entry| entry.action).filter(|action| !keymap.rebound.contains(action)) {
            let is_taken = |key: &KeyCombination| {
                keymap.chosen.iter().any(|(rival, taken)| taken == key && compete(action, *rival))
            };
            keymap.keys[action as usize].retain(|key| !is_taken(key));
            if keymap.keys[action as usize].is_empty() {
                let cause = format!("`{}` has lost its key `{}`", name(action), usual.first_key(action));
                faults.push(Fault::new(file, cause, "Give it another under [keys], or [] for none."));
            }
        }
        keymap
    }

    fn rebind(&mut self, written: &str, keys: &Keys, usual: &Self) -> Result<(), (String, &'static str)> {
        let wanted = written.to_lowercase().replace('_', "-");
        let action = TABLE.iter().map(|entry| entry.action).find(|action| name(*action) == wanted);
        let action =
            action.ok_or(("there is no such action".to_owned(), "The list behind `:` gives each one's name."))?;
        let read = |key: &String| {
            parse(key).ok_or((format!("`{key}` is no key"), "Write keys like x, X, ctrl-x, alt-enter or f5."))
        };
        let keys = keys.all().iter().map(read).collect::<Result<Vec<_>, _>>()?;
        if keys.is_empty() && matches!(action, Action::Quit | Action::Cancel | Action::Submit) {
            return Err(("it needs a key".to_owned(), "Give it at least one."));
        }
        let shares_a_key = |rival: &&Action| {
            let by_default = |key| [action, **rival].iter().all(|one| usual.keys[*one as usize].contains(key));
            compete(action, **rival)
                && keys.iter().any(|key| self.keys[**rival as usize].contains(key) && !by_default(key))
        };
        if let Some(rival) = self.rebound.iter().find(shares_a_key) {
            return Err((format!("`{}` has the same key", name(*rival)), "Give one of them another."));
        }
        let added = keys.iter().filter(|key| !usual.keys[action as usize].contains(key));
        self.chosen.extend(added.map(|key| (action, *key)));
        self.keys[action as usize] = keys;
        self.rebound.push(action);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rebound(text: &str) -> (Keymap, Vec<String>) {
        let mut faults = Vec::new();
        let keymap = Keymap::rebound(&toml::from_str(text).unwrap(), "config.toml", &mut faults);
        (keymap, faults.into_iter().map(|fault| fault.cause).collect())
    }

    #[test]
    fn every_key_that_the_help_shows_can_be_written_back() {
        let usual = Keymap::default();
        let line = |action| format!("{} = {:?}\n", name(action), usual.keys(action).collect::<Vec<_>>());
        let (keymap, faults) = rebound(&TABLE.iter().map(|entry| line(entry.action)).collect::<String>());
        assert_eq!((keymap.keys, faults), (usual.keys, Vec::new()));
    }

    #[test]
    fn a_chosen_key_is_taken_from_its_rivals_and_a_loss_is_told() {
        let (keymap, faults) = rebound("help = 'j'\nquit = 'd'\nresolve = 'e'");
        assert_eq!(keymap.first_key(Action::Down), "↓");
        assert_eq!(faults, ["`defer` has lost its key `d`"]);
        assert_eq!(keymap.reachable(&[Action::Edit, Action::Resolve]), [(Action::Resolve, "e".to_owned())]);
    }

    #[test]
    fn each_mistake_is_named_and_leaves_the_usual_keys() {
        let (keymap, faults) = rebound("down = 'f2'\nhelp = 'ctl-x'\nquit = []\nquite = 'x'\nup = 'F2'");
        let causes = [
            "`keys.help`: `ctl-x` is no key",
            "`keys.quit`: it needs a key",
            "`keys.quite`: there is no such action",
            "`keys.up`: `down` has the same key",
        ];
        assert_eq!(faults, causes);
        assert_eq!([Action::Help, Action::Quit, Action::Up].map(|action| keymap.first_key(action)), ["?", "q", "k"]);
    }
}
