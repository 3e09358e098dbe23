//! Python's type hints in signatures. They name locks, keys and the like without doing anything with them.

use std::ops::Range;

use crate::source::Outline;

/// A longer signature is left as it is.
const LONGEST: usize = 2000;

/// A hint that calls something, as `Annotated[User, Depends(admin)]` does, is code.
pub fn in_signatures(outline: &Outline) -> Vec<Range<usize>> {
    let code = outline.code().as_bytes();
    let mut hints = Vec::new();
    for function in outline.functions() {
        let (mut depth, mut start) = (0_usize, None);
        for (at, &byte) in code.iter().enumerate().skip(function.offset).take(LONGEST) {
            match (byte, depth) {
                (b',' | b'=' | b')', 1) | (b':', 0) => hints.extend(start.take().map(|start| start..at)),
                (b':', 1) | (b'-', 0) => start = Some(at),
                (b'(', _) => start = None,
                _ => {}
            }
            match byte {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                b':' | b'\n' if depth == 0 => break,
                _ => {}
            }
        }
    }
    hints
}
