//! `signoff.toml`, apart from its commands: what it asks of verifiers, evidence and the hook, and its risk paths.

use crate::project::evidence::Need;
use crate::project::settings::Settings;
use crate::scan::tamper::report::{Reporter, quoted};

/// A side that does not load is a `CONFIG` finding, and blocks as that.
pub fn compare(old: &str, new: &str, out: &mut Reporter) {
    let (was, Ok(now)) = (Settings::parse("", old).unwrap_or_default(), Settings::parse("", new)) else { return };
    let mut hosts: Vec<_> = now.verifiers.slots.iter().map(|slot| slot.host).collect();
    for host in was.verifiers.slots.iter().map(|slot| slot.host) {
        match hosts.iter().position(|kept| *kept == host) {
            Some(kept) => _ = hosts.swap_remove(kept),
            None => {
                _ = out.raise(&format!("slot {host}"), &host.to_string(), format!("the {host} verifier loses its slot"))
            }
        }
    }
    for folder in now.verifiers.writable.iter().filter(|folder| !was.verifiers.writable.contains(folder)) {
        out.raise(folder, folder, format!("verifiers may write to {}", quoted(folder)));
    }
    if (was.evidence.audience, now.evidence.audience) == (Need::Required, Need::Optional) {
        out.raise("audience", "audience", "audience evidence becomes optional".into());
    }
    for (key, before, after) in [
        ("minimum_responses", was.evidence.minimum_responses.0, now.evidence.minimum_responses.0),
        ("max_blocks", was.hook.max_blocks, now.hook.max_blocks),
    ] {
        if after < before {
            out.raise(key, key, format!("`{key}` goes from {before} to {after}"));
        }
    }
    let (before, after) = (risk_paths(old), risk_paths(new));
    for path in before.iter().filter(|path| !after.contains(path)) {
        out.raise(path, path, format!("{} is no longer a risk path", quoted(path)));
    }
}

fn risk_paths(text: &str) -> Vec<String> {
    let risk = text.parse::<toml::Table>().ok().and_then(|mut file| file.remove("risk"));
    let lists = risk.as_ref().and_then(toml::Value::as_table).into_iter().flat_map(|items| items.values());
    lists.filter_map(toml::Value::as_array).flatten().filter_map(|path| Some(path.as_str()?.to_owned())).collect()
}
