//! Launching verifiers, and recording what they find.
