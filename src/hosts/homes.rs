//! Where each host keeps its data.

use std::env;
use std::path::{Path, PathBuf};

/// A host that is `None` is not looked for, so `Homes::default()` finds nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Homes {
    /// Holds `projects/` and `sessions/`.
    pub claude: Option<PathBuf>,
    /// Holds `sessions/`.
    pub codex: Option<PathBuf>,
    /// The database file.
    pub opencode: Option<PathBuf>,
    /// The sessions folder itself.
    pub pi: Option<PathBuf>,
    /// The temporary folder in which Pi's sub-agents are logged.
    pub pi_subagents: Option<PathBuf>,
}

impl Homes {
    /// As the hosts themselves would choose, from `HOME` and their own variables.
    pub fn from_env() -> Self {
        let logs = env::temp_dir().join(format!("pi-subagents-{}", rustix::process::getuid().as_raw()));
        Self {
            pi_subagents: Some(logs),
            ..Self::chosen(|name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from))
        }
    }

    /// The default places under one home folder.
    pub fn under(home: &Path) -> Self {
        Self::chosen(|name| (name == "HOME").then(|| home.to_owned()))
    }

    fn chosen(variable: impl Fn(&str) -> Option<PathBuf>) -> Self {
        let or_home = |name, default| variable(name).or_else(|| Some(variable("HOME")?.join(default)));
        let database = variable("OPENCODE_DB").unwrap_or_else(|| "opencode.db".into());
        let data = or_home("XDG_DATA_HOME", ".local/share");
        Self {
            claude: or_home("CLAUDE_CONFIG_DIR", ".claude"),
            codex: or_home("CODEX_HOME", ".codex"),
            opencode: if database.is_absolute() {
                Some(database)
            } else {
                data.map(|data| data.join("opencode").join(database))
            },
            pi: variable("PI_CODING_AGENT_SESSION_DIR")
                .or_else(|| Some(or_home("PI_CODING_AGENT_DIR", ".pi/agent")?.join("sessions"))),
            pi_subagents: None,
        }
    }
}
