use std::fs;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use signoff::hosts::{Follower, Homes};
use tempfile::TempDir;

use crate::support::{Session, append, commands, followed, install};

fn resumed(homes: &Homes, cache: &Path) -> Follower {
    Follower::resumed(homes, Path::new("/repo"), Timestamp::MIN, cache)
}

/// A record that no host knows, long enough to be worth a checkpoint.
fn ballast() -> String {
    format!("{{\"type\":\"ballast\",\"text\":\"{}\"}}\n", "x".repeat(270_000))
}

fn checkpoint(cache: &Path) -> PathBuf {
    fs::read_dir(cache.join("transcripts")).unwrap().next().unwrap().unwrap().path()
}

#[test]
fn a_transcript_resumed_at_any_line_reads_as_it_does_whole() {
    for name in ["claude/lying", "claude/background-agent", "codex/edge", "codex/edge-direct", "pi/edge"] {
        let (folder, homes) = install(name);
        let path = followed(&homes).runs()[0].source.clone();
        let text = fs::read_to_string(&path).unwrap();
        for (cut, _) in text.match_indices('\n').skip(6).step_by(5) {
            let cache = folder.path().join(format!("cache-{cut}"));
            fs::write(&path, format!("{}{}", &text[..=cut], ballast())).unwrap();
            resumed(&homes, &cache);
            assert!(checkpoint(&cache).is_file());
            append(&path, &text[cut + 1..]);
            assert!(resumed(&homes, &cache).runs() == followed(&homes).runs(), "{name} at {cut}");
        }
    }
}

#[test]
fn a_checkpoint_spares_rereading_shows_no_secret_and_dies_with_its_transcript() {
    let home = TempDir::new().unwrap();
    let (homes, cache) = (Homes::under(home.path()), home.path().join("cache"));
    let mut session = Session::new("one", "/repo", 0);
    let path = session.prompt(&"Go. ".repeat(2000)).run("TOKEN=zebra9quartz make", 1, "").save(home.path());
    append(&path, ballast());
    let ran = || commands(&resumed(&homes, &cache).runs()[0]);
    assert_eq!(ran(), ["TOKEN=zebra9quartz make → 1"]);
    assert!(!String::from_utf8_lossy(&fs::read(checkpoint(&cache)).unwrap()).contains("zebra9"));
    assert_eq!(checkpoint(&cache).metadata().unwrap().permissions().mode() & 0o077, 0);

    // Only a reader that went back over the old lines would see this.
    let at = fs::read_to_string(&path).unwrap().find("make").unwrap();
    fs::File::options().write(true).open(&path).unwrap().write_all_at(b"just", at as u64).unwrap();
    session.run("ls", 0, "").save(home.path());
    assert_eq!(ran(), ["TOKEN=zebra9quartz make → 1", "ls → 0"]);
    fs::write(checkpoint(&cache), "torn, and not what was written").unwrap();
    assert_eq!(ran(), ["TOKEN=zebra9quartz just → 1", "ls → 0"]);

    fs::write(&path, Session::new("one", "/repo", 0).run("pwd", 0, "").take() + &ballast().repeat(2)).unwrap();
    assert_eq!(ran(), ["pwd → 0"]);
    assert_eq!(commands(&resumed(&homes, &path.join("no folder")).runs()[0]), ["pwd → 0"]);
}
