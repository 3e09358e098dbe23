//! The lists that a person picks from: actions and features.

use super::picker::Picker;
use crate::judge::facts::State;
use crate::project::features::Feature;
use crate::tui::action::{Action, Group, TABLE};
use crate::tui::effect::Effect;
use crate::tui::keymap::{self, Keymap};
use crate::tui::pane::Row;
use crate::tui::phrase::{plain, say};
use crate::tui::theme::Role;

pub fn palette(usable: Vec<Action>, keymap: &Keymap) -> Effect {
    let worth_naming =
        TABLE.iter().enumerate().filter(|(_, entry)| usable.contains(&entry.action) && entry.action != Action::Palette);
    let mut entries: Vec<_> = worth_naming.collect();
    entries.sort_by_key(|(_, entry)| entry.group == Group::Moving);
    let rows = entries.into_iter().map(|(at, entry)| {
        let name = keymap::name(entry.action);
        let aside = say(Role::Faint, &name).and(Role::Key, format!(" {:>8}", keymap.first_key(entry.action)));
        Row::new(format!("{} {name}", entry.label), at, plain(entry.description), aside)
    });
    Picker::open("Commands", rows.collect(), "", |at| Effect::Do(TABLE[at].action))
}

pub fn features(state: &State) -> Effect {
    let mut features = state.catalog.features.clone();
    features.extend(
        features.iter().all(|known| known.slug != state.active).then(|| Feature::unlisted(state.active.clone())),
    );
    features.reverse();
    features.sort_by_key(|feature| (feature.slug != state.active, feature.is_closed()));
    let rows = features.iter().enumerate().map(|(at, feature)| {
        let traits = [
            feature.status.as_deref(),
            feature.archived.then_some("archived"),
            (feature.slug == state.active).then_some("active"),
        ];
        let traits = traits.into_iter().flatten().collect::<Vec<_>>().join(" · ").replace('_', " ");
        Row::new(feature.slug.as_str(), at, plain(feature.slug.as_str()), say(Role::Faint, traits))
    });
    let (rows, active) = (rows.collect(), state.active.clone());
    Picker::open("Features", rows, state.slug().as_str(), move |at| {
        // Picking the active one goes back to following whichever is active.
        let chosen = Some(features[at].slug.clone()).filter(|slug| *slug != active);
        Effect::quietly(|engine| {
            engine.choose_feature(chosen);
            Ok(())
        })
    })
}
