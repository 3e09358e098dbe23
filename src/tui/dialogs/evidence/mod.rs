//! Waiving a stage, recording a response or a score, importing and comparing.
