//! Reading the references, the state folder and the person's records into one `State`.

use super::Engine;
use crate::base::fault::{Fault, OrNote};
use crate::base::text;
use crate::git::Oid;
use crate::judge::facts::{COMMIT_LIMIT, FeatureState, State};
use crate::judge::risk;
use crate::judge::rulebook::Rulebook;
use crate::project::Layout;
use crate::project::autopilot::Autopilot;
use crate::project::baseline::{AUDIT_REPORT, Baseline, RULES_REPORT, reported_findings};
use crate::project::decisions::Decision;
use crate::project::escalations::Escalation;
use crate::project::features::{Catalog, Feature, FeatureFiles, Slug};
use crate::project::harness::{Contract, Results};
use crate::project::markdown::FrontMatter;
use crate::project::records::{Act, read_versioned};
use crate::project::reports::Reports;
use crate::project::review::ReviewStore;
use crate::project::rule_docs::RuleDocs;
use crate::project::running::Running;
use crate::project::settings::Settings;
use crate::project::spec::{Classification, Spec};
use crate::project::summary::{Summary, WrittenMark};
use crate::project::terms::Terms;
use crate::project::verification::{Manifest, Verification};
use crate::project::workflow::Workflow;
use crate::scan::rules::RuleSet;

/// What every feature's files are read against.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub base: Option<Oid>,
    pub acts: &'a [Act],
}

impl Engine {
    pub(super) fn load_state(&mut self) -> State {
        let (mut faults, mut setting_faults) = (Vec::new(), Vec::new());
        let layout = Layout::at(self.repo.root());
        self.touched.clear();
        setting_faults.extend(layout.shadowed());
        let head = self.repo.head();
        let mut catalog = Catalog::load(&layout, &mut faults);
        self.activate_openspec(&mut catalog, &layout, &head);
        let active = catalog.active.clone().unwrap_or_else(|| Slug::of_branch(head.branch.as_deref()));
        let slug = self.feature.clone().unwrap_or_else(|| active.clone());
        let files = FeatureFiles { layout: &layout, slug: &slug };
        let feature = catalog.find(&slug).unwrap_or_else(|| Feature::unlisted(slug.clone()));
        let spec = Spec::load(files, &mut faults);
        let is_described = feature.is_described_by(&spec);
        let base = self.find_base(&head, is_described.then_some(files), &mut faults);
        let trusted = self.trusted_keys(&layout, &base, &mut faults);
        let journal = self.load_journal(&layout, &slug, &trusted, &mut faults);
        let signed = journal.iter().filter(|entry| entry.is_human() && entry.act.deed.is_human_act());
        let acts: Vec<_> = signed.map(|entry| entry.act.clone()).collect();
        let ground = Ground { base: base.commit, acts: &acts };
        let open = catalog.features.iter().filter(|other| other.slug != slug && !other.is_closed());
        let others =
            open.map(|other| self.load_requests(FeatureFiles { slug: &other.slug, ..files }, ground, false)).collect();
        let runner = ["AIOSON_RUNNER_TOOL", "AIOSON_TOOL"]
            .iter()
            .find_map(|name| std::env::var(name).ok().filter(|tool| !tool.is_empty()));
        let (settings, settings_path) = (Settings::load(&layout).or_note(&mut setting_faults), Settings::path(&layout));
        let at_base =
            self.text_at(base.commit, &settings_path).and_then(|text| Settings::parse(&settings_path, &text).ok());
        let review_store = ReviewStore::under(&self.personal.worktree_folder(&layout.root), &slug);
        let began =
            base.commit.and_then(|commit| self.repo.commit(commit).ok()).map(|commit| commit.time).unwrap_or_default();
        let commits =
            head.commit.and_then(|tip| self.repo.commits(base.commit, tip, COMMIT_LIMIT).ok()).unwrap_or_default();
        let mut feature = self.load_feature(files, feature, spec, slug == active, ground, &mut faults);
        self.date_reports(&mut feature, &layout, &head, &commits);
        feature.escalations.extend(self.carried_escalations(files, &catalog, (&head, began), &mut faults));
        State {
            review: review_store.load().or_note(&mut faults),
            review_store,
            began,
            worktrees: self.repo.worktrees(),
            risk_paths: [settings.risk_paths.clone(), at_base.unwrap_or_default().risk_paths].concat(),
            feature,
            commits,
            verification: Verification::load(&layout).or_note(&mut setting_faults),
            runner_host: runner.and_then(|tool| tool.parse().ok()),
            settings,
            rules: self.load_rules(&layout, base.commit),
            setting_faults,
            are_signers_vouched: self.are_signers_vouched(&layout, base.commit, &acts),
            running: Running::load_all(&layout),
            journal,
            layout,
            head,
            base,
            catalog,
            active,
            others,
            acts,
            faults,
        }
    }

