//! Pure functions from facts to conclusions.

pub mod baseline;
pub mod facts;
pub mod gate;
pub mod inbox;
pub mod owner_summary;
pub mod phases;
pub mod plan;
pub mod provenance;
pub mod rulebook;
pub mod scanned;
pub mod standing;
pub mod timeline;
pub mod tier;
pub mod claims;
