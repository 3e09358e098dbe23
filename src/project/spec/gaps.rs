//! Holes in a feature's own documents. They belong to the stage that wrote the document, not to `dev`.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::tables::{CAPABILITIES, CRITERIA, DELIVERY, DELTA, PROMISES};
use super::{Action, Scope, Spec, paths_in};
use crate::project::markdown::Cell;

const PRODUCT: &str = "product";
const SPECIFICATION: &str = "specification";
const PLAN: &str = "plan";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    pub stage: &'static str,
    pub check: &'static str,
    pub file: String,
    pub message: String,
}

struct Search<'a> {
    spec: &'a Spec,
    is_file: &'a dyn Fn(&str) -> bool,
    gaps: Vec<Gap>,
}

pub fn find_gaps(spec: &Spec, is_file: &dyn Fn(&str) -> bool) -> Vec<Gap> {
    let mut search = Search { spec, is_file, gaps: Vec::new() };
    if spec.is_applicable {
        search.tables();
        search.promises();
        search.capabilities();
        search.criteria();
        search.delivery();
        search.delta();
        search.architecture();
    }
    search.gaps
}

impl Search<'_> {
    fn note(&mut self, stage: &'static str, check: &'static str, message: String) {
        let file = if stage == PLAN { &self.spec.plan.path } else { &self.spec.prd.path };
        self.gaps.push(Gap { stage, check, file: file.clone(), message });
    }

    fn ids<'c>(&mut self, stage: &'static str, prefix: &str, ids: impl Iterator<Item = &'c Cell>) {
        let mut seen = HashSet::new();
        for id in ids {
            if !id.is_id(prefix) {
                self.note(stage, "id_invalid", format!("`{}` is not an id like {prefix}-01", id.clean()));
            } else if !seen.insert(id.clean().to_lowercase()) {
                self.note(stage, "id_repeated", format!("{} has more than one row", id.clean()));
            }
        }
    }

    fn filled(&mut self, stage: &'static str, id: &Cell, cells: &[(&str, &Cell)]) {
        for (name, _) in cells.iter().filter(|(_, cell)| cell.is_placeholder()) {
            self.note(stage, "cell_placeholder", format!("{} has no {name}", id.clean()));
        }
    }

    fn declared(&mut self, stage: &'static str, cell: &Cell) {
        let capabilities = &self.spec.tables.capabilities;
        for id in cell.cited("CAP").iter().filter(|id| !capabilities.iter().any(|known| known.id.same_id(id))) {
            self.note(stage, "id_undeclared", format!("{id} is not in the capability map"));
        }
    }

    fn tables(&mut self) {
        let spec = self.spec;
        let stage_of = |name| match name {
            _ if name == CRITERIA.name => SPECIFICATION,
            _ if name == DELIVERY.name || name == DELTA.name || name == "Architecture Decisions" => PLAN,
            _ => PRODUCT,
        };
        let optional = [(DELTA.name, spec.demands_completeness()), (PROMISES.name, spec.briefing.text.is_some())];
        let demanded = optional.into_iter().filter_map(|(name, is_demanded)| is_demanded.then_some(name));
        for name in [CAPABILITIES.name, CRITERIA.name, DELIVERY.name].into_iter().chain(demanded) {
            if !spec.tables.has_section(name) {
                self.note(stage_of(name), "table_missing", format!("there is no {name} table"));
            }
        }
        for found in &spec.tables.found {
            if !found.missing_columns.is_empty() {
                let message = format!("{} lacks the columns {}", found.name, found.missing_columns.join(", "));
                self.note(stage_of(found.name), "column_missing", message);
            }
            if found.ragged_rows > 0 {
                let rows = crate::base::text::count(found.ragged_rows, "row");
                self.note(stage_of(found.name), "row_width", format!("{} has {rows} of the wrong width", found.name));
            }
        }
    }

    fn promises(&mut self) {
        let tables = &self.spec.tables;
        self.ids(PRODUCT, "PROM", tables.promises.iter().map(|promise| &promise.id));
        if tables.has_section(PROMISES.name)
            && tables.promises.iter().all(|promise| promise.state != Some(Scope::Required))
        {
            self.note(PRODUCT, "nothing_required", "no promise is required".to_owned());
        }
        for id in tables.promises.iter().map(|promise| promise.id.clean()) {
            if !tables.coverage.iter().any(|row| row.promise.same_id(id)) {
                self.note(PRODUCT, "promise_uncovered", format!("{id} has no Source Coverage row"));
            }
        }
    }

    fn capabilities(&mut self) {
        let tables = &self.spec.tables;
        self.ids(PRODUCT, "CAP", tables.capabilities.iter().map(|capability| &capability.id));
        if !tables.capabilities.is_empty() && !tables.capabilities.iter().any(|capability| capability.is_required()) {
            self.note(PRODUCT, "nothing_required", "no capability is required".to_owned());
        }
        for capability in &tables.capabilities {
            let id = capability.id.clean();
            let cells =
                [("outcome", &capability.outcome), ("actor", &capability.actor), ("rationale", &capability.rationale)];
            self.filled(PRODUCT, &capability.id, &cells);
            if capability.scope.is_none() {
                self.note(PRODUCT, "value_invalid", format!("{id} is not required, deferred or not applicable"));
            }
            let needs = [
                (SPECIFICATION, CRITERIA.name, tables.criteria_of(id).count()),
                (PLAN, DELIVERY.name, tables.delivery_of(id).count()),
                (PLAN, DELTA.name, tables.delta_of(id).count()),
            ];
            for (stage, table, rows) in needs {
                if capability.is_required() && rows == 0 && tables.has_section(table) {
                    self.note(stage, "capability_uncovered", format!("{id} has no row in {table}"));
                }
            }
        }
    }

    fn criteria(&mut self) {
        let criteria = &self.spec.tables.criteria;
        self.ids(SPECIFICATION, "AC", criteria.iter().map(|criterion| &criterion.id));
        for criterion in criteria {
            let cells = [
                ("capability", &criterion.capabilities),
                ("behavior", &criterion.behavior),
                ("evidence", &criterion.evidence),
            ];
            self.filled(SPECIFICATION, &criterion.id, &cells);
            self.declared(SPECIFICATION, &criterion.capabilities);
        }
    }

    fn delivery(&mut self) {
        let delivery = &self.spec.tables.delivery;
        self.ids(PLAN, "CAP", delivery.iter().map(|row| &row.capability));
        for row in delivery {
            self.filled(PLAN, &row.capability, &[("phase", &row.phase), ("verification", &row.verification)]);
            self.declared(PLAN, &row.capability);
        }
    }

    fn delta(&mut self) {
        let (tables, is_file) = (&self.spec.tables, self.is_file);
        let mut actions = HashMap::new();
        for row in &tables.delta {
            self.declared(PLAN, &row.capability);
            let Some(action) = row.action else {
                self.note(
                    PLAN,
                    "value_invalid",
                    format!("a delta row of {} has no known action", row.capability.clean()),
                );
                continue;
            };
            for path in row.planned(is_file).into_iter().map(|planned| planned.path) {
                if matches!(action, Action::Modify | Action::Reuse) && !is_file(&path) {
                    self.note(PLAN, "delta_path_absent", format!("{path} is marked {action} but is not there"));
                }
                if let Some(other) = actions.insert(path.clone(), action).filter(|other| *other != action) {
                    self.note(PLAN, "delta_action_conflict", format!("{path} is marked both {other} and {action}"));
                }
            }
        }
        let paths = |cells: Vec<&Cell>| -> BTreeSet<String> {
            cells.into_iter().flat_map(|cell| paths_in(cell, is_file)).map(|planned| planned.path).collect()
        };
        for id in tables.capabilities.iter().map(|capability| capability.id.clean()) {
            let delta = paths(tables.delta_of(id).map(|row| &row.paths).collect());
            let delivery = paths(tables.delivery_of(id).map(|row| &row.files).collect());
            let differing: Vec<_> = delta.symmetric_difference(&delivery).map(String::as_str).collect();
            if !delta.is_empty() && !delivery.is_empty() && !differing.is_empty() {
                self.note(
                    PLAN,
                    "delta_delivery_mismatch",
                    format!("the delta and delivery rows of {id} differ on {}", differing.join(", ")),
                );
            }
        }
    }

    fn architecture(&mut self) {
        for adr in &self.spec.tables.adrs {
            self.filled(PLAN, &adr.id, &[("rejected alternative", &adr.alternatives)]);
            if adr.decision.clean().chars().count() < 15 {
                self.note(PLAN, "adr_too_short", format!("{} does not state its decision", adr.id.clean()));
            }
        }
    }
}
