//! The small human acts: `acknowledge`, `accept`, `confirm` and `base`.

use color_eyre::eyre::{Result, bail};

use crate::cli::arguments::Global;
use crate::cli::output::{Answer, FAINT, PLAIN, WARNING};
use crate::engine::{HumanAct, Person};
use crate::judge::{inbox, provenance};

#[derive(clap::Args)]
pub struct AcknowledgeArguments {
    /// Your name, if it is not git's user.name
    #[arg(long, alias = "name", value_name = "NAME")]
    by: Option<String>,
    /// A remark to keep with it
    #[arg(long)]
    note: Option<String>,
}

#[derive(clap::Args)]
pub struct BaseArguments {
    /// A branch, tag or commit
    #[arg(required_unless_present = "reset")]
    revision: Option<String>,
    /// Go back to finding it
    #[arg(long, conflicts_with = "revision")]
    reset: bool,
}

pub fn acknowledge(global: &Global, AcknowledgeArguments { by, note }: AcknowledgeArguments) -> Result<Answer> {
    let (person, mut engine) = (Person::present()?, global.open()?);
    let (seen, name) = (engine.state().feature.summary.digest(), by.unwrap_or_else(|| engine.person_name()));
    Ok(Answer::done(&engine.perform(person, HumanAct::Acknowledge { seen, name, note })?))
}

#[derive(clap::Args)]
pub struct AcceptArguments {
    /// Enough of the item's title in `status` to single it out, such as tests/cart.test.js:12
    item: String,
    /// Why it may stand
    #[arg(long)]
    reason: String,
}

pub fn accept(global: &Global, AcceptArguments { item, reason }: AcceptArguments) -> Result<Answer> {
    let (person, mut engine) = (Person::present()?, global.open()?);
    let open: Vec<_> = inbox::acceptable(&engine.read_agents().facts())
        .into_iter()
        .filter_map(|item| Some((item.acceptable?, item.title)))
        .collect();
    let named: Vec<_> = open.iter().filter(|(_, title)| title.contains(&item)).collect();
    let [(subject, _)] = named[..] else {
        let titles: String = open.iter().map(|(_, title)| format!("\n  {title}")).collect();
        bail!(
            "`{item}` is in {} of the {} titles that can be accepted, and must be in exactly one{titles}",
            named.len(),
            open.len()
        );
    };
    Ok(Answer::done(&engine.perform(person, HumanAct::Accept { subject: subject.clone(), reason })?))
}

pub fn confirm(global: &Global) -> Result<Answer> {
    let (person, mut engine) = (Person::present()?, global.open()?);
    let (acts, mut shown) = (provenance::imported(&engine.state()), Answer::default());
    if acts.is_empty() {
        return Ok(Answer::done("Nothing was made outside signoff"));
    }
    for act in &acts {
        let by = act.claimed_by.as_ref().map(|by| format!("  in the name of {by}")).unwrap_or_default();
        shown.line(&[(WARNING, "◆ "), (PLAIN, &act.title), (FAINT, &by)]);
    }
    if !shown.ask("Sign these as your own?")? {
        return Ok(Answer::exit(1));
    }
    Ok(Answer::done(&engine.perform(person, HumanAct::Confirm(acts))?))
}

pub fn base(global: &Global, arguments: BaseArguments) -> Result<Answer> {
    let (person, mut engine) = (Person::present()?, global.open()?);
    Ok(Answer::done(&engine.perform(person, HumanAct::SetBase(arguments.revision))?))
}
