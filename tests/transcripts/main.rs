//! Reading, following, judging and searching agents' transcripts.

mod claims;
mod following;
mod recorded;
mod reports;
mod search;
mod support;
