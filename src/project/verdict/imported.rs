//! Reading the Verdict Token of a report written elsewhere.

use super::Token;
use crate::project::markdown::{Document, Reading, label};

const LABEL: &str = "verdict token";
const DECORATION: &[char] =
    &[' ', '\t', '`', '*', '_', '|', ':', '-', '#', '.', '"', '=', '\u{a0}', '“', '”', '—', '–'];

/// The error is a clause about the report. Markdown holds it in its Final Verdict section, and JSON as `token`.
pub fn stated_token(report: &str) -> Result<Token, String> {
    #[derive(serde::Deserialize)]
    struct Json {
        #[serde(alias = "verdict_token", alias = "verdictToken")]
        token: String,
    }
    let stated = match report.trim_start().starts_with('{') {
        true => {
            vec![serde_json::from_str::<Json>(report).map_err(|error| format!("has no one `token` ({error})"))?.token]
        }
        false => stated_in_markdown(&report.replace("\r\n", "\n").replace('\r', "\n"))?,
    };
    match &stated[..] {
        [] => Err("has no Verdict Token in its Final Verdict section".to_owned()),
        [only] => only.parse().map_err(|unknown| format!("has a vague Verdict Token: {unknown}")),
        several => Err(format!("has {} Verdict Tokens", several.len())),
    }
}

/// Quoted and fenced text is some other report's.
fn stated_in_markdown(report: &str) -> Result<Vec<String>, String> {
    let document = Document::new(report, Reading::Intended);
    if document.headings().filter(|(_, level, text)| *level == 2 && label(text).ends_with("final-verdict")).count() > 1
    {
        return Err("has more than one Final Verdict section".to_owned());
    }
    let section = document.section(&["final-verdict"]).ok_or("has no Final Verdict section")?;
    let lines: Vec<_> = section
        .iter()
        .map(|line| line.trim_matches(DECORATION).to_lowercase())
        .filter(|line| !line.is_empty())
        .collect();
    let stated = lines.iter().enumerate().filter_map(|(at, line)| {
        let value = line.strip_prefix(LABEL)?.trim_matches(DECORATION);
        // Under a heading, or in a table of one column, the token is on the next line.
        Some(if value.is_empty() { lines.get(at + 1).map_or("", String::as_str) } else { value }.to_owned())
    });
    Ok(stated.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(section: &str) -> Result<Token, String> {
        stated_token(&format!(
            "# Report\n\nEarlier: Verdict Token: blocked\n\n## 7. Final Verdict\n\n{section}\n\n## 8. Next\n"
        ))
    }

    #[test]
    fn one_token_is_read_however_it_is_set() {
        for section in [
            "Verdict Token: accepted",
            "- **Verdict Token:** `ACCEPTED`\r",
            "| Item | Value |\n|---|---|\n| Verdict Token | accepted |",
            "### Verdict Token\n\naccepted",
            "> Verdict Token: blocked\n\n```\nVerdict Token: blocked\n```\nVerdict Token: accepted.",
        ] {
            assert_eq!(read(section), Ok(Token::Accepted), "{section}");
        }
        assert_eq!(stated_token(r#"{"token": "conditional-accept"}"#), Ok(Token::Conditional));
    }

    #[test]
    fn a_missing_repeated_or_vague_token_is_invalid() {
        for (section, cause) in [
            ("It is accepted.", "has no Verdict Token"),
            ("Verdict Token: accepted\nVerdict Token: accepted", "has 2 Verdict Tokens"),
            ("Verdict Token: seems fine", "vague"),
            ("Verdict Token: accepted or blocked", "vague"),
            ("Verdict Token: accepted\n## Final Verdict\nVerdict Token: blocked", "more than one"),
        ] {
            assert!(read(section).unwrap_err().contains(cause), "{section}");
        }
        assert!(stated_token(r#"{"token": "accepted", "token": "blocked"}"#).is_err());
    }
}
