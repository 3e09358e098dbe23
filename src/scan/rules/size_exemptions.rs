//! Files that are long by nature: tests, data, translations and tables of settings.

use crate::base::paths::file_name;
use crate::source::{has_infix, is_test_path, is_under};

const FOLDERS: &[&str] = &[
    "fixtures",
    "factories",
    "migrations",
    "locale",
    "locales",
    "i18n",
    "lang",
    "translation",
    "translations",
    "generated",
    "vendor",
    "routes",
    "config",
];
const INFIXES: &[&str] = &["stories", "fixture", "factory", "d", "min", "generated", "config"];
const STEMS: &[&str] = &["messages", "strings", "translation", "translations", "routes"];

const LANGUAGES: &str = "af am ar az be bg bn bs ca cs cy da de el en es et eu fa fi fr ga gl gu he hi hr hu hy id is \
    it ja ka kk km kn ko ku ky lo lt lv mk ml mn mr ms my nb ne nl nn no pa pl pt ro ru si sk sl sq sr sv sw ta te th \
    tk tr ug uk ur uz vi zh";
const REGIONS: &str = "ar at au be br ca ch cl cn co cz de dk eg es fi fr gb gr hk ie il in it jp kr mx nl no nz pe pl \
    pt ru sa se sg tr tw ua us vn za hans hant latn cyrl 419";

pub fn is_exempt(path: &str) -> bool {
    let stem = file_name(path).split('.').next().unwrap_or_default();
    is_test_path(path)
        || is_under(path, FOLDERS)
        || has_infix(path, INFIXES)
        || STEMS.iter().any(|name| stem.eq_ignore_ascii_case(name))
        || is_locale(stem)
}

/// `pt-BR` or `en_us`, but not `db-io`.
fn is_locale(stem: &str) -> bool {
    let is_in = |list: &str, code: &str| list.split(' ').any(|known| known.eq_ignore_ascii_case(code));
    stem.split_once(['-', '_']).is_some_and(|(language, region)| {
        let is_capitals = region.len() == 2 && region.bytes().all(|byte| byte.is_ascii_uppercase());
        language.len() == 2 && is_in(LANGUAGES, language) && (is_capitals || is_in(REGIONS, region))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exemptions_do_not_reach_lookalikes() {
        let exempt =
            "src/Config/a.ts a.d.ts vite.config.js Routes.rb pt-BR.ts en_us.js zh-Hans.ts io_tests.rs test_a.py";
        exempt.split(' ').for_each(|path| assert!(is_exempt(path), "{path}"));
        let measured = "Latest.java db-io.ts is-ok.js config.ts my-routes.ts d.ts";
        measured.split(' ').for_each(|path| assert!(!is_exempt(path), "{path}"));
    }
}
