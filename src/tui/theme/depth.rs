//! Fitting a theme to the colours that a terminal has.

use ratatui::style::{Color, Style};

use super::{Role, Theme, built_in};
use crate::project::preferences::Colours;

/// The steps of each channel in the 6×6×6 cube of a 256-colour terminal.
const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];

/// The nearest colours to a diff's faint tints are greys, so these stand in: on a dark theme, and on a light one.
const TINTS: [(Role, [u8; 2]); 5] = [
    (Role::Added, [22, 194]),
    (Role::Removed, [52, 224]),
    (Role::AddedWord, [28, 157]),
    (Role::RemovedWord, [88, 217]),
    (Role::Selected, [237, 189]),
];

pub fn of_environment(variable: impl Fn(&str) -> Option<String>) -> Colours {
    let [no_colour, colour_term, term] =
        ["NO_COLOR", "COLORTERM", "TERM"].map(|name| variable(name).unwrap_or_default());
    match () {
        _ if !no_colour.is_empty() || term == "dumb" => Colours::None,
        _ if matches!(&*colour_term, "truecolor" | "24bit") || term.ends_with("-direct") => Colours::Exact,
        _ if ["256", "kitty", "ghostty", "alacritty", "foot"].iter().any(|mark| term.contains(mark)) => {
            Colours::Indexed
        }
        _ => Colours::Sixteen,
    }
}

/// Sixteen colours are too few to imitate a theme, so the terminal's own stands in for one that needs more.
pub fn fitted(theme: Theme, colours: Colours) -> Theme {
    let is_basic = |colour: Option<Color>| !matches!(colour, Some(Color::Rgb(..) | Color::Indexed(16..)));
    let is_all_basic = theme.styles.iter().all(|style| is_basic(style.fg) && is_basic(style.bg));
    let recolour = |style: &Style, to: fn(Color) -> Option<Color>| Style {
        fg: style.fg.and_then(to),
        bg: style.bg.and_then(to),
        ..*style
    };
    let styles = match colours {
        Colours::Exact => return theme,
        Colours::Sixteen if is_all_basic => return theme,
        Colours::Sixteen => built_in("terminal").styles,
        Colours::None => built_in("terminal").styles.iter().map(|style| recolour(style, |_| None)).collect(),
        Colours::Indexed => {
            let mut styles: Vec<_> =
                theme.styles.iter().map(|style| recolour(style, |own| Some(indexed(own)))).collect();
            for (role, tints) in TINTS.iter().filter(|tint| matches!(theme.style(tint.0).bg, Some(Color::Rgb(..)))) {
                styles[*role as usize].bg = Some(Color::Indexed(tints[usize::from(theme.is_light() == Some(true))]));
            }
            // Those tints are too strong for coloured text.
            for role in [Role::AddedWord, Role::RemovedWord].map(|role| role as usize) {
                styles[role].fg = styles[role].fg.or(styles[Role::Text as usize].fg);
            }
            styles
        }
    };
    Theme { name: theme.name, styles }
}

/// `None` for one that the terminal defines.
fn channels(colour: Color) -> Option<[u8; 3]> {
    match colour {
        Color::Rgb(red, green, blue) => Some([red, green, blue]),
        Color::Indexed(grey @ 232..) => Some([8 + (grey - 232) * 10; 3]),
        Color::Indexed(cube @ 16..) => Some([36, 6, 1].map(|step| LEVELS[usize::from((cube - 16) / step % 6)])),
        _ => None,
    }
}

fn indexed(colour: Color) -> Color {
    let Some(wanted) = channels(colour) else { return colour };
    let distance = |candidate: &Color| {
        let pairs = channels(*candidate).into_iter().flatten().zip(wanted).zip([2, 4, 3]);
        pairs.map(|((one, other), weight)| weight * u32::from(one.abs_diff(other)).pow(2)).sum::<u32>()
    };
    (16..=255).map(Color::Indexed).min_by_key(distance).unwrap_or(colour)
}

/// As WCAG defines it, from 0 to 1.
pub fn luminance(colour: Color) -> Option<f32> {
    let linear = |channel: u8| match f32::from(channel) / 255.0 {
        low @ ..=0.04045 => low / 12.92,
        high => ((high + 0.055) / 1.055).powf(2.4),
    };
    Some(channels(colour)?.into_iter().zip([0.2126, 0.7152, 0.0722]).map(|(one, weight)| linear(one) * weight).sum())
}
