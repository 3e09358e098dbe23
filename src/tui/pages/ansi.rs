//! A command's coloured output. Its escape sequences are read into roles and never passed on.

use ansi_to_tui::IntoText;
use ratatui::style::{Color, Modifier, Style};

use crate::tui::phrase::{Phrase, plain};
use crate::tui::theme::Role;

pub fn line(raw: &str) -> Phrase {
    let raw = crate::base::text::last_drawn(raw);
    let Ok(text) = raw.into_text() else { return plain(raw) };
    text.lines
        .iter()
        .flat_map(|line| &line.spans)
        .fold(Phrase::default(), |phrase, span| phrase.and(role(span.style), &span.content))
}

fn role(style: Style) -> Role {
    match style.fg {
        Some(Color::Red | Color::LightRed) => Role::Bad,
        Some(Color::Green | Color::LightGreen) => Role::Good,
        Some(Color::Yellow | Color::LightYellow) => Role::Warning,
        Some(Color::Blue | Color::LightBlue) => Role::Accent,
        Some(Color::Magenta | Color::LightMagenta) => Role::Keyword,
        Some(Color::Cyan | Color::LightCyan) => Role::Code,
        Some(Color::DarkGray) => Role::Faint,
        _ if style.add_modifier.contains(Modifier::BOLD) => Role::Strong,
        _ if style.add_modifier.contains(Modifier::DIM) => Role::Faint,
        _ => Role::Text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_become_roles_and_no_sequence_survives() {
        assert_eq!(
            line("10%\r\x1b[31mFAIL\x1b[0m ok\r"),
            Phrase::default().and(Role::Bad, "FAIL").and(Role::Text, " ok")
        );
        assert!(!line("\x1b]52;c;aGk=\x07\x1b[2Jhi").text().contains(['\x1b', '\x07']));
    }
}
