//! Pipe tables whose columns are found by name.

use super::label;

/// The labels of a table's section and, for each column, of its spellings.
pub struct TableShape<const N: usize> {
    pub name: &'static str,
    pub section: &'static [&'static str],
    pub columns: [&'static [&'static str]; N],
}

#[derive(Clone, Debug, Default)]
pub struct Table<const N: usize> {
    /// In the shape's column order.
    pub rows: Vec<[Cell; N]>,
    /// With one missing, the table has no rows.
    pub missing_columns: Vec<&'static str>,
    /// Rows of another width than the header, which are dropped.
    pub ragged_rows: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cell(pub String);

impl<const N: usize> Table<N> {
    pub fn read(lines: &[&str], shape: &TableShape<N>) -> Self {
        let header_at = lines.windows(2).position(|pair| {
            let (header, rule) = (cells(pair[0]), cells(pair[1]));
            header.len() >= 2 && header.len() == rule.len() && rule.iter().all(|cell| is_delimiter(cell))
        });
        let header: Vec<_> =
            header_at.map_or(Vec::new(), |at| cells(lines[at])).iter().map(|cell| label(cell)).collect();
        let positions =
            shape.columns.map(|spellings| header.iter().position(|name| spellings.contains(&name.as_str())));
        let missing = shape.columns.iter().zip(positions).filter(|(_, at)| at.is_none());
        let mut table =
            Self { rows: Vec::new(), missing_columns: missing.map(|(names, _)| names[0]).collect(), ragged_rows: 0 };
        let Some(header_at) = header_at.filter(|_| table.missing_columns.is_empty()) else { return table };
        for row in lines[header_at + 2..].iter().take_while(|line| line.contains('|')).map(|line| cells(line)) {
            if row.len() == header.len() {
                table.rows.push(positions.map(|at| Cell(at.map(|at| row[at].clone()).unwrap_or_default())));
            } else {
                table.ragged_rows += 1;
            }
        }
        table
    }
}

impl Cell {
    /// AIOSON's cleaning, which drops each outer mark on its own and runs twice.
    pub fn clean(&self) -> &str {
        fn once(text: &str) -> &str {
            let unwrapped = ["`", "**"].iter().fold(text.trim(), |text, mark| {
                let text = text.strip_prefix(mark).unwrap_or(text);
                text.strip_suffix(mark).unwrap_or(text)
            });
            unwrapped.trim()
        }
        once(once(&self.0))
    }

    /// For showing: no emphasis marks at all.
    pub fn plain(&self) -> String {
        self.0.replace('`', "").replace("**", "")
    }

    pub fn is_placeholder(&self) -> bool {
        let label = label(&self.0);
        let words = ["tbd", "todo", "pending", "pendente", "placeholder", "not-discussed", "nao-discutido"];
        // A cell in another script has an empty label, yet says something.
        let says_nothing =
            label.bytes().all(|byte| byte == b'x') && !self.0.contains(|c: char| c.is_alphabetic() && !c.is_ascii());
        says_nothing || words.contains(&label.as_str())
    }

    /// Whether the whole cell is one id such as `CAP-code-01`.
    pub fn is_id(&self, prefix: &str) -> bool {
        let Some((head, groups)) = self.clean().split_once('-') else { return false };
        let is_group = |group: &str| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_alphanumeric());
        head.eq_ignore_ascii_case(prefix) && groups.split('-').all(is_group)
    }

    pub fn same_id(&self, other: &str) -> bool {
        self.clean().eq_ignore_ascii_case(other)
    }

    /// The ids with this prefix that the cell cites, each once and in order.
    pub fn cited(&self, prefix: &str) -> Vec<String> {
        let mut ids: Vec<String> = Vec::new();
        for word in self.0.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').flat_map(|word| word.split("--")) {
            let id = word.trim_matches('-');
            if id.starts_with(prefix)
                && Cell(id.to_owned()).is_id(prefix)
                && !ids.iter().any(|known| known.eq_ignore_ascii_case(id))
            {
                ids.push(id.to_owned());
            }
        }
        ids
    }

    pub fn names_id(&self, prefix: &str, id: &str) -> bool {
        self.same_id(id) || self.cited(prefix).iter().any(|cited| cited.eq_ignore_ascii_case(id))
    }
}