    pub(super) fn load_feature(
        &self,
        files: FeatureFiles,
        feature: Feature,
        spec: Spec,
        is_active: bool,
        ground: Ground,
        faults: &mut Vec<Fault>,
    ) -> FeatureState {
        let layout = files.layout;
        let requests = self.load_requests(files, ground, true);
        let on_file: Vec<Decision> =
            requests.decisions.iter().filter(|tracked| !tracked.vanished).map(|tracked| tracked.item.clone()).collect();
        let summary = Summary::load(files, &spec, requests.unreadable.is_none().then_some(&on_file), faults);
        let summary_at_base = self.text_at(ground.base, &summary.path).unwrap_or_default();
        let is_as_at_base = |key: &&str| FrontMatter::of(&summary_at_base).get(key) == summary.front().get(key);
        let context = layout.read_text(&layout.context_path("project.context.md")).or_note(faults);
        let plan_class =
            [&spec.prd.text, &context].into_iter().flatten().find_map(|text| Classification::stated_in(text));
        let workflow = Workflow::load(files, is_active, faults);
        let refused_for = match workflow.standing_refusal().and_then(|refusal| refusal.gate_type.as_deref()) {
            Some("rules-check") => reported_findings(layout, RULES_REPORT).or_note(faults),
            Some("audit-code") => reported_findings(layout, AUDIT_REPORT).or_note(faults),
            _ => Vec::new(),
        };
        let results = Results::load(files, faults);
        let reports = Reports::load(files, &results.validated, faults);
        let texts = reports
            .all
            .iter()
            .map(|report| (&report.path, &report.markdown))
            .chain([(&spec.plan.path, &spec.plan.text)]);
        FeatureState {
            risk_lines: risk::stated_in_files(texts.filter_map(|(path, text)| Some((path.as_str(), text.as_deref()?)))),
            escalations: Escalation::load_all(files, faults),
            is_branch: !feature.is_described_by(&spec),
            terms: Terms::load(files, &spec),
            autopilot: Autopilot::recall(files),
            plan_class,
            workflow,
            refused_for,
            contract: Contract::load(files),
            reports,
            manifest: Manifest::load(files).or_note(faults),
            summary_mark: read_versioned(&layout.root.join(WrittenMark::path(files))).or_note(faults),
            was_acknowledged_at_base: ["source_hash", "acknowledged_by", "acknowledged_at"].iter().all(is_as_at_base),
            feature,
            spec,
            requests,
            results,
            summary,
        }
    }

    fn load_rules(&self, layout: &Layout, base: Option<Oid>) -> Rulebook {
        let (documents, path) = (RuleDocs::load(layout), Baseline::path(layout));
        let (set, mut faults) = (RuleSet::new(&documents), documents.faults);
        faults.extend_from_slice(set.faults());
        let baseline = Baseline::load(layout).or_note(&mut faults);
        let at_base = baseline.as_ref().and_then(|_| Baseline::parse(&path, &self.text_at(base, &path)?).ok());
        Rulebook { set, baseline, accepted_at_base: at_base.unwrap_or_default().accepted, faults }
    }

    pub(super) fn text_at(&self, commit: Option<Oid>, path: &str) -> Option<String> {
        Some(text::decode(&self.repo.file_at(commit?, path)?).into_owned())
    }
}
