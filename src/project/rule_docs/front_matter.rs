//! The `---` block at the top of a rule document.
//!
//! AIOSON reads it line by line, so blocks in use are often not valid YAML as a whole. Each entry is therefore
//! read as YAML by itself, and as plain text where that fails.

use serde::de::DeserializeOwned;

pub struct FrontMatter<'a> {
    block: &'a str,
    pub is_closed: bool,
}

impl<'a> FrontMatter<'a> {
    /// The front matter, which may be empty, and the body after it.
    pub fn split(text: &'a str) -> (Self, &'a str) {
        let opened = text.trim_start().split_once('\n').filter(|(first, _)| first.trim_end() == "---");
        let Some((_, rest)) = opened else { return (Self { block: "", is_closed: true }, text) };
        let mut length = 0;
        for line in rest.split_inclusive('\n') {
            if line.trim_end() == "---" {
                return (Self { block: &rest[..length], is_closed: true }, &rest[length + line.len()..]);
            }
            length += line.len();
        }
        (Self { block: rest, is_closed: false }, rest)
    }

    pub fn scalar(&self, key: &str) -> Option<String> {
        let entry = self.entry(key)?;
        let plain = || Some(entry.lines().next()?.trim().trim_matches(['"', '\'']).to_owned());
        yaml::<Option<String>>(&entry).unwrap_or_else(plain).filter(|value| !value.is_empty())
    }

    /// A YAML list, or words parted by commas or spaces.
    pub fn list(&self, key: &str) -> Vec<String> {
        let Some(entry) = self.entry(key) else { return Vec::new() };
        let items = yaml::<Vec<String>>(&entry).unwrap_or_else(|| self.scalar(key).into_iter().collect());
        items.iter().flat_map(|item| words(item)).map(str::to_owned).collect()
    }

    /// Pieces of code: one after the key, one in a `|` block, or one on each line after `- `. Code is seldom a valid
    /// YAML scalar, so it is taken as it stands unless it is quoted.
    pub fn code(&self, key: &str) -> Option<Vec<String>> {
        let entry = self.entry(key)?;
        let (first, rest) = entry.split_once('\n').unwrap_or((&entry, ""));
        let unquoted = |text: &str| {
            let is_quoted = ['"', '\''].iter().any(|&quote| text.starts_with(quote) && text.ends_with(quote));
            is_quoted.then(|| yaml(text)).flatten().unwrap_or_else(|| text.to_owned())
        };
        Some(match first.trim() {
            "" => rest
                .lines()
                .filter_map(|line| line.trim().strip_prefix("- "))
                .map(|item| unquoted(item.trim()))
                .collect(),
            "|" | "|-" | ">" | ">-" => yaml::<String>(&entry).into_iter().collect(),
            first => vec![unquoted(first)],
        })
    }

    /// Like [`Self::list`], for items that YAML would misread, such as `*.js`.
    pub fn words(&self, key: &str) -> Vec<String> {
        let entry = self.entry(key).unwrap_or_default();
        let lines = entry.lines().filter_map(|line| line.split(" #").next()).filter(|line| !line.starts_with('#'));
        lines.flat_map(words).filter(|word| *word != "-").map(str::to_owned).collect()
    }

    /// What follows `key:`, with the lines that continue it. The last of a repeated key wins.
    fn entry(&self, key: &str) -> Option<String> {
        let margin = self.block.lines().find(|line| !line.trim().is_empty()).map_or(0, indent);
        let lines: Vec<_> = self.block.lines().collect();
        let (at, first) = lines.iter().enumerate().rev().find_map(|(at, line)| {
            let (name, value) = line.split_once(':')?;
            (indent(line) <= margin && name.trim().trim_matches(['"', '\'']).eq_ignore_ascii_case(key))
                .then_some((at, value))
        })?;
        let continues = |line: &&&str| {
            indent(line) > margin || line.trim().is_empty() || line.trim_start().starts_with(['-', ']', '#'])
        };
        let more = lines[at + 1..].iter().take_while(continues).copied();
        Some(std::iter::once(first).chain(more).collect::<Vec<_>>().join("\n").replace('\t', "  "))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || ",[]\"'".contains(c)).filter(|word| !word.is_empty())
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn yaml<T: DeserializeOwned>(entry: &str) -> Option<T> {
    #[derive(serde::Deserialize)]
    struct Entry<T> {
        value: T,
    }
    serde_saphyr::from_str::<Entry<T>>(&format!("value: {entry}")).ok().map(|entry| entry.value)
}
