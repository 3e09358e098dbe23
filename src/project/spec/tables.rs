//! The tables of a briefing, PRD and plan, with every spelling of their sections and columns.

use crate::base::keyword::keywords;
use crate::project::markdown::{Cell, Document, Reading, Table, TableShape, label};

const CAP: &[&str] = &["cap", "capability-id", "id"];
const CITED_CAP: &[&str] = &["cap", "capability", "capacidade"];

pub(super) const CAPABILITIES: TableShape<5> = TableShape {
    name: "Feature Capability Map",
    section: &["feature-capability-map", "mapa-de-capacidades-da-feature"],
    columns: [
        CAP,
        &["promised-outcome", "outcome", "resultado-prometido", "resultado"],
        &["actor-trigger", "actor-gatilho", "ator-gatilho", "ator"],
        &["scope-decision", "decision", "decisao-de-escopo", "decisao"],
        &["rationale", "reason", "justificativa", "motivo"],
    ],
};

pub(super) const CRITERIA: TableShape<4> = TableShape {
    name: "Acceptance Criteria",
    section: &["acceptance-criteria", "criterios-de-aceite"],
    columns: [
        &["ac", "acceptance-criterion", "criterio-de-aceite"],
        CITED_CAP,
        &["observable-behavior", "behavior", "comportamento-observavel", "comportamento"],
        &["evidence", "verification", "evidencia", "verificacao"],
    ],
};

const COVERAGE: TableShape<4> = TableShape {
    name: "Source Coverage",
    section: &["source-coverage", "cobertura-das-fontes"],
    columns: [
        &["promise", "prom", "promessa"],
        &["product-decision", "decision", "decisao-do-produto", "decisao"],
        &["cap-ac", "trace", "rastreio"],
        &["evidence-rationale", "rationale", "evidence", "evidencia-justificativa", "justificativa"],
    ],
};

pub(super) const PROMISES: TableShape<4> = TableShape {
    name: "Source Promise Map",
    section: &["source-promise-map", "mapa-de-promessas-das-fontes"],
    columns: [
        &["promise", "prom", "promise-id", "promessa", "id-da-promessa"],
        &["source", "src", "fonte"],
        &["approved-intent", "intent", "intencao-aprovada", "intencao"],
        &["state", "decision", "estado", "decisao"],
    ],
};

pub(super) const DELIVERY: TableShape<4> = TableShape {
    name: "Capability Delivery Plan",
    section: &["capability-delivery-plan", "plano-de-entrega-de-capacidades", "matriz-de-entrega-de-capacidades"],
    columns: [
        CAP,
        &["phase", "fase"],
        &["files", "paths", "arquivos", "caminhos"],
        &["verification", "check", "verificacao"],
    ],
};

pub(super) const DELTA: TableShape<5> = TableShape {
    name: "Implementation Delta",
    section: &["implementation-delta", "delta-de-implementacao"],
    columns: [
        CITED_CAP,
        &["action", "path-action", "acao"],
        &["existing-evidence", "repository-evidence", "evidencia-existente", "evidencia-do-repositorio"],
        &["exact-paths", "paths", "caminhos-exatos", "caminhos"],
        &["required-change", "change", "mudanca-requerida", "alteracao-requerida"],
    ],
};

const ADRS: TableShape<5> = TableShape {
    name: "Architecture Decisions",
    section: &[
        "architecture-decisions",
        "architecture-decision-records",
        "decisoes-de-arquitetura",
        "registro-de-decisoes-de-arquitetura",
    ],
    columns: [
        &["adr", "id", "decision-id"],
        &["decision", "decisao"],
        &["alternatives-rejected", "alternatives", "rejected-alternatives", "alternativas", "alternativas-rejeitadas"],
        &["evidence", "repository-evidence", "evidencia"],
        &["consequence", "consequences", "consequencia", "consequencias"],
    ],
};

keywords! {
    pub enum Scope { Required = "required", Deferred = "deferred", NotApplicable = "not_applicable" }
}

