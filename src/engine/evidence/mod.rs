//! Adding evidence, waiving a stage and comparing candidates.
