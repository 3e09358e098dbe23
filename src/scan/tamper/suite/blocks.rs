//! How far the statement that starts on a line reaches, going by brackets and indentation.

use std::ops::RangeInclusive;

use crate::base::text::indent;
use crate::source::Outline;

pub type Lines = RangeInclusive<u32>;

pub struct Blocks<'a> {
    pub outline: &'a Outline<'a>,
    /// By line, from 0: the brackets open where it starts, and the last line of its statement.
    depths: Vec<u32>,
    ends: Vec<u32>,
}

impl<'a> Blocks<'a> {
    pub fn new(outline: &'a Outline<'a>) -> Self {
        let (mut depths, mut ends) = (Vec::new(), Vec::new());
        let mut open: Vec<(usize, u32, usize)> = Vec::new();
        let (mut depth, mut last_code) = (0u32, 0);
        for (index, line) in outline.code().split('\n').enumerate() {
            depths.push(depth);
            ends.push(index as u32 + 1);
            let code = line.trim_ascii();
            // A preprocessor line, or the end of a long string, is indented as it pleases.
            let is_aside =
                (code.starts_with('#') && !code.starts_with("#[")) || code.trim_matches(['"', '\'']).is_empty();
            if !is_aside {
                // A brace on its own line opens the statement above, unless it opens the next item of a list.
                let opens_body = code.starts_with('{') && !outline.code_line(last_code).trim_ascii_end().ends_with(',');
                let has_ended = |&mut (_, outer, margin): &mut (usize, u32, usize)| {
                    depth < outer || (depth == outer && indent(line) <= margin && !opens_body)
                };
                while let Some((start, ..)) = open.pop_if(has_ended) {
                    ends[start] = last_code;
                }
                open.push((index, depth, indent(line)));
                last_code = index as u32 + 1;
            }
            for byte in code.bytes() {
                match byte {
                    b'(' | b'[' | b'{' => depth += 1,
                    b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                    _ => {}
                }
            }
        }
        open.into_iter().for_each(|(start, ..)| ends[start] = last_code);
        Self { outline, depths, ends }
    }

    pub fn line_count(&self) -> u32 {
        self.ends.len() as u32
    }

    pub fn end(&self, line: u32) -> u32 {
        self.ends[line as usize - 1]
    }

    pub fn code(&self, line: u32) -> &'a str {
        self.outline.code_line(line).trim_ascii()
    }

    /// The offset where a line starts, or the text ends.
    pub fn offset(&self, line: u32) -> usize {
        self.outline.line_starts().get(line as usize - 1).copied().unwrap_or(self.outline.text().len())
    }

    pub fn is_attribute(&self, line: u32) -> bool {
        let code = self.code(line);
        code.starts_with(['@', '[']) || code.starts_with("#[")
    }

    /// The first line of the attributes and decorators above a declaration.
    pub fn header_start(&self, declaration: u32) -> u32 {
        let depth = self.depths[declaration as usize - 1];
        let (mut start, mut below) = (declaration, declaration);
        for line in (1..declaration).rev().filter(|&line| !self.code(line).is_empty()) {
            let is_inside_arguments = self.depths[line as usize - 1] > depth;
            if !is_inside_arguments && self.is_attribute(line) && !self.code(line).ends_with(['}', ';']) {
                start = line;
            } else if !is_inside_arguments || (below == start && !self.code(line).ends_with([')', ']'])) {
                break;
            }
            below = line;
        }
        start
    }

    /// The declaration that the attribute on this line belongs to.
    pub fn declaration(&self, mut line: u32) -> u32 {
        /// More attributes than any declaration has.
        const MOST: usize = 50;
        for _ in 0..MOST {
            let code = self.code(line);
            let is_alone = self.is_attribute(line) && !code.ends_with(['{', ':']);
            if (!is_alone && !code.is_empty()) || self.end(line) >= self.line_count() {
                break;
            }
            line = self.end(line) + 1;
        }
        line
    }
}
