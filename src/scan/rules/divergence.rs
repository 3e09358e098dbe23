//! Whether so much of the tree breaks the rules that they describe a migration, not this change.

use serde::{Serialize, Serializer};

const FEWEST_OFFENDERS: usize = 3;
const LEAST_PERCENT: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Divergence {
    established: bool,
    pub offending_files: usize,
    pub scanned_files: usize,
    #[serde(rename = "ratio", serialize_with = "as_ratio")]
    pub percent: usize,
}

impl Divergence {
    /// An offender is a file with a failing finding from a binding checker.
    pub fn measure(offending_files: usize, scanned_files: usize) -> Option<Self> {
        let percent = (offending_files * 100 + scanned_files / 2).checked_div(scanned_files)?;
        let established = offending_files >= FEWEST_OFFENDERS && offending_files * 100 >= scanned_files * LEAST_PERCENT;
        established.then_some(Self { established, offending_files, scanned_files, percent })
    }
}

/// `0.43`, and `1` rather than `1.0`.
fn as_ratio<S: Serializer>(percent: &usize, serializer: S) -> Result<S::Ok, S::Error> {
    if *percent == 100 { serializer.serialize_u8(1) } else { serializer.serialize_f64(*percent as f64 / 100.0) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_takes_three_files_and_forty_percent() {
        let json = |offending, scanned| serde_json::to_string(&Divergence::measure(offending, scanned)).unwrap();
        assert_eq!(json(3, 7), r#"{"established":true,"offending_files":3,"scanned_files":7,"ratio":0.43}"#);
        assert!(json(5, 5).ends_with(":1}") && json(4, 10).ends_with(":0.4}"));
        assert_eq!([json(2, 2), json(399, 1000), json(0, 0)], ["null"; 3]);
    }
}
