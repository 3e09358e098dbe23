//! Our parsers, on real files with seeded damage. `FUZZ_SECONDS=120` gives each target that long, from a new seed.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use signoff::base::text::decode;
use signoff::base::user_folders::UserFolders;
use signoff::engine::{Engine, Options};
use signoff::hosts::report::{Report, Task, WriterReport, risk_lines};
use signoff::judge::{evidence, owner_summary, timeline};
use signoff::live::Snapshot;
use signoff::project::{evidence::import, plan_commands, verdict};
use signoff::run::{deny, failures};
use signoff::scan::surface::{Uses, added};

use crate::support::{Project, files_under, fixture};

const ROUNDS: usize = 150;
const MARKS: [&str; 34] = [
    "\n",
    "\r\n",
    "\r",
    "\0",
    "\t",
    "\u{feff}",
    "é",
    "İ",
    "𝒳",
    "\u{202e}",
    "`",
    "```",
    "|",
    "\\",
    "\"",
    "'",
    "---\n",
    "## ",
    "- ",
    ":",
    "$(",
    "${",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "<",
    "/*",
    "null",
    "-1",
    "99999999999999999999",
    "../",
];

fn damaged(random: &mut TestRng, seed: &[u8], other: &[u8]) -> Vec<u8> {
    let mut bytes = seed.to_vec();
    for _ in 0..random.random_range(1..6) {
        let mut span = |within: &[u8]| {
            let start = random.random_range(0..=within.len());
            start..within.len().min(start + [0, 1, 3, 12, 80][random.random_range(0..5)])
        };
        let (place, piece) = (span(&bytes), span(other));
        match random.random_range(0..10) {
            0 => bytes.truncate(place.start),
            1 => drop(bytes.splice(place, [random.random::<u8>()])),
            2..=4 => drop(bytes.splice(place, other[piece].iter().copied())),
            _ => drop(bytes.splice(place, MARKS[random.random_range(0..MARKS.len())].bytes())),
        }
    }
    bytes
}

/// `target` gets the path of the file that the input was made from. An input that makes it panic is kept.
fn fuzz(folders: &[&Path], mut target: impl FnMut(&Path, &[u8])) {
    let files =
        folders.iter().flat_map(|folder| files_under(folder)).filter(|path| !path.iter().any(|part| part == ".git"));
    let seeds: Vec<_> =
        files.map(|path| (std::fs::read(&path).unwrap(), path)).filter(|(bytes, _)| bytes.len() < 1 << 16).collect();
    let allowed = std::env::var("FUZZ_SECONDS").ok().map(|seconds| Duration::from_secs(seconds.parse().unwrap()));
    let mut seed = [3; 32];
    allowed.iter().for_each(|_| getrandom::fill(&mut seed).unwrap());
    let (mut random, started) = (TestRng::from_seed(RngAlgorithm::ChaCha, &seed), Instant::now());
    let rounds =
        (0..).take_while(|round| allowed.map_or(*round < ROUNDS, |allowed| started.elapsed() < allowed)).map(|_| {
            let [(own, path), (other, _)] = [(); 2].map(|()| &seeds[random.random_range(0..seeds.len())]);
            let input = damaged(&mut random, own, other);
            if catch_unwind(AssertUnwindSafe(|| target(path, &input))).is_err() {
                let kept = tempfile::NamedTempFile::new().unwrap().keep().unwrap().1;
                std::fs::write(&kept, input).unwrap();
                panic!("{}, made from {}, causes a panic", kept.display(), path.display());
            }
        });
    println!("{} inputs", rounds.count());
}

#[test]
fn reports_commands_and_imported_results() {
    fuzz(
        &[&fixture("transcripts/reports"), &fixture("evidence"), &fixture("tamper"), &fixture("tea-shop")],
        |_, bytes| {
            let text = decode(bytes);
            drop((Report::parse(&text), WriterReport::parse(&text, &Task::parse(&text)), risk_lines(&text)));
            drop((verdict::stated_token(&text), import::read("input", &text), failures::named_in(&text)));
            for line in text.lines().take(40) {
                drop(deny::reason(line));
                assert!(plan_commands::commands_in(line).iter().all(|command| !command.is_empty()));
            }
        },
    );
}

#[test]
fn transcripts() {
    let scratch = tempfile::tempdir().unwrap();
    fuzz(&[&fixture("transcripts")], |path, bytes| {
        let copy = scratch.path().join(path.file_name().unwrap());
        std::fs::write(&copy, bytes).unwrap();
        if let Err(fault) = signoff::hosts::read(&copy) {
            assert!(!fault.remedy.is_empty());
        }
    });
}

#[test]
fn source_code() {
    fuzz(&[&fixture("tier"), &fixture("cases/audit"), &fixture("cases/rules"), &fixture("tamper")], |path, bytes| {
        let text = decode(bytes);
        for extension in
            [path.extension().unwrap_or_default().to_str().unwrap(), "ts", "py", "rs", "rb", "php", "go", "vue"]
        {
            let path = format!("src/a.{extension}");
            let additions = added(&path, None, &text);
            assert!(Uses::of(&additions).within(&path, &text).iter().all(|(_, line)| *line > 0));
        }
    });
}

/// Each file of a project in mid-flight, through everything that is concluded from it.
#[test]
fn a_whole_project() {
    let project = Project::tea_shop();
    project.write(
        ".aioson/config/signoff.toml",
        "[commands]\ntest = { run = \"npm test\", paths = [\"src\"] }\n[risk]\ndata = [\"*.sql\"]\n",
    );
    project.write(".aioson/rules/house.md", crate::support::NO_DIALOGS);
    let (folder, user) = (project.root.clone(), UserFolders::inside(&project.home));
    let mut engine =
        Engine::open(Options { folder, feature: None, base: None, user, homes: Default::default() }).unwrap();
    fuzz(&[&project.root], |path, bytes| {
        let whole = std::fs::read(path).unwrap();
        std::fs::write(path, bytes).unwrap();
        let (facts, change) = engine.measured_afresh().unwrap();
        drop((evidence::stages(&facts), timeline::timeline(&facts.state), owner_summary::moved(&facts.state, &change)));
        assert!(!Snapshot::of(facts).blockers.is_empty());
        std::fs::write(path, whole).unwrap();
    });
}