impl Scope {
    fn of(cell: &Cell) -> Option<Self> {
        match label(&cell.0).as_str() {
            "required" | "must" | "core" | "obrigatorio" | "obrigatoria" | "necessario" | "necessaria" => {
                Some(Self::Required)
            }
            "deferred" | "defer" | "adiado" | "adiada" | "futuro" | "out-of-scope" | "fora-de-escopo" => {
                Some(Self::Deferred)
            }
            "notapplicable" | "not-applicable" | "nao-aplicavel" | "na" | "n-a" => Some(Self::NotApplicable),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Capability {
    pub id: Cell,
    pub outcome: Cell,
    pub actor: Cell,
    pub scope: Option<Scope>,
    pub rationale: Cell,
}

impl Capability {
    pub fn is_required(&self) -> bool {
        self.scope == Some(Scope::Required) && self.id.is_id("CAP")
    }
}

#[derive(Clone, Debug)]
pub struct Criterion {
    pub id: Cell,
    pub capabilities: Cell,
    pub behavior: Cell,
    pub evidence: Cell,
}

#[derive(Clone, Debug)]
pub struct Promise {
    pub id: Cell,
    pub intent: Cell,
    pub state: Option<Scope>,
}

#[derive(Clone, Debug)]
pub struct Coverage {
    pub promise: Cell,
    pub trace: Cell,
}

#[derive(Clone, Debug)]
pub struct Delivery {
    pub capability: Cell,
    pub phase: Cell,
    pub files: Cell,
    pub verification: Cell,
}

#[derive(Clone, Debug)]
pub struct Delta {
    pub capability: Cell,
    pub action: Option<super::Action>,
    pub paths: Cell,
}

#[derive(Clone, Debug)]
pub struct Adr {
    pub id: Cell,
    pub decision: Cell,
    pub alternatives: Cell,
    pub consequence: Cell,
}

/// How a table that is there was read.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub name: &'static str,
    pub missing_columns: Vec<&'static str>,
    pub ragged_rows: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Tables {
    pub promises: Vec<Promise>,
    pub coverage: Vec<Coverage>,
    pub capabilities: Vec<Capability>,
    pub criteria: Vec<Criterion>,
    pub delivery: Vec<Delivery>,
    pub delta: Vec<Delta>,
    pub adrs: Vec<Adr>,
    pub(super) found: Vec<Found>,
}

impl Tables {
    pub(super) fn read(briefing: &str, prd: &str, plan: &str, reading: Reading) -> Self {
        let [briefing, prd, plan] = [briefing, prd, plan].map(|text| Document::new(text, reading));
        let mut found = Vec::new();
        Self {
            promises: rows(&briefing, &PROMISES, &mut found, |[id, _, intent, state]| Promise {
                id,
                intent,
                state: Scope::of(&state),
            }),
            coverage: rows(&prd, &COVERAGE, &mut found, |[promise, _, trace, _]| Coverage { promise, trace }),
            capabilities: rows(&prd, &CAPABILITIES, &mut found, |[id, outcome, actor, scope, rationale]| Capability {
                id,
                outcome,
                actor,
                scope: Scope::of(&scope),
                rationale,
            }),
            criteria: rows(&prd, &CRITERIA, &mut found, |[id, capabilities, behavior, evidence]| Criterion {
                id,
                capabilities,
                behavior,
                evidence,
            }),
            delivery: rows(&plan, &DELIVERY, &mut found, |[capability, phase, files, verification]| Delivery {
                capability,
                phase,
                files,
                verification,
            }),
            delta: rows(&plan, &DELTA, &mut found, |[capability, action, _, paths, _]| Delta {
                capability,
                action: super::Action::named(&label(&action.0)),
                paths,
            }),
            adrs: rows(&plan, &ADRS, &mut found, |[id, decision, alternatives, _, consequence]| Adr {
                id,
                decision,
                alternatives,
                consequence,
            }),
            found,
        }
    }

    pub(super) fn has_section(&self, name: &str) -> bool {
        self.found.iter().any(|found| found.name == name)
    }

    pub(super) fn has_core_section(&self) -> bool {
        [CAPABILITIES.name, CRITERIA.name, DELIVERY.name].iter().any(|name| self.has_section(name))
    }

    pub fn criteria_of<'a>(&'a self, capability: &'a str) -> impl Iterator<Item = &'a Criterion> {
        self.criteria.iter().filter(move |criterion| criterion.capabilities.names_id("CAP", capability))
    }

    pub fn delivery_of<'a>(&'a self, capability: &'a str) -> impl Iterator<Item = &'a Delivery> {
        self.delivery.iter().filter(move |row| row.capability.names_id("CAP", capability))
    }

    pub fn delta_of<'a>(&'a self, capability: &'a str) -> impl Iterator<Item = &'a Delta> {
        self.delta.iter().filter(move |row| row.capability.names_id("CAP", capability))
    }

    pub fn is_required(&self, row: &Delivery) -> bool {
        self.capabilities.iter().any(|known| known.is_required() && row.capability.names_id("CAP", known.id.clean()))
    }
}

fn rows<const N: usize, T>(
    document: &Document,
    shape: &TableShape<N>,
    found: &mut Vec<Found>,
    row: impl Fn([Cell; N]) -> T,
) -> Vec<T> {
    let Some(Table { rows, missing_columns, ragged_rows }) = document.table(shape) else { return Vec::new() };
    found.push(Found { name: shape.name, missing_columns, ragged_rows });
    rows.into_iter().map(row).collect()
}
