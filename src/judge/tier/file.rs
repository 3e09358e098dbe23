//! The risk of one changed file.

use super::changed::{Changed, changed_lines};
use super::reach::Reach;
use super::role::Role;
use super::sheet::Sheet;
use super::{Item, Risk, Sighting, Tier, Weight, content, exports, manifest, mask, reach};
use crate::scan::delta::{Delta, Side};

/// How many risks of one item are kept in case the first ones turn out to be moves.
const KEPT: usize = 64;
/// The same for risks that no move can cancel.
const KEPT_FIXED: usize = 3;
const REGULAR: u32 = 0o100644;
const SUBMODULE: u32 = 0o160000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRisk {
    pub(super) path: String,
    /// The tier if no candidate stands.
    pub(super) floor: Tier,
    /// Gravest first.
    pub(super) candidates: Vec<Candidate>,
    /// The marks of risky lines and of new exports, and whether each was removed.
    pub(super) offers: Vec<(u64, bool)>,
    /// The marks of the names behind the presumed risks.
    pub(super) inner_names: Vec<u64>,
    /// The marks of the names whose use the file adapts.
    pub(super) adapted: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Candidate {
    pub risk: Risk,
    pub weight: Weight,
    pub mark: Option<u64>,
    pub export: Option<String>,
}

impl FileRisk {
    pub fn of(delta: &Delta) -> Self {
        let role = Role::of(delta.path);
        let old_role = delta.renamed_from.map_or(role, Role::of);
        let is_passive = |role, side: Option<Side>| side.is_none_or(|side| is_passive(role, delta.path, side));
        let floor =
            if is_passive(old_role, delta.old) && is_passive(role, delta.new) { Tier::Passive } else { Tier::Medium };
        let (candidates, offers, inner_names, adapted) = Default::default();
        let mut file = Self { path: delta.path.to_owned(), floor, candidates, offers, inner_names, adapted };
        match (is_read(old_role), is_read(role)) {
            (false, false) => {}
            (true, true) if role == old_role => file.read(role, delta),
            // A rename that puts a file to work, or retires it, adds or deletes all of it.
            _ => {
                if is_read(old_role) {
                    file.read(old_role, &Delta { new: None, ..*delta });
                }
                if is_read(role) {
                    file.read(role, &Delta { old: None, ..*delta });
                }
            }
        }
        file
    }

    fn read(&mut self, role: Role, delta: &Delta) {
        let sheets = [(delta.renamed_from.unwrap_or(delta.path), delta.old), (delta.path, delta.new)]
            .map(|(path, side)| Sheet::new(path, side.map_or(Some(""), |side| side.text)?));
        let [Some(old), Some(new)] = sheets else { return self.note_unreadable(role, delta) };
        let sides = [&old, &new];
        let edits = changed_lines(sides, delta.edits);
        let changed: Vec<&Changed> = edits.iter().flatten().collect();
        let every =
            |item, reason| changed.iter().map(|line| line.fixed_sighting(item, Weight::Context, reason)).collect();
        let mut sightings: Vec<Sighting> = match role {
            Role::Requirements => every(Item::Delivery, "changes dependencies"),
            Role::Delivery(reason) => every(Item::Delivery, reason),
            Role::Migration => every(Item::Data, "changes a migration or stored schema"),
            Role::Manifest => manifest::in_manifest(sides, &changed),
            Role::Lock => (changed.iter().filter(|line| !manifest::is_own_version(line.sheet(sides), line.line)))
                .map(|line| line.fixed_sighting(Item::Delivery, Weight::Context, "changes locked dependencies"))
                .take(1)
                .collect(),
            Role::Interface => (changed.iter().filter(|line| line.removed && !is_annotation(old.bare(line.line))))
                .map(|line| line.sighting(Item::Contract, Weight::Plain, "removes or alters part of an interface"))
                .collect(),
            _ => Vec::new(),
        };
        if matches!(role, Role::Code | Role::Settings | Role::Migration | Role::Delivery(_)) {
            sightings.extend(content::sightings(delta.path, sides, &edits));
        }
        self.offers.extend(sightings.iter().filter_map(|sighting| Some((sighting.mark?, sighting.removed))));
        if role == Role::Interface {
            self.offers.extend(changed.iter().filter(|line| !line.removed).map(|line| (line.mark, false)));
        }
        if role == Role::Code && !changed.is_empty() {
            let exports::Comparison { breaks, offered, inner_names } = exports::compare(delta.path, sides, &changed);
            // A declaration, and the code that goes with it, is no caller of itself.
            let is_private = Reach::of(delta.path) == Reach::Private;
            let is_caller = |line: &Changed| is_private || inner_names.is_empty() || line.is_in_kept_body;
            self.adapted = reach::adapted(sides, &changed, is_caller);
            self.inner_names = inner_names;
            sightings.extend(breaks);
            self.offers.extend(offered.into_iter().map(|mark| (mark, false)));
        }
        self.keep(sightings, sides);
    }

    fn keep(&mut self, mut sightings: Vec<Sighting>, sides: [&Sheet; 2]) {
        sightings.sort_by_key(|sighting| (sighting.weight, sighting.removed, sighting.line));
        let mut seen = std::collections::HashSet::new();
        let (mut kept, mut fixed) = ([0; 7], [0; 7]);
        for Sighting { item, weight, line, removed, reason, mark, export } in sightings {
            let slot = usize::from(item.number());
            if fixed[slot] == KEPT_FIXED || !seen.insert((item, line, removed, mark)) {
                continue;
            }
            // Past the limit nothing is known to be a move, so the risk stands.
            let mark = mark.filter(|_| kept[slot] < KEPT);
            kept[slot] += 1;
            fixed[slot] += usize::from(mark.is_none() && (export.is_none() || kept[slot] > KEPT));
            let sheet = sides[usize::from(!removed)];
            let code = mask::shown(sheet.raw(line), sheet.has_bare_values);
            let line = u32::try_from(line + 1).unwrap_or(u32::MAX);
            let risk = Risk { item, file: self.path.clone(), line, removed, reason: mask::bounded(&reason), code };
            self.candidates.push(Candidate { risk, weight, mark, export });
        }
    }

    /// Without lines to read, the file's role still decides.
    fn note_unreadable(&mut self, role: Role, delta: &Delta) {
        let is_submodule = [delta.old, delta.new].iter().flatten().any(|side| side.mode == SUBMODULE);
        let (item, reason) = match role {
            _ if is_submodule => (Item::Delivery, "changes a submodule"),
            Role::Requirements | Role::Manifest | Role::Lock => (Item::Delivery, "changes dependencies"),
            Role::Delivery(reason) => (Item::Delivery, reason),
            Role::Migration => (Item::Data, "changes a migration or stored schema"),
            _ => return,
        };
        let (file, removed) = (self.path.clone(), delta.new.is_none());
        let risk = Risk { item, file, line: 1, removed, reason: reason.to_owned(), code: String::new() };
        self.candidates.push(Candidate { risk, weight: Weight::Context, mark: None, export: None });
    }
}

fn is_read(role: Role) -> bool {
    !matches!(role, Role::State | Role::Document | Role::Image | Role::Inert)
}

fn is_passive(role: Role, path: &str, side: Side) -> bool {
    let has_code = |text: &str| {
        let is_mdx_code = |line: &str| ["import ", "export "].iter().any(|start| line.starts_with(start));
        text.starts_with("#!") || path.to_ascii_lowercase().ends_with(".mdx") && text.lines().any(is_mdx_code)
    };
    match role {
        Role::State => true,
        _ if side.mode != REGULAR => false,
        Role::Document => side.text.is_some_and(|text| !has_code(text)),
        Role::Image => {
            [&b"\x89PNG\r\n\x1a\n"[..], b"\xff\xd8\xff", b"GIF87a", b"GIF89a"]
                .iter()
                .any(|magic| side.bytes.starts_with(magic))
                || side.bytes.starts_with(b"RIFF") && side.bytes.get(8..12) == Some(b"WEBP")
        }
        _ => false,
    }
}

fn is_annotation(line: &str) -> bool {
    let key = line.trim_start_matches([' ', '\t', '"', '-']);
    ["description", "summary", "title", "example", "version"].iter().any(|start| key.starts_with(start))
}