/// As AIOSON would need them: no empty rows, no blank lines inside a table, and three dashes in each delimiter.
pub(super) fn tidied(lines: &[&str]) -> Vec<String> {
    let is_rule = |line: &str| {
        let is_dashes = |cell: &String| cell.contains('-') && cell.trim_matches([':', '-']).is_empty();
        line.contains('|') && cells(line).iter().all(is_dashes)
    };
    let is_blank = |line: &&str| line.trim().is_empty();
    // After a blank line a table goes on only with a piped row that is not the header of another.
    let goes_on = |rest: &[&str]| {
        let mut rest = rest.iter().filter(|line| !is_blank(line));
        let (next, after) = (rest.next(), rest.next());
        next.is_some_and(|next| next.trim_start().starts_with('|')) && !after.is_some_and(|after| is_rule(after))
    };
    let kept = lines.iter().enumerate().filter(|(at, line)| match is_blank(line) {
        true => !lines[at + 1..].first().is_some_and(is_blank) && !goes_on(&lines[*at..]),
        false => !cells(line).iter().all(String::is_empty),
    });
    kept.map(|(_, line)| if is_rule(line) { "|---".repeat(cells(line).len()) + "|" } else { (*line).to_owned() })
        .collect()
}

fn cells(line: &str) -> Vec<String> {
    let line = line.trim();
    let line = line.strip_prefix('|').unwrap_or(line);
    let line = line.strip_suffix('|').filter(|rest| !rest.ends_with('\\')).unwrap_or(line);
    let mut cells = vec![String::new()];
    for (at, piece) in line.split("\\|").enumerate() {
        let mut parts = piece.split('|');
        let open = cells.last_mut().expect("it starts with one cell");
        open.push_str(if at == 0 { "" } else { "|" });
        open.push_str(parts.next().unwrap_or_default());
        cells.extend(parts.map(str::to_owned));
    }
    cells.iter().map(|cell| cell.trim().to_owned()).collect()
}

fn is_delimiter(cell: &str) -> bool {
    let dashes = cell.trim_matches(':');
    dashes.len() >= 3 && dashes.bytes().all(|byte| byte == b'-')
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHAPE: TableShape<2> = TableShape { name: "Test", section: &[], columns: [&["cap", "id"], &["files"]] };

    fn cell(text: &str) -> Cell {
        Cell(text.to_owned())
    }

    #[test]
    fn columns_match_in_any_order_and_ragged_rows_are_counted() {
        let lines = [
            "prose | here",
            "Files | Note | **ID**",
            ":--- | --- | ---:",
            "| a \\| b | | CAP-1 |",
            "x | y",
            "",
            "c | d | e",
        ];
        let table = Table::read(&lines, &SHAPE);
        assert_eq!((table.rows, table.ragged_rows), (vec![[cell("CAP-1"), cell("a | b")]], 1));
    }

    #[test]
    fn a_missing_column_leaves_no_rows() {
        let table = Table::read(&["| CAP | Other |", "| --- | --- |", "| CAP-1 | x |"], &SHAPE);
        assert_eq!((table.rows.len(), table.missing_columns), (0, vec!["files"]));
    }

    #[test]
    fn cleaning_leaves_inner_backticks() {
        assert_eq!(cell("`a.js`, `b.js`").clean(), "a.js`, `b.js");
        assert_eq!(cell("**`a.js`**").clean(), "a.js");
    }

    #[test]
    fn cited_ids_need_an_upper_case_prefix_and_repeat_once() {
        assert_eq!(cell("CAP-a/AC-1, cap-b, `CAP-A`; XCAP-2 CAP-c-01.").cited("CAP"), ["CAP-a", "CAP-c-01"]);
    }
}
