//! Launching a verifier through an agent host's own command line.
