//! Which verifiers are called for, and what follows from their reports.

mod agenda;
mod called;
mod correction;
mod courses;
mod errand;
mod extras;
mod items;
mod missing;
pub mod models;
pub mod panel;
pub mod reading;
mod requirements;
mod roster;
mod writers;

pub use self::agenda::{Agenda, agenda};
pub use self::called::{Called, Launch, final_slots, is_specialist};
pub use self::correction::{Step, run_of};
pub use self::courses::{accepted_in_verdict, spent};
pub use self::errand::Errand;
pub use self::items::{items, row_key, send_back};
pub use self::missing::{is_superseded, missing};
pub use self::requirements::{Requirement, requirements};
pub use self::roster::{Member, Request, Status, open_blockers, roster};
pub use self::writers::writers_correction;
