//! `signoff doctor`

use color_eyre::eyre::Result;
use serde_json::json;

use crate::base::text::capitalised;
use crate::base::user_folders::UserFolders;
use crate::cli::arguments::Global;
use crate::cli::output::{Answer, BAD, FAINT, GOOD, PLAIN, WARNING};
use crate::engine::autopilot::doctor::{self, Health};
use crate::tui::comforts::Comforts;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(global: &Global, _arguments: Arguments) -> Result<Answer> {
    let user = UserFolders::from_env()?;
    let comforts = Comforts::load(&user);
    let all = doctor::examine(global.open(), &user, &comforts.path, &comforts.faults);
    let is_broken = all.iter().any(|diagnosis| diagnosis.health == Health::Broken);
    let mut answer = Answer::new(is_broken, json!({"healthy": !is_broken, "diagnoses": all}));
    for area in all.chunk_by(|one, other| one.area == other.area) {
        answer.heading(&capitalised(area[0].area.word()));
        for diagnosis in area {
            let (mark, style) = match diagnosis.health {
                Health::Ok => ((GOOD, "  ✓ "), PLAIN),
                Health::Absent => ((FAINT, "  · "), FAINT),
                Health::Warning => ((WARNING, "  ! "), PLAIN),
                Health::Broken => ((BAD, "  ✗ "), PLAIN),
            };
            answer.line(&[mark, (style, &diagnosis.finding)]);
            if let Some(remedy) = &diagnosis.remedy {
                answer.line(&[(FAINT, &format!("    {remedy}"))]);
            }
        }
    }
    Ok(answer)
}
