//! Finds a call between a copy of a stock script and another script that has no function at its other end.
//! Such a copy would load, and then fail in every turn.

use super::outline::Outline;
use crate::Problem;
use crate::sandbox::{Modules, Script};

const CURE: &str =
    "if that is from another release, `hotwit upgrade` cannot mend it: merge it by hand, or delete it";

pub fn check_calls(modules: &Modules) -> Result<(), Problem> {
    let old: Vec<_> = modules.scripts.iter().filter(|script| script.may_be_old).collect();
    let may_call_one = |script: &&Script| {
        script.may_be_old || old.iter().any(|it| script.source.contains(&format!("\"{}\"", it.module)))
    };
    for caller in in_use(&modules.scripts).into_iter().filter(may_call_one) {
        let Some(outline) = Outline::read(&caller.source) else { continue };
        for Call { module, function, at } in calls(&outline) {
            let callee = old.iter().find(|it| it.module == module);
            let is_lacking = || modules.declared(module, Some(function)).is_ok_and(|found| found.is_nil());
            if !(caller.may_be_old || callee.is_some()) || !is_lacking() {
                continue;
            }
            return Err(match callee {
                Some(copy) if !caller.may_be_old => {
                    let cause = format!(
                        "{} calls `{function}`, which this copy of a stock script lacks",
                        caller.file
                    );
                    Problem::at(&copy.file, 1, format!("{cause}; {CURE}"))
                }
                _ => {
                    let line = caller.source[..at].matches('\n').count() as u32 + 1;
                    let cause =
                        format!("`{module}` has no `{function}` for this copy of a stock script to call");
                    Problem::at(&caller.file, line, format!("{cause}; {CURE}"))
                }
            });
        }
    }
    Ok(())
}

/// Leaves out the stock scripts that only a script which the project has replaced would require.
fn in_use(scripts: &[Script]) -> Vec<&Script> {
    let is_root = |it: &&Script| {
        it.may_be_old
            || it.module == "loop"
            || ["planners.", "+"].iter().any(|start| it.module.starts_with(start))
    };
    let (mut used, mut rest): (Vec<_>, Vec<_>) = scripts.iter().partition(is_root);
    let mut next = 0;
    while let Some(&script) = used.get(next).filter(|_| scripts.iter().any(|it| it.may_be_old)) {
        used.extend(rest.extract_if(.., |it| script.source.contains(&format!("\"{}\"", it.module))));
        next += 1;
    }
    used
}

struct Call<'a> {
    module: &'a str,
    function: &'a str,
    at: usize,
}

/// Each `name.function(` after a `local name = require("module")`, unless it is in doubt: the name may be another
/// variable's too, or the script may look for the function before it calls it.
fn calls<'a>(outline: &'a Outline<'a>) -> Vec<Call<'a>> {
    let words: Vec<_> = outline.words.iter().map(|word| word.text).chain(["", "", ""]).collect();
    let mut calls = Vec::new();
    for statement in &outline.statements {
        let ["local", name, "=", "require", "(", module, ")"] = outline.code(&statement.span)[..] else {
            continue;
        };
        let is_a_use =
            |&place: &usize| words[place] == name && ![".", ":"].contains(&words[place.max(1) - 1]);
        let uses: Vec<_> = (0..outline.words.len()).filter(is_a_use).collect();
        if uses.iter().filter(|&&place| words[place + 1] != ".").count() > 1 {
            continue;
        }
        let is_looked_for =
            |function: &str| uses.iter().any(|&it| words[it + 2] == function && words[it + 3] != "(");
        for &place in &uses {
            if let [_, ".", function, "("] = words[place..place + 4]
                && !is_looked_for(function)
            {
                calls.push(Call {
                    module: module.trim_matches(['"', '\'']),
                    function,
                    at: outline.words[place].start,
                });
            }
        }
    }
    calls
}
