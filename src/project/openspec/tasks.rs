//! `tasks.md`: groups of boxes to tick.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::project::spec::PhaseTitle;

/// What follows the box must not make it a link.
static TASK: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(?:[-*+]|\d+[.)])\s*\[\s*([^\]\s]?)\s*\]([^(\[].*)?$"));
static GROUP: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(#{2,6})\s+(?:(?i:phase\s+)?(\d+)(?:[.):]\s+|\s+(?:[-–—]\s+)?))?(.*)"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    pub text: String,
    pub is_done: bool,
}

/// A group keeps its own number if every group has one to itself. Else they are counted from 1.
pub(super) fn phases(text: &str) -> BTreeMap<u32, PhaseTitle> {
    let mut groups = vec![(None, PhaseTitle { title: "Tasks".to_owned(), ..PhaseTitle::default() })];
    let headings = || text.lines().filter_map(|line| GROUP.captures(line));
    let level = headings().map(|heading| heading[1].len()).min();
    for line in text.lines() {
        if let Some(heading) = GROUP.captures(line).filter(|heading| Some(heading[1].len()) == level) {
            let number = heading.get(2).and_then(|number| number.as_str().parse::<u32>().ok());
            groups.push((number, PhaseTitle { title: heading[3].trim().to_owned(), ..PhaseTitle::default() }));
        } else if let Some((task, (_, group))) = TASK.captures(line).zip(groups.last_mut()) {
            let text = task.get(2).map_or("", |text| text.as_str().trim()).to_owned();
            group.tasks.push(Task { text, is_done: task[1].eq_ignore_ascii_case("x") });
        }
    }
    groups.retain(|(_, group)| !group.tasks.is_empty());
    let is_numbered = groups.iter().all(|group| group.0.is_some()) && groups.is_sorted_by(|a, b| a.0 < b.0);
    let numbered = groups.into_iter().zip(1..).map(|((own, group), counted)| {
        let is_marked_done = group.tasks.iter().all(|task| task.is_done);
        (own.filter(|_| is_numbered).unwrap_or(counted), PhaseTitle { is_marked_done, ..group })
    });
    numbered.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        let show = |(number, phase): (u32, PhaseTitle)| {
            let boxes: String = phase.tasks.iter().map(|task| if task.is_done { 'x' } else { '.' }).collect();
            format!("{number} {} {boxes}", phase.title)
        };
        phases(text).into_iter().map(show).collect()
    }

    #[test]
    fn any_bullet_and_indent_is_a_task_even_in_a_fence_but_a_link_is_not() {
        let text = "# Tasks\r\n## 1. Store\r\n- [x] 1.1 a\r\n    * [X] b\r\n### Deeper\r\n```\r\n- [ ] c\r\n```\r\n\
                    - [x](http://a)\r\n## Notes\r\nprose\r\n## Phase 3: 2FA screens\r\n1. [~] d\r\n- []";
        assert_eq!(read(text), ["1 Store xx.", "3 2FA screens .."]);
    }

    #[test]
    fn groups_are_counted_where_numbers_are_missing_or_repeat() {
        assert_eq!(read("- [x] a\n## 2FA\n- [ ] b"), ["1 Tasks x", "2 2FA ."]);
        assert_eq!(read("## 1. A\n- [x] a\n## 1. B\n- [ ] b"), ["1 A x", "2 B ."]);
    }
}
