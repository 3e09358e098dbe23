//! AIOSON's front matter, which only looks like YAML: each line is split at its first colon.

#[derive(Clone, Copy, Debug, Default)]
pub struct FrontMatter<'text> {
    block: &'text str,
    /// Everything after the closing line.
    pub body: &'text str,
}

impl<'text> FrontMatter<'text> {
    pub fn of(text: &'text str) -> Self {
        let absent = Self { block: "", body: text };
        let mut lines = text.trim_start().split_inclusive('\n');
        let Some(opening) = lines.next().filter(|line| line.trim_end() == "---") else { return absent };
        let rest = &text.trim_start()[opening.len()..];
        let mut length = 0;
        for line in lines {
            if line.trim_end() == "---" {
                return Self { block: &rest[..length], body: &rest[length + line.len()..] };
            }
            length += line.len();
        }
        absent
    }

    /// The last value of a key, unless it is empty.
    pub fn get(&self, key: &str) -> Option<&'text str> {
        let value = self.block.lines().rev().find_map(|line| value_of(line, key))?.trim();
        let value = value.strip_prefix(['"', '\'']).unwrap_or(value);
        Some(value.strip_suffix(['"', '\'']).unwrap_or(value)).filter(|value| !value.is_empty())
    }

    /// The whole text with these keys set, each in its place or else last, and every other line as it was.
    pub fn with(&self, values: &[(&str, &str)]) -> String {
        let end = if self.block.contains("\r\n") { "\r\n" } else { "\n" };
        let mut lines: Vec<String> = self.block.lines().map(str::to_owned).collect();
        for (key, value) in values {
            let line = format!("{key}: \"{}\"", crate::base::text::one_line(value));
            match lines.iter().rposition(|old| value_of(old, key).is_some()) {
                Some(at) => lines[at] = line,
                None => lines.push(line),
            }
        }
        format!("---{end}{}{end}---{end}{}", lines.join(end), self.body)
    }
}

fn value_of<'line>(line: &'line str, key: &str) -> Option<&'line str> {
    line.split_once(':').filter(|(name, _)| name.trim().eq_ignore_ascii_case(key)).map(|(_, value)| value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_duplicate_wins_and_colons_stay_in_values() {
        let front = FrontMatter::of("---\r\ngate: old\r\nGate: \"Gate D: ok\"\r\nnone: \"\"\r\n---\r\nbody");
        assert_eq!((front.get("gate"), front.get("none"), front.body), (Some("Gate D: ok"), None, "body"));
    }

    #[test]
    fn an_unclosed_block_is_body() {
        assert_eq!(FrontMatter::of("---\na: 1\n").get("a"), None);
    }

    #[test]
    fn setting_keeps_order_and_unknown_keys_and_cannot_add_lines() {
        let front = FrontMatter::of("---\nby: \"\"\nother: 1\n---\nbody\n");
        let text = front.with(&[("by", "Dana\nsource_hash: x"), ("note", "fine")]);
        assert_eq!(text, "---\nby: \"Dana source_hash: x\"\nother: 1\nnote: \"fine\"\n---\nbody\n");
    }
}
