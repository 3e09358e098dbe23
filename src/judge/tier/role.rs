//! What a file is for, as far as its path tells.

use super::phrases::tokens;
use crate::base::paths::folder_and_name;
use crate::project::STATE_FOLDERS;
use crate::source::is_test_path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Written by signoff or AIOSON as work goes on.
    State,
    Document,
    Image,
    /// Never passive and never high: tests, examples, instructions for agents, styles, translations.
    Inert,
    /// Nothing but dependencies.
    Requirements,
    /// Dependencies among other things.
    Manifest,
    Lock,
    /// CI, release, deployment or installation. Holds the reason.
    Delivery(&'static str),
    Migration,
    /// Describes an interface that others build against.
    Interface,
    Settings,
    Code,
}

const STATE: &str = "context plans local records briefings runtime";
const DOCUMENTS: &str = "md mdx markdown rst adoc";
const NOTICES: &str = "license licence copying notice authors contributors changelog changes readme";
const IMAGES: &str = "png jpg jpeg gif webp";
const AGENT_FILES: &str = "agents claude gemini skill copilot-instructions";
const AGENT_FOLDERS: &str = ".github .claude .codex .cursor .gemini .opencode .windsurf .aioson .signoff openspec";
const AGENT_WORDS: &str = "agent skill prompt rule command workflow runtime instruction orchestrator";
const ASIDE_FOLDERS: &str = "docs doc examples example samples benches benchmarks";
const INERT_FOLDERS: &str = "fixtures testdata locales locale i18n";
const INERT: &str = "txt css scss sass less svg po pot csv tsv map snap log mdc strings xlf arb patch diff";
/// Files that hold nothing but the package's own version.
const OWN_VERSIONS: &str = ".release-please-manifest.json";
const REQUIREMENTS: &str = "go.mod go.work gemfile pipfile podfile cartfile brewfile libs.versions.toml \
    packages.config directory.packages.props .gitmodules .tool-versions .nvmrc .node-version .python-version \
    .ruby-version rust-toolchain rust-toolchain.toml environment.yml environment.yaml conanfile.txt \
    pnpm-workspace.yaml .npmrc";
const MANIFESTS: &str = "package.json composer.json cargo.toml pyproject.toml setup.py setup.cfg pom.xml build.gradle \
    build.gradle.kts package.swift pubspec.yaml deno.json vcpkg.json cmakelists.txt mix.exs build.sbt chart.yaml \
    makefile justfile";
const MANIFEST_KINDS: &str = "gemspec podspec csproj fsproj vbproj";
const LOCKS: &str = "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum packages.lock.json package.resolved";
const CI: &str = ".gitlab-ci.yml .travis.yml jenkinsfile azure-pipelines.yml bitbucket-pipelines.yml appveyor.yml \
    .drone.yml cloudbuild.yaml buildspec.yml action.yml action.yaml dependabot.yml renovate.json";
const CI_FOLDERS: &str = ".circleci .buildkite .woodpecker .ci ci";
const DEPLOYMENT: &str = "procfile fly.toml vercel.json netlify.toml render.yaml serverless.yml wrangler.toml \
    app.yaml nginx.conf caddyfile vagrantfile kustomization.yaml skaffold.yaml compose.yml compose.yaml pkgbuild \
    fastfile";
const DEPLOYMENT_FOLDERS: &str = "deploy deployment deployments k8s kubernetes helm charts ansible terraform infra \
    debian";
const RELEASE_WORDS: &str = "install installer uninstall postinstall preinstall deploy release releaserc goreleaser \
    publish";
const SCRIPTS: &str = "sh bash zsh ps1 bat cmd";
const SETTINGS: &str = "json jsonc yaml yml toml ini cfg conf properties env xml plist";

pub fn has(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}

