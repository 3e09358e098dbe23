//! Telling the commands in a plan's Verification cell from its prose.

use crate::base::paths::file_name;

/// Programs that run or check something, and those that the deny-list must get to see.
const PROGRAMS: &str = "npm npx pnpm yarn bun bunx deno node tsc tsx eslint prettier biome jest vitest mocha playwright cypress \
    cargo rustc go gofmt golangci-lint python python3 pytest tox nox uv uvx poetry pipenv pdm ruff mypy pyright flake8 black pip \
    ruby bundle rake rails rspec rubocop php composer phpunit pest phpstan artisan mvn gradle sbt java dotnet swift xcodebuild \
    flutter dart mix zig cmake ctest meson ninja bazel make just task sh bash zsh env timeout cd test grep rg diff cmp cat ls \
    echo printf true false exit sleep curl jq docker kubectl terraform git aioson openspec shellcheck bats \
    rm mv cp tee touch chmod sed find sudo";

/// Unquoted in a cell, one of these makes it a sentence.
const PROSE_WORDS: &str = "the a an and or that to is are be it its in on of with by for from then sure should must when after \
    all each passes pass passing succeeds green works manually manual e o os as de do da que com para em no na deve passa";

/// Code spans that are commands, else whichever of the cell's lines are commands as they stand.
pub fn commands_in(cell: &str) -> Vec<String> {
    let cell = ["<br>", "<br/>", "<br />"].iter().fold(cell.replace("**", ""), |cell, tag| cell.replace(tag, "\n"));
    let found: Vec<_> = if cell.contains('`') {
        cell.split('`').skip(1).step_by(2).filter(|span| is_command(span, true)).collect()
    } else {
        cell.lines().flat_map(bare_commands).collect()
    };
    found.into_iter().map(|command| without_prompt(command).to_owned()).collect()
}

fn bare_commands(line: &str) -> Vec<&str> {
    let listed: Vec<_> = line.split(", ").collect();
    [listed, vec![line]].into_iter().find(|parts| parts.iter().all(|part| is_command(part, false))).unwrap_or_default()
}

fn without_prompt(text: &str) -> &str {
    text.trim().trim_start_matches("$ ")
}

fn is_command(text: &str, is_code: bool) -> bool {
    let is_listed = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let is_setting = |word: &&str| word.split_once('=').is_some_and(|(name, _)| name == name.to_uppercase());
    let outside_quotes: String = without_prompt(text).split(['"', '\'']).step_by(2).collect();
    let words: Vec<_> = outside_quotes.split_whitespace().skip_while(is_setting).collect();
    let Some((program, arguments)) = words.split_first() else { return false };
    let is_script = program.starts_with("./") || program.ends_with(".sh") || program.contains("bin/");
    let is_name = program.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c));
    let has_option = arguments.iter().any(|word| word.len() > 1 && word.starts_with('-'));
    let runs = is_script || is_listed(PROGRAMS, file_name(program)) || (is_code && is_name && has_option);
    let is_prose = |word: &&str| {
        let ends_sentence =
            word.strip_suffix(['.', ',', ':']).is_some_and(|word| word.ends_with(char::is_alphanumeric));
        is_listed(PROSE_WORDS, word) || ends_sentence || word.starts_with('(') || matches!(*word, "—" | "→" | "+")
    };
    // These are verbs too, and need more than plain words after them to be programs.
    let is_verb = matches!(*program, "test" | "find" | "diff" | "exit" | "sleep") && !has_option;
    let is_sentence = (is_verb && arguments.iter().all(|word| word.chars().all(char::is_alphabetic)))
        || (!is_code && arguments.iter().any(is_prose));
    runs && !is_sentence
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_found_as_people_write_them() {
        for (cell, commands) in [
            ("node --test tests/a.test.js", "node --test tests/a.test.js"),
            ("**`npm test`**, then look at `src/cart.js` and `total()`", "npm test"),
            ("CI=1 pytest -k 'the total is right'<br>ruff check .", "CI=1 pytest -k 'the total is right'|ruff check ."),
            ("npm test, npm run lint", "npm test|npm run lint"),
            ("`$ ./scripts/smoke.sh`; `shopctl --dry-run`", "./scripts/smoke.sh|shopctl --dry-run"),
            ("go test ./... && test -f out", "go test ./... && test -f out"),
        ] {
            assert_eq!(commands_in(cell).join("|"), commands);
        }
    }

    #[test]
    fn prose_is_no_command() {
        for cell in [
            "make sure the total is right",
            "go to the cart",
            "test checkout flow",
            "npm test passes",
            "Manual check in the browser",
            "unit tests",
            "`GET /cart` shows `discount applied`",
            "tests/cart.test.js",
            "",
        ] {
            assert_eq!(commands_in(cell), [""; 0], "{cell}");
        }
    }
}
