//! What will be launched, before it spends anything.
