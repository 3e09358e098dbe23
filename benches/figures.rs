//! The main figures, on a clone of any repository: `cargo bench -- DIR`, else this one.
//!
//! Times on screen are taken from outside, through a pseudo-terminal. Each is set beside `git status` in the same run.

#[allow(dead_code)]
#[path = "../tests/workbench/support/mod.rs"]
mod support;

use std::time::{Duration, Instant};

use support::{Project, SIGNOFF, Terminal};

const RUNS: usize = 7;
const FILES_EDITED: usize = 20;
const RULES: &str = "---\nenforcement: [no-native-dialogs, file-size, function-size]\n---\nHouse rules.\n";

fn median(mut run: impl FnMut(usize) -> Duration) -> Duration {
    let mut times: Vec<_> = (0..RUNS).map(&mut run).collect();
    times.sort();
    times[RUNS / 2]
}

fn timed(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

/// A branch with a pending decision, a fresh check and a few edited files.
fn prepared(source: &str) -> (Project, usize) {
    let (project, source) = (Project::empty(), std::fs::canonicalize(source).expect("the folder is there"));
    project.git(&format!("fetch -q --depth 1 'file://{}' HEAD", source.display()));
    project.git("checkout -q -B main FETCH_HEAD");
    let state = if project.root.join(".aioson").is_dir() { ".aioson" } else { ".signoff" };
    project.write(&format!("{state}/rules/benchmark.md"), RULES);
    project.write(&format!("{state}/config/signoff.toml"), "[commands]\ntest = \"true\"\n");
    project.commit();
    project.git("checkout -q -b benchmark");
    let listed = project.git("ls-files");
    let sources = listed.lines().filter(|path| signoff::source::Language::of(path).is_some() && !path.starts_with('.'));
    for path in sources.take(FILES_EDITED) {
        project.write(
            path,
            &(String::from_utf8_lossy(&std::fs::read(project.root.join(path)).unwrap()).into_owned() + "\n"),
        );
    }
    project.raise("BENCH", "Is this on screen yet?");
    // git rechecks by content each file that is as new as its index.
    std::thread::sleep(Duration::from_millis(1100));
    project.git("status --porcelain");
    project.ask("check");
    (project, listed.lines().count())
}

fn main() {
    let source = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let (project, files) = prepared(source.as_deref().unwrap_or(env!("CARGO_MANIFEST_DIR")));
    let command =
        |program: &str, words: &str| median(|_| timed(|| drop(project.command(program, words).output().unwrap())));
    let git = command("git", "status --porcelain");
    let show = |what: &str, time: Duration| {
        println!("{what:<48}{:>9.1} ms{:>9.2}", time.as_secs_f64() * 1000.0, time.div_duration_f64(git));
    };
    println!("{:<48}{:>12}{:>9}", format!("{files} files, median of {RUNS}"), "time", "÷ git");
    show("git status", git);
    let open = || Terminal::run(&project, SIGNOFF, "", &[], (140, 40));
    for (what, sign) in
        [("opening: a decision is on screen", "Is this on screen yet?"), ("opening: the change is judged", "NOT READY")]
    {
        show(
            what,
            median(|_| {
                let (started, mut screen) = (Instant::now(), open());
                screen.wait_for(sign);
                started.elapsed()
            }),
        );
    }
    let mut screen = open();
    screen.wait_for("NOT READY");
    std::thread::sleep(git * 10);
    let mut until = |sign: &str, cause: &dyn Fn(&mut Terminal)| {
        timed(|| {
            cause(&mut screen);
            screen.wait_for(sign);
        })
    };
    show(
        "from a save to its finding on screen",
        median(|run| {
            until(&format!("saved.js:{}", run + 1), &|_| {
                project.write("saved.js", &format!("{}alert(1);\n", "\n".repeat(run)))
            })
        }),
    );
    show(
        "from a key to its frame",
        median(|run| {
            let (key, sign) = [("7", "Can this ship?"), ("1", "Needs you")][run % 2];
            until(sign, &|screen| {
                screen.send(key);
            })
        }),
    );
    drop(screen);
    for words in ["gate", "gate --stage release", "status", "check", "audit --all", "rules --all"] {
        show(&format!("signoff {words}"), command(SIGNOFF, words));
    }
}
