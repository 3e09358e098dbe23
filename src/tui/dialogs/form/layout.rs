//! Where a form's controls go, and drawing them.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::{Control, Form};
use crate::tui::dialogs::sheet_within;
use crate::tui::pages::sheet::Sheet;
use crate::tui::phrase::{plain, say};
use crate::tui::theme::{Role, Theme};

impl Form {
    /// The intro, and the height of each control.
    pub(super) fn measure(&self, body: Rect) -> (Sheet, Vec<usize>) {
        let mut intro = sheet_within(body);
        (self.intro)(&mut intro);
        intro.gap();
        let height = |control: &Control| match (control, intro.width.saturating_sub(control.lead().width())) {
            (Control::Choice(text), width) => text.clone().wrapped(width).len(),
            (Control::Field(_, input), width) => input.height(width),
        };
        let heights = self.controls.iter().map(height).collect();
        (intro, heights)
    }

    /// The controls from the first that leaves the cursor's in view.
    pub(super) fn places(&self, mut rest: Rect, heights: &[usize]) -> Vec<(usize, Rect)> {
        let fits = |first: &usize| heights[*first..=self.cursor].iter().sum::<usize>() <= usize::from(rest.height);
        let first = (0..self.cursor).find(fits).unwrap_or(self.cursor);
        let place = |at: usize| {
            let area = Rect { height: rest.height.min(heights[at] as u16), ..rest };
            rest = Rect { y: area.bottom(), height: rest.height - area.height, ..rest };
            (at, area)
        };
        (first..heights.len()).map(place).collect()
    }

    pub(super) fn draw_controls(&mut self, frame: &mut Frame, places: Vec<(usize, Rect)>, theme: &Theme) {
        for (at, area) in places {
            let control = &mut self.controls[at];
            let is_chosen = at == self.cursor;
            if is_chosen {
                frame.buffer_mut().set_style(area, theme.style(Role::Selected));
            }
            let lead = if is_chosen { say(Role::Accent, "▌") } else { plain(" ") }.then(control.lead());
            lead.draw(area, frame.buffer_mut(), theme);
            let indent = lead.width() as u16;
            let text_area =
                Rect { x: area.x + indent, width: area.width.saturating_sub(indent + 1), ..area }.intersection(area);
            match control {
                Control::Field(_, input) => input.draw(frame, text_area, is_chosen, theme),
                Control::Choice(text) => {
                    let lines = text.clone().wrapped(usize::from(text_area.width));
                    text_area.rows().zip(lines).for_each(|(row, line)| line.draw(row, frame.buffer_mut(), theme));
                }
            }
        }
    }
}
