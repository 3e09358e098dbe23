//! Opening the person's editor at a line.

use std::path::Path;
use std::process::Command;

use color_eyre::eyre::{Result, WrapErr, ensure, eyre};

use crate::base::paths::file_name;

pub fn open(file: &Path, line: u32) -> Result<()> {
    let editor = ["VISUAL", "EDITOR"]
        .iter()
        .find_map(|name| std::env::var(name).ok().filter(|editor| !editor.trim().is_empty()));
    let editor = editor.unwrap_or_else(|| "vi".to_owned());
    let words = shlex::split(&editor).unwrap_or_default();
    let (program, options) = words.split_first().ok_or_else(|| eyre!("`{editor}` is no command; check $EDITOR"))?;
    let status = Command::new(program).args(options).args(place(program, file, line)).status();
    let status = status.wrap_err_with(|| format!("cannot start `{program}`; set $EDITOR to your editor"))?;
    ensure!(status.success(), "`{program}` ended with {status}");
    Ok(())
}

/// `file` is absolute, so no name can pass for an option.
fn place(program: &str, file: &Path, line: u32) -> Vec<std::ffi::OsString> {
    let mut joined = file.as_os_str().to_owned();
    joined.push(format!(":{line}"));
    match file_name(program) {
        "code" | "code-insiders" | "codium" | "cursor" | "windsurf" => vec!["--goto".into(), joined],
        "subl" | "zed" | "hx" | "helix" => vec![joined],
        _ => vec![format!("+{line}").into(), file.into()],
    }
}
