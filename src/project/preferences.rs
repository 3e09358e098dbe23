//! The person's own keys, theme and alerts.
