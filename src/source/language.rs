//! Which language a file is in, by its name.

use crate::base::paths::file_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Astro,
    C,
    Cpp,
    CSharp,
    Css,
    Dart,
    Dockerfile,
    Elixir,
    Go,
    Html,
    Java,
    /// JSX included.
    JavaScript,
    Kotlin,
    ObjectiveC,
    Php,
    Python,
    Ruby,
    Rust,
    Scala,
    Scss,
    Shell,
    Sql,
    Svelte,
    Swift,
    Toml,
    Tsx,
    TypeScript,
    Vue,
    Yaml,
}

impl Language {
    pub fn of(path: &str) -> Option<Self> {
        let name = file_name(path).to_ascii_lowercase();
        let by_extension = name.rsplit_once('.').and_then(|(_, extension)| Self::of_extension(extension));
        let is_dockerfile = || name.split('.').any(|part| matches!(part, "dockerfile" | "containerfile"));
        by_extension.or_else(|| is_dockerfile().then_some(Self::Dockerfile))
    }

    fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "astro" => Self::Astro,
            "c" => Self::C,
            "cc" | "cpp" | "h" | "hpp" => Self::Cpp,
            "cs" => Self::CSharp,
            "css" => Self::Css,
            "dart" => Self::Dart,
            "ex" | "exs" => Self::Elixir,
            "go" => Self::Go,
            "html" => Self::Html,
            "java" => Self::Java,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "kt" | "kts" => Self::Kotlin,
            "m" | "mm" => Self::ObjectiveC,
            "php" => Self::Php,
            "py" => Self::Python,
            "rb" => Self::Ruby,
            "rs" => Self::Rust,
            "scala" => Self::Scala,
            "scss" => Self::Scss,
            "sh" | "bash" | "zsh" => Self::Shell,
            "sql" => Self::Sql,
            "svelte" => Self::Svelte,
            "swift" => Self::Swift,
            "toml" => Self::Toml,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "vue" => Self::Vue,
            "yaml" | "yml" => Self::Yaml,
            _ => return None,
        })
    }

    /// Markup whose only code is the JavaScript or TypeScript inside it.
    pub fn is_page(self) -> bool {
        matches!(self, Self::Astro | Self::Html | Self::Svelte | Self::Vue)
    }

    /// Whether its code is JavaScript or TypeScript, pages included.
    pub fn is_script(self) -> bool {
        self.is_page() || matches!(self, Self::JavaScript | Self::TypeScript | Self::Tsx)
    }

    /// Build and deployment files, of which only comments and strings are known.
    pub fn is_tooling(self) -> bool {
        matches!(self, Self::Dockerfile | Self::Shell | Self::Toml | Self::Yaml)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_tell_the_language() {
        assert_eq!(Language::of("a/b.mts"), Some(Language::TypeScript));
        assert_eq!(Language::of("MAIN.C"), Some(Language::C));
        assert_eq!(Language::of("ops/Dockerfile.dev"), Some(Language::Dockerfile));
        assert_eq!(Language::of("dockerfile.rs"), Some(Language::Rust));
        assert_eq!(Language::of("three.js/README"), None);
    }
}
