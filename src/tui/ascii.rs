//! A finished frame in ASCII alone, for a terminal or a font that has nothing more.

use ratatui::buffer::Buffer;
use unicode_normalization::UnicodeNormalization;

/// Each sign that tells a state keeps one of its own.
const SIGNS: [(&str, char); 21] = [
    ("✓✔✅╭╮╰╯┌┐└┘├┤┬┴┼", '+'),
    ("✗✘×", 'x'),
    ("─━−–—·", '-'),
    ("│┃↕", '|'),
    ("▌▸▶→›❯≥", '>'),
    ("←‹≤", '<'),
    ("↑▲", '^'),
    ("↓▼▾", 'v'),
    ("◆", '?'),
    ("◇◧◐", ':'),
    ("●•✎", '*'),
    ("○□", 'o'),
    ("■█", '#'),
    ("≈…⋯", '~'),
    ("↻⇄", '@'),
    ("⊘", '/'),
    ("▁▂", '_'),
    ("▃▄", '.'),
    ("▅▆▇", '='),
    ("“”", '"'),
    ("‘’", '\''),
];

pub fn flatten(buffer: &mut Buffer) {
    for cell in buffer.content.iter_mut().filter(|cell| !cell.symbol().is_ascii()) {
        let first = cell.symbol().chars().next().unwrap_or(' ');
        let sign = SIGNS.iter().find(|(signs, _)| signs.contains(first)).map(|sign| sign.1);
        let unaccented = cell.symbol().nfkd().next().filter(char::is_ascii);
        cell.set_char(sign.or(unaccented).unwrap_or('?'));
    }
}
