//! Broken code in every language, for property tests.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub const EXTENSIONS: &str = "js ts tsx py rs go java kt c cpp cs rb php swift dart scala ex m html vue svelte astro css scss sql sh yml toml dockerfile";

const PIECES: &str = r##"" ' ` """ ''' \ / // /* */ # #{ ${ \( {$ $( { } ( ) [ ] < > </ /> <a <?php ?> <<A <<~A <<<A A
    = => -> := : :: ; , . ? ! * & - @ $ % %w ~r r r#" f" R"( @" $" é 日 😀 ÷ fn func fun def function class const let type
    operator init import require from new async eval alert console.log .innerHTML any TODO throw todo! criarAção
    #if #else #endif #[test] #![cfg(test)] #[cfg(all( <script> </script> <style> <!-- --> --- onclick=" =begin url("##;

pub fn config() -> ProptestConfig {
    ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

pub fn code() -> impl Strategy<Value = String> {
    let pieces: Vec<_> = PIECES.split_whitespace().collect();
    let piece = (prop::sample::select(pieces), prop::sample::select(&["", "", " ", "\n", "\r\n  "][..]));
    let soup = prop::collection::vec(piece, 0..40);
    prop_oneof![8 => soup.prop_map(|pieces| pieces.into_iter().flat_map(|(a, b)| [a, b]).collect()), 1 => any::<String>()]
}
