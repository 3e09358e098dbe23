//! Putting other people's text into Markdown, where it must stay text.

use super::text::{inert, one_line};

/// One line that can stand in a table. Code spans stay, and nothing else in it has any effect.
pub fn escaped(text: &str) -> String {
    let text = one_line(&inert(text));
    let escape = |text: &str, marks: &str| -> String {
        text.chars().flat_map(|c| marks.contains(c).then_some('\\').into_iter().chain([c])).collect()
    };
    const MARKS: &str = "\\`|<>*_[]#&~";
    if text.contains("``") || text.contains("\\|") || text.matches('`').count() % 2 == 1 {
        return escape(&text, MARKS);
    }
    let parts = text.split('`').zip([MARKS, "|"].into_iter().cycle());
    parts.map(|(part, marks)| escape(part, marks)).collect::<Vec<_>>().join("`")
}

/// With no rows, it is the sentence `instead`.
pub fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>, instead: &str) -> String {
    let line = |cells: [String; N]| format!("| {} |\n", cells.join(" | "));
    let body: String = rows.into_iter().map(|row| line(row.map(|cell| escaped(&cell)))).collect();
    match body.is_empty() {
        true => format!("{instead}\n"),
        false => line(header.map(str::to_owned)) + &line(header.map(|_| "---".to_owned())) + &body,
    }
}

pub fn bullets(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    items.into_iter().map(|item| format!("- {}\n", escaped(item.as_ref()))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_cell_or_become_markup() {
        assert_eq!(escaped("`a | b` <img>\n## x | [y](z)"), r"`a \| b` \<img\> \#\# x \| \[y\](z)");
        assert_eq!(escaped("`<b>"), r"\`\<b\>");
    }
}
