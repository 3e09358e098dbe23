//! The files that a project keeps in its state folder, and signoff's own records.

mod layout;

pub use layout::Layout;
