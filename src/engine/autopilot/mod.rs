//! The stop hook, and setting a project up for it.