impl Role {
    pub fn of(path: &str) -> Self {
        let lower = path.to_ascii_lowercase();
        let (folder, name) = folder_and_name(&lower);
        let (stem, kind) = name.rsplit_once('.').unwrap_or((name, ""));
        let within = |list| folder.split('/').any(|part| has(list, part));
        let mut parts = folder.split('/');
        let in_state = parts.next().is_some_and(|first| STATE_FOLDERS.contains(&first));
        let is_script = has(SCRIPTS, kind);
        let is_settings = has(SETTINGS, kind) || name.starts_with(".env");
        let is_tool = is_script || is_settings && kind != "json" || has("scripts script tools", folder);

        if in_state && parts.next().is_some_and(|second| has(STATE, second)) {
            Self::State
        } else if has(DOCUMENTS, kind) || has(NOTICES, name) {
            let instructs = has(AGENT_FILES, name.split('.').next().unwrap_or(name))
                || within(AGENT_FOLDERS)
                || words(path).any(|word| has(AGENT_WORDS, word.strip_suffix('s').unwrap_or(&word)));
            if instructs { Self::Inert } else { Self::Document }
        } else if has(IMAGES, kind) {
            Self::Image
        } else if has(CI, name) || folder.ends_with(".github/workflows") || folder.starts_with(".github/actions") {
            Self::Delivery("changes CI")
        } else if in_state || is_test_path(path) || within(INERT_FOLDERS) || is_aside(folder) {
            Self::Inert
        } else if has(REQUIREMENTS, name)
            || has("txt in", kind) && (lower.contains("requirements") || stem == "constraints")
        {
            Self::Requirements
        } else if has(MANIFESTS, name) || has(MANIFEST_KINDS, kind) {
            Self::Manifest
        } else if has(LOCKS, name) || has("lock lockb lockfile", kind) {
            Self::Lock
        } else if has(INERT, kind) || has(OWN_VERSIONS, name) {
            Self::Inert
        } else if within(CI_FOLDERS) && (is_tool || kind.is_empty()) {
            Self::Delivery("changes CI")
        } else if has(DEPLOYMENT, name)
            || has("tf tfvars bicep nix service dockerfile", kind)
            || has("dockerfile containerfile", stem) && !has("rs go py js ts rb", kind)
            || name.starts_with("docker-compose")
            || within(DEPLOYMENT_FOLDERS) && (is_tool || kind.is_empty())
        {
            Self::Delivery("changes deployment")
        } else if (is_tool || name.starts_with('.')) && words(name).any(|word| has(RELEASE_WORDS, &word)) {
            Self::Delivery("changes installation or release")
        } else if is_migration(folder, name)
            || kind == "prisma"
            || has("schema.sql structure.sql", name)
            || lower.ends_with("db/schema.rb")
        {
            Self::Migration
        } else if has("proto graphql graphqls thrift avsc", kind)
            || is_settings && (has("openapi swagger", stem) || stem.ends_with(".schema"))
        {
            Self::Interface
        } else if is_settings {
            Self::Settings
        } else {
            Self::Code
        }
    }
}

/// Below a folder of sources these are ordinary names, as in `src/com/example`.
fn is_aside(folder: &str) -> bool {
    folder.split('/').take_while(|part| !has("src app lib pkg internal", part)).any(|part| has(ASIDE_FOLDERS, part))
}

/// A numbered or SQL file in a folder of migrations, as opposed to the code that runs them.
fn is_migration(folder: &str, name: &str) -> bool {
    let is_numbered =
        name.trim_start_matches("version").trim_start_matches(['v', 'm']).starts_with(|c: char| c.is_ascii_digit());
    folder.split('/').any(|part| match part {
        "alembic" => folder.ends_with("versions"),
        "migrations" => !has("__init__.py mod.rs index.js index.ts env.py", name),
        "migration" | "migrate" => is_numbered || name.ends_with(".sql"),
        _ => false,
    })
}

fn words(text: &str) -> impl Iterator<Item = String> {
    tokens(text).into_iter().map(|token| token.text.to_ascii_lowercase())
}
