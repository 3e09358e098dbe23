//! A claim and its evidence, side by side.

use super::ansi;
use super::sheet::Sheet;
use crate::base::text::one_line;
use crate::judge::claims::{Claim, Evidence};
use crate::tui::phrase::say;
use crate::tui::theme::Role;

const OUTPUT_LINES: usize = 6;

impl Sheet {
    pub fn claim(&mut self, claim: &Claim) -> &mut Self {
        let (role, mark) = match claim.evidence {
            Evidence::Confirmed => (Role::Good, "✓"),
            Evidence::Contradicted | Evidence::NotRun => (Role::Bad, "✗"),
            Evidence::Masked => (Role::Warning, "!"),
            Evidence::Stale | Evidence::Unknown => (Role::Faint, "○"),
        };
        self.gap()
            .hang(say(role, format!("{mark} {} ", claim.evidence)).on(Role::Strong), say(Role::Faint, &claim.reason));
        let half = self.width.saturating_sub(5) / 2;
        let (mut said, mut ran) = (Self::new(half), Self::new(half));
        said.wrap(
            say(Role::Faint, "Claimed ")
                .and(Role::Strong, claim.result.map(|result| result.to_string()).unwrap_or_default()),
        );
        match &claim.command {
            Some(command) => said.wrap(say(Role::Code, format!("$ {}", one_line(command)))),
            None => said.text(Role::Text, &claim.text),
        };
        said.last_lines(claim.output.as_deref().unwrap_or_default());
        match &claim.ran {
            Some(real) => {
                let exit = real.exit.map_or("no exit code".to_owned(), |exit| format!("exit {exit}"));
                ran.wrap(say(Role::Faint, "Really ").and(role, exit))
                    .wrap(say(Role::Code, format!("$ {}", one_line(&real.command))))
                    .last_lines(&real.output);
            }
            None => drop(ran.wrap(say(Role::Faint, "Really ").and(role, "no such command on record"))),
        }
        for at in 0..said.lines.len().max(ran.lines.len()) {
            let [left, right] = [&said, &ran].map(|column| column.lines.get(at).cloned().unwrap_or_default());
            self.push(say(Role::Text, "  ").then(left.fitted(half)).and(Role::Border, " │ ").then(right));
        }
        self
    }

    fn last_lines(&mut self, output: &str) {
        for line in output.lines().skip(output.lines().count().saturating_sub(OUTPUT_LINES)) {
            self.wrap(ansi::line(line).clipped(self.width * 3));
        }
    }
}
