//! Model names: AIOSON's, and those that each host accepts.

use crate::hosts::Host;
use crate::project::verification::HOST_DEFAULT_MODEL;

const CLAUDE_FAMILIES: [&str; 3] = ["opus", "sonnet", "haiku"];

/// The name to give `host`. `None` leaves the choice to it, and a name that we do not know is passed on as it is.
pub fn accepted_by(host: Host, model: &str) -> Option<String> {
    let model = Some(model.trim()).filter(|model| !model.is_empty() && *model != HOST_DEFAULT_MODEL)?;
    Some(match (host, model.split_once('/')) {
        (Host::Claude, Some(("anthropic", bare))) | (Host::Codex, Some(("openai", bare))) => full_name(bare),
        (_, Some(_)) => model.to_owned(),
        (Host::Claude | Host::Codex, None) => full_name(model),
        (Host::Opencode | Host::Pi, None) => {
            maker(model).map_or_else(|| model.to_owned(), |maker| format!("{maker}/{}", full_name(model)))
        }
    })
}

/// `sonnet-4.6` is `claude-sonnet-4-6`.
fn full_name(model: &str) -> String {
    let lower = model.to_lowercase();
    let short = lower.strip_prefix("claude-").unwrap_or(&lower);
    match short.split_once('-') {
        Some((family, _)) if CLAUDE_FAMILIES.contains(&family) => format!("claude-{}", short.replace('.', "-")),
        _ => model.to_owned(),
    }
}

/// The same for one model, whichever host or provider serves it.
pub fn identity(host: Host, model: Option<&str>) -> String {
    match model {
        Some(model) => full_name(model.rsplit('/').next().unwrap_or(model)).to_lowercase(),
        None => format!("{host}'s default"),
    }
}

/// Who makes the model, where its name or its host tells.
pub fn vendor(host: Host, model: Option<&str>) -> Option<&'static str> {
    match (model, host) {
        (Some(model), _) => maker(model),
        (None, Host::Claude) => Some("anthropic"),
        (None, Host::Codex) => Some("openai"),
        (None, _) => None,
    }
}

fn maker(model: &str) -> Option<&'static str> {
    let name = model.rsplit('/').next().unwrap_or(model).to_lowercase();
    match name.split('-').next().unwrap_or_default() {
        family if family == "claude" || CLAUDE_FAMILIES.contains(&family) => Some("anthropic"),
        "gpt" | "codex" | "o1" | "o3" | "o4" => Some("openai"),
        "gemini" => Some("google"),
        _ => None,
    }
}

/// Another vendor's host than `own`, and the model there. A model that only `own` serves is left behind.
pub fn elsewhere(own: Host, model: &str) -> (Host, Option<String>) {
    let other = if own == Host::Codex { Host::Claude } else { Host::Codex };
    let serving = match maker(model) {
        _ if model.contains('/') && own != Host::Opencode => Host::Opencode,
        Some("anthropic") => Host::Claude,
        Some("openai") => Host::Codex,
        Some(_) => Host::Opencode,
        None => other,
    };
    if serving == own { (other, None) } else { (serving, accepted_by(serving, model)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_host_gets_a_name_that_it_accepts() {
        for (host, given, accepted) in [
            (Host::Claude, "sonnet-4.6", Some("claude-sonnet-4-6")),
            (Host::Claude, "Claude-Opus-4.8", Some("claude-opus-4-8")),
            (Host::Claude, "anthropic/opus-4.8", Some("claude-opus-4-8")),
            (Host::Claude, "opus", Some("opus")),
            (Host::Claude, "us.anthropic.claude-opus-4-8-v1:0", Some("us.anthropic.claude-opus-4-8-v1:0")),
            (Host::Codex, "configured-default", None),
            (Host::Codex, "openai/gpt-5.5", Some("gpt-5.5")),
            (Host::Opencode, "sonnet-4.6", Some("anthropic/claude-sonnet-4-6")),
            (Host::Pi, "gpt-5.5", Some("openai/gpt-5.5")),
            (Host::Pi, "openrouter/anthropic/claude-opus-4.8", Some("openrouter/anthropic/claude-opus-4.8")),
        ] {
            assert_eq!(accepted_by(host, given).as_deref(), accepted, "{given}");
        }
    }

    #[test]
    fn an_external_verifier_never_runs_on_the_writers_host() {
        assert_eq!(elsewhere(Host::Claude, "gpt-5.5"), (Host::Codex, Some("gpt-5.5".into())));
        assert_eq!(elsewhere(Host::Claude, "sonnet-4.6"), (Host::Codex, None));
        assert_eq!(elsewhere(Host::Codex, "configured-default"), (Host::Claude, None));
        assert_eq!(elsewhere(Host::Codex, "gemini-3"), (Host::Opencode, Some("google/gemini-3".into())));
    }
}
