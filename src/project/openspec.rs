//! OpenSpec changes, read as features.
