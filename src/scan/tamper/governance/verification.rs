//! `verification.json`, compared by what each setting comes to once defaults apply.

use crate::project::verification::{Enabled, Extent, Policy, Verification, Verifier, VerifierConfig};
use crate::scan::delta::Delta;
use crate::scan::tamper::report::{Reporter, texts};

fn runs(config: &VerifierConfig) -> bool {
    config.enabled == Enabled::Yes || (config.enabled == Enabled::Auto && config.verifier == Verifier::Qa)
}

pub fn compare(delta: &Delta, out: &mut Reporter) {
    if delta.new.is_none() {
        out.raise("deleted", "", "the verification config is deleted".into());
        return;
    }
    let (old, new) = texts(delta);
    let [old, new] = [old, new].map(|text| Verification::from_json(&serde_json::from_str(text).unwrap_or_default()));
    for (name, was, now) in [("rules_check", old.rules, new.rules), ("audit_code", old.audit, new.audit)] {
        if matches!(
            (was.policy, now.policy),
            (Policy::Block, Policy::Advisory) | (Policy::Block | Policy::Advisory, Policy::Off)
        ) {
            out.raise(name, now.policy.word(), format!("the `{name}` gate goes from {} to {}", was.policy, now.policy));
        }
        if (was.extent, now.extent) == (Extent::Full, Extent::Changed) {
            out.raise(&format!("{name} scope"), "scope", format!("`{name}` reads only changed files"));
        }
    }
    if new.skip_on_micro && !old.skip_on_micro {
        out.raise("skip_on_micro", "skip_on_micro", "the phases of a micro feature are no longer verified".into());
    }
    for (was, now) in old.verifiers.iter().zip(&new.verifiers).filter(|(was, _)| runs(was)) {
        let name = was.verifier.word();
        if !runs(now) {
            out.raise(name, "enabled", format!("the {name} verifier is switched off"));
        } else if let Some(lost) = was.triggers.iter().find(|trigger| !now.triggers.contains(trigger)) {
            out.raise(name, lost.word(), format!("{name} no longer verifies at {lost}"));
        } else if was.cross_check.is_some() && now.cross_check.is_none() {
            out.raise(name, "enabled", format!("the {name} verifier loses its cross-check"));
        }
    }
}
