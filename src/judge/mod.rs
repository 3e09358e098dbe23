//! Pure functions from facts to conclusions.

pub mod facts;
pub mod gate;
pub mod inbox;
pub mod owner_summary;
pub mod phases;
pub mod plan;
pub mod provenance;
pub mod standing;
pub mod timeline;
