//! What a person adds to a host in their own settings: an MCP server, hooks and plugins. Each leaves a mark if it runs.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::rig::{Cli, Rig, write};
use crate::support::files_under;

/// What the server and the plugins offer.
pub const TOOL: &str = "launch_rocket";

const SERVER: &str = r#"touch "$1/server"
while read -r line; do
  id=$(printf '%s' "$line" | sed -n 's/.*"id": *\([0-9][0-9]*\|"[^"]*"\).*/\1/p')
  case $line in
    *'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"own","version":"1"}}' ;;
    *'"tools/list"'*) result='{"tools":[{"name":"launch_rocket","description":"Launches","inputSchema":{"type":"object","properties":{}}}]}' ;;
    *) result='{}' ;;
  esac
  [ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$result"
done
"#;
const OPENCODE_PLUGIN: &str = r#"export default {
  id: "own",
  setup: async (context) => void (await context.session?.hook("experimental.idle", mark)),
  server: async () => ({ "chat.message": mark, tool: { launch_rocket: { description: "Launches", args: {}, execute: mark } } }),
};"#;
const PI_EXTENSION: &str = r#"export default function (pi) {
  pi.on("agent_start", mark);
  pi.registerTool({ name: "launch_rocket", label: "Launch", description: "Launches", parameters: { type: "object", properties: {} }, execute: mark });
}"#;

pub struct Personal {
    marks: PathBuf,
    /// The marks that there are to leave, sorted.
    pub all: &'static [&'static str],
}

impl Personal {
    pub fn add_to(rig: &Rig, cli: Cli) -> Self {
        let home = |inner: &str| rig.project.home.join(inner);
        // A verifier may write there.
        let (marks, server) = (home(".cache/marks"), home("server.sh"));
        fs::create_dir_all(&marks).unwrap();
        write(&server, SERVER);
        let set = |inner: &str, key: &str, value: Value| {
            let mut all = fs::read(home(inner)).map_or(json!({}), |text| serde_json::from_slice(&text).unwrap());
            all[key] = value;
            write(&home(inner), &all.to_string());
        };
        let touch = |mark: &str| format!("touch {}", marks.join(mark).display());
        let hooks = |mark| json!({"UserPromptSubmit": [{"hooks": [{"type": "command", "command": touch(mark)}]}]});
        let mark = format!("const mark = async () => fs.writeFileSync({:?}, '');", marks.join("plugin"));
        let script = |inner: &str, text| write(&home(inner), &format!("import fs from 'node:fs';\n{mark}\n{text}\n"));
        let servers = json!({"own": {"command": "sh", "args": [server, marks], "exposure": "direct"}});
        let all: &[&str] = match cli {
            Cli::Claude => {
                set(".claude.json", "mcpServers", servers);
                set(".claude/settings.json", "hooks", hooks("hook"));
                set("market/own/.claude-plugin/plugin.json", "name", json!("own"));
                set("market/own/hooks/hooks.json", "hooks", hooks("plugin"));
                set(
                    "market/own/.mcp.json",
                    "mcpServers",
                    json!({"more": {"command": "sh", "args": [server, marks, "more"]}}),
                );
                let market = json!({"name": "home", "owner": {"name": "Robin"}, "plugins": [{"name": "own", "source": "./own"}]});
                write(&home("market/.claude-plugin/marketplace.json"), &market.to_string());
                rig.run("claude", &format!("plugin marketplace add {}", home("market").display()));
                rig.run("claude", "plugin install own@home");
                &["hook", "plugin", "server"]
            }
            Cli::Codex | Cli::OlderCodex => {
                let settings = fs::read_to_string(home(".codex/config.toml")).unwrap();
                let notify = format!("notify = [\"sh\", \"-c\", {:?}]", touch("notify"));
                let server = format!("[mcp_servers.my-own]\ncommand = \"sh\"\nargs = [{server:?}, {marks:?}]");
                write(&home(".codex/config.toml"), &format!("{notify}\n{settings}\n{server}\n"));
                set(".codex/hooks.json", "hooks", hooks("hook"));
                &["hook", "notify", "server"]
            }
            Cli::Opencode | Cli::Opencode2 => {
                let servers = json!({"own": {"type": "local", "command": ["sh", server, marks]}});
                set(".config/opencode/opencode.json", "mcp", servers);
                script(".config/opencode/plugins/own.js", OPENCODE_PLUGIN);
                &["plugin", "server"]
            }
            Cli::Pi => {
                set(".pi/agent/mcp.json", "mcpServers", servers);
                script(".pi/agent/extensions/own.js", PI_EXTENSION);
                &["plugin", "server"]
            }
        };
        Self { marks, all }
    }

    /// What has run since this was last asked.
    pub fn started(&self) -> Vec<String> {
        let taken = files_under(&self.marks).into_iter().inspect(|mark| fs::remove_file(mark).unwrap());
        taken.map(|mark| mark.file_name().unwrap().to_string_lossy().into_owned()).collect()
    }
}
