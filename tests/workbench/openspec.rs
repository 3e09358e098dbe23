//! openspec
