//! `signoff evidence add`

use std::path::PathBuf;

use color_eyre::eyre::Result;

use crate::cli::arguments::Global;
use crate::cli::job;
use crate::engine::evidence::QaRequest;
use crate::engine::{Engine, Person};

const RUNNING: &str = "Running a QA command";

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("flow").multiple(true).requires("run").conflicts_with("files"))]
pub struct Arguments {
    /// Files given together count as one run
    #[arg(required_unless_present = "run")]
    files: Vec<PathBuf>,
    /// Sign that the responses marked human are from people (a person only)
    #[arg(long, conflicts_with = "run")]
    vouch: bool,
    /// Run this command on one flow, or else `qa_command` under [evidence] in signoff.toml
    #[arg(long, value_name = "COMMAND", requires_all = ["base_url", "loop_id", "goal"], help_heading = RUNNING)]
    run: Option<Option<String>>,
    /// Where the product is being served
    #[arg(long, value_name = "URL", group = "flow", help_heading = RUNNING)]
    base_url: Option<String>,
    /// The flow's name, the same in every rerun
    #[arg(long, value_name = "NAME", group = "flow", help_heading = RUNNING)]
    loop_id: Option<String>,
    /// What a user sets out to do
    #[arg(long, group = "flow", help_heading = RUNNING)]
    goal: Option<String>,
    /// The path to start at, such as /jars
    #[arg(long, group = "flow", help_heading = RUNNING)]
    route: Option<String>,
    /// Passed on to the command [default: none]
    #[arg(long, value_name = "MODE", group = "flow", help_heading = RUNNING)]
    auth_mode: Option<String>,
    /// A browser's saved login, passed on to the command
    #[arg(long, value_name = "FILE", group = "flow", help_heading = RUNNING)]
    storage_state: Option<PathBuf>,
    /// Allow a base URL that is not on this machine
    #[arg(long, group = "flow", help_heading = RUNNING)]
    allow_remote: bool,
    /// When to stop it [default: 600]
    #[arg(long, value_name = "SECONDS", group = "flow", help_heading = RUNNING)]
    timeout: Option<u64>,
}

/// What was recorded, and whether a flow was run and did not pass.
pub fn run(global: &Global, engine: &mut Engine, arguments: Arguments) -> Result<(Vec<String>, bool)> {
    let Some(command) = arguments.run else {
        let paths: Vec<_> = arguments.files.iter().map(|file| global.folder.join(file)).collect();
        return Ok((engine.import(&paths, arguments.vouch.then(Person::present).transpose()?)?, false));
    };
    let request = QaRequest {
        command,
        base_url: arguments.base_url.unwrap_or_default(),
        loop_id: arguments.loop_id.unwrap_or_default(),
        goal: arguments.goal.unwrap_or_default(),
        route: arguments.route,
        auth_mode: arguments.auth_mode,
        storage_state: arguments.storage_state.map(|path| global.folder.join(path)),
        allows_remote: arguments.allow_remote,
        timeout_seconds: arguments.timeout,
    };
    let (added, is_pass) = engine.run_qa(&request, &job::start(global)?)?;
    Ok((vec![added], !is_pass))
}
