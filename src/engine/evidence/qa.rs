//! Running an external QA command against a product that is already being served.

use std::net::IpAddr;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use color_eyre::eyre::{OptionExt, Result, WrapErr, bail, ensure, eyre};
use serde_json::Value;

use crate::base::{clock, files, text};
use crate::engine::{Engine, Job, Progress};
use crate::project::evidence::import::{self, qa};
use crate::project::evidence::{Evidence, Flow, Results};
use crate::run::deny;
use crate::run::process::{self, Ending, Heard};

const TIMEOUT_SECONDS: u64 = 600;

#[derive(Clone, Debug, Default)]
pub struct QaRequest {
    /// `None` is the project's `qa_command`.
    pub command: Option<String>,
    pub base_url: String,
    pub loop_id: String,
    pub goal: String,
    pub route: Option<String>,
    pub auth_mode: Option<String>,
    pub storage_state: Option<PathBuf>,
    pub allows_remote: bool,
    pub timeout_seconds: Option<u64>,
}

impl QaRequest {
    /// The command that it would run, if it may.
    pub fn checked(&self, configured: Option<&String>) -> Result<String> {
        let command =
            self.command.as_ref().or(configured).map(|command| command.trim()).filter(|text| !text.is_empty());
        let command =
            command.ok_or_eyre("name the QA command, or set `qa_command` under [evidence] in signoff.toml")?;
        if let Some(reason) = deny::reason(command) {
            bail!("`{command}` is denied: {reason}");
        }
        let url = &self.base_url;
        let host = host_of(url).ok_or_else(|| eyre!("`{url}` is no base URL; write it like http://localhost:3000"))?;
        let is_loopback = host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
        ensure!(is_loopback || self.allows_remote, "{host} is not on this machine; pass --allow-remote if you mean it");
        // A runner resolves the route against the base, where `//host` would lead elsewhere.
        let is_path = |route: &String| {
            route.starts_with('/') && !route.starts_with("//") && !route.contains(|c: char| c == '\\' || c.is_control())
        };
        ensure!(self.route.as_ref().is_none_or(is_path), "a route is a path that starts with one /");
        ensure!(!self.loop_id.trim().is_empty() && !self.goal.trim().is_empty(), "a flow needs a name and a goal");
        Ok(command.to_owned())
    }
}

/// Strict, so that no runner can read another host out of the same text.
fn host_of(url: &str) -> Option<String> {
    let pattern = r"(?i)^https?://(?:([a-z0-9._-]+)|\[([0-9a-f:]+)\])(?::[0-9]{1,5})?(?:/\S*)?$";
    let parts = regex::Regex::new(pattern).expect("the pattern is valid").captures(url)?;
    Some(parts.get(1).or(parts.get(2))?.as_str().to_lowercase())
}

impl Engine {
    /// Says what was recorded, and whether it passed.
    pub fn run_qa(&mut self, request: &QaRequest, job: &Job) -> Result<(String, bool)> {
        let (facts, seal) = self.sealed()?;
        let layout = &facts.state.layout;
        let line = request.checked(facts.state.settings.evidence.qa_command.as_ref())?;
        let folder = layout.state_path(&format!("local/qa/{}", clock::stamp(jiff::Timestamp::now())));
        let mut log = layout.writer()?.create(&format!("{folder}/output.log"))?;
        let mut command = Command::new("/bin/sh");
        command.current_dir(&layout.root).args(["-c", &format!("{line} \"$@\""), "sh"]);
        command.args(["--base-url", &request.base_url, "--loop-id", &request.loop_id, "--goal", &request.goal]);
        command.arg("--artifact-dir").arg(layout.root.join(&folder));
        command.args(["--auth-mode", request.auth_mode.as_deref().unwrap_or("none")]);
        command.args(request.route.iter().flat_map(|route| ["--route", route]));
        if let Some(path) = &request.storage_state {
            command.arg("--storage-state").arg(std::path::absolute(path)?);
        }
        job.step(&format!("{line}: {}", request.goal))?;
        let seconds = request.timeout_seconds.unwrap_or(TIMEOUT_SECONDS);
        let (mut output, timeout) = (Vec::new(), Some(Duration::from_secs(seconds)));
        let ending = process::run(command, b"", timeout, &job.cancel, |heard| {
            let (Heard::Output(bytes) | Heard::Errors(bytes)) = heard else { return };
            job.tell(Progress::Output(bytes));
            std::io::Write::write_all(&mut log, bytes).ok();
            if matches!(heard, Heard::Output(_)) && (output.len() as u64) < files::READ_LIMIT {
                output.extend_from_slice(bytes);
            }
        });
        let results = match ending.wrap_err_with(|| format!("cannot run `{line}`"))? {
            Ending::Exit(code) => result_in(&text::decode(&output), request).map_err(|cause| {
                eyre!("`{line}` exited with {code} and {cause}; its output is in {folder}/output.log")
            })?,
            Ending::TimedOut => bail!("`{line}` was stopped after {seconds} s; raise --timeout"),
            Ending::Cancelled => bail!("it was cancelled"),
        };
        let flow =
            Flow::new(qa::EXTERNAL, &request.base_url, request.route.as_deref().unwrap_or_default(), &request.goal);
        let seal = Some(self.sealed()?.1).filter(|now| *now == seal);
        let results = Results { flow, source: import::detail(&line), seal, ..results };
        let is_pass = results.is_pass() && results.seal.is_some();
        Ok((self.record_import(None, Evidence::Results(results))?, is_pass))
    }
}

/// The first line that starts with `{`, whatever the exit code. It is filed under the flow that was asked for.
fn result_in(output: &str, request: &QaRequest) -> Result<Results, String> {
    let line = output.lines().find(|line| line.trim_start().starts_with('{')).ok_or("printed no line of JSON")?;
    let mut result: Value = serde_json::from_str(line).map_err(|error| format!("printed invalid JSON ({error})"))?;
    result["loop_id"] = request.loop_id.as_str().into();
    qa::read(result).map_err(|cause| format!("its result {cause}"))
}

#[cfg(test)]
mod tests {
    use super::host_of;

    #[test]
    fn the_host_is_read_only_from_a_plain_url() {
        for (url, host) in [("HTTP://LocalHost:3000/a?b", "localhost"), ("https://[::1]:8", "::1")] {
            assert_eq!(host_of(url).as_deref(), Some(host));
        }
        for url in ["localhost:3000", "http://localhost@shop.invalid", "http://localhost\\.shop.invalid", "file:///a"] {
            assert_eq!(host_of(url), None, "{url}");
        }
    }
}
