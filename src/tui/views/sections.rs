//! Two views in one list, the first above the second.

use super::{Context, Place, View};
use crate::tui::action::Action;
use crate::tui::effect::Effect;
use crate::tui::pages::{Detail, Spot};
use crate::tui::pane::List;

/// The list's title, note and width are the first's. A row's item number says in its lowest bit whose it is.
pub struct Sections(pub [Box<dyn View>; 2]);

fn within(place: Option<&Place>) -> (usize, Option<Place>) {
    let inner = place.map(|place| Place { item: place.item / 2, spot: place.spot.clone(), ..*place });
    (place.map_or(0, |place| place.item % 2), inner)
}

impl View for Sections {
    fn list(&mut self, context: &Context) -> List {
        let [mut first, mut second] = self.0.each_mut().map(|section| section.list(context));
        first.rows.iter_mut().for_each(|row| row.item *= 2);
        second.rows.iter_mut().for_each(|row| row.item = row.item * 2 + 1);
        first.rows.append(&mut second.rows);
        first
    }

    fn detail(&self, context: &Context, item: usize, width: usize) -> Option<Detail> {
        self.0[item % 2].detail(context, item / 2, width)
    }

    /// The selected row's, then those that the other section offers with nothing selected.
    fn actions(&self, context: &Context, place: Option<&Place>) -> Vec<Action> {
        let (own, place) = within(place);
        let mut actions = self.0[own].actions(context, place.as_ref());
        let others: Vec<_> = self.0[1 - own].actions(context, None);
        actions.extend(others.into_iter().filter(|action| !actions.contains(action)).collect::<Vec<_>>());
        actions
    }

    fn act(&mut self, context: &Context, place: Option<&Place>, action: Action) -> Effect {
        let (own, place) = within(place);
        match self.0[own].actions(context, place.as_ref()).contains(&action) {
            true => self.0[own].act(context, place.as_ref(), action),
            false => self.0[1 - own].act(context, None, action),
        }
    }

    fn aim(&mut self, key: &str, spot: &Spot) {
        self.0.iter_mut().for_each(|section| section.aim(key, spot));
    }

    fn list_percent(&self) -> u16 {
        self.0[0].list_percent()
    }
}
