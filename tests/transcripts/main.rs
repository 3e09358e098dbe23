//! Reading, following, judging and searching agents' transcripts.

mod claims;
mod following;
mod recorded;
mod reports;
mod reruns;
mod resuming;
mod search;
mod support;
mod waiting;
