//! The border around a pane or a dialog.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::widgets::{Block, BorderType};

use crate::tui::phrase::{Phrase, plain};
use crate::tui::theme::{Role, Theme};

/// Draws a rounded frame with a title at the top left and a note at the bottom right, and gives the space inside.
pub fn draw_frame(
    frame: &mut Frame,
    area: Rect,
    title: &Phrase,
    note: &Phrase,
    is_focused: bool,
    theme: &Theme,
) -> Rect {
    let block = Block::bordered().border_type(BorderType::Rounded);
    let inside = block.inner(area);
    let ring = theme.style(if is_focused { Role::Focus } else { Role::Border });
    let text = frame.buffer_mut().cell(area.as_position()).map(|cell| cell.style()).unwrap_or_default();
    frame.render_widget(block.border_style(ring), area);
    let room = usize::from(inside.width).saturating_sub(3);
    for (label, y, is_right) in [(title, area.y, false), (note, area.bottom().saturating_sub(1), true)] {
        if !label.is_empty() && !inside.is_empty() {
            let label = plain(" ").then(label.clone().clipped(room)).and(Role::Text, " ");
            let width = (label.width() as u16).min(inside.width);
            let place = Rect::new(if is_right { inside.right() - width } else { inside.x }, y, width, 1);
            frame.buffer_mut().set_style(place, text.remove_modifier(ring.add_modifier));
            label.draw(place, frame.buffer_mut(), theme);
        }
    }
    inside
}
