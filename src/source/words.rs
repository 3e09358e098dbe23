//! Finding identifiers in text.

/// Whether the byte can be part of an identifier. Every non-ASCII character can.
pub fn is_word_byte(byte: u8) -> bool {
    const WORD: [bool; 256] = {
        let mut table = [true; 256];
        let mut byte = 0u8;
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
            byte += 1;
        }
        table
    };
    WORD[byte as usize]
}

/// The length of the identifier that `bytes` starts with.
pub fn word_length(bytes: &[u8]) -> usize {
    bytes.iter().position(|&byte| !is_word_byte(byte)).unwrap_or(bytes.len())
}

/// The identifier that `bytes` ends with.
pub fn last_word(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().rposition(|&byte| !is_word_byte(byte)).map_or(0, |at| at + 1)..]
}

/// The offsets where `word` stands in `text` and is not part of a longer identifier.
pub fn find_word<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let bytes = text.as_bytes();
    let is_edge = |at: usize| !bytes.get(at).is_some_and(|&byte| is_word_byte(byte));
    memchr::memmem::find_iter(bytes, word).filter(move |&at| is_edge(at.wrapping_sub(1)) && is_edge(at + word.len()))
}

/// Every identifier with its offset.
pub fn all_words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(|&byte| is_word_byte(byte))?;
        end = start + word_length(&bytes[start..]);
        Some((start, &text[start..end]))
    })
}
