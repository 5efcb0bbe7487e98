//! The two tasks of a graph that change which mind is in which body. Either would lead round the manifest.

use crate::methods::game::Game;
use crate::methods::node::Node;

/// Each use of them that a mod has written in a mind and may not, and why.
pub fn refusals<'a>(
    tree: &'a Node,
    game: &Game,
    is_mods: &dyn Fn(&str) -> bool,
    is_open: &dyn Fn(&str) -> bool,
) -> Vec<(&'a Node, String)> {
    let is_new = |node: &&Node| node.origin.file.as_deref().is_some_and(is_mods);
    let refusal = |node: &'a Node| {
        let (task, mind) = (node.child("task")?, node.at("args.mind"));
        match task.leaf().as_text()? {
            "possess" if is_new(&task) => Some((
                task,
                "`possess` would put out another agent's mind, so it needs `mods.scripts`".into(),
            )),
            "become" => {
                let written = mind.filter(is_new).or(Some(task).filter(is_new))?;
                let message =
                    "a mod's `become` must name, in quotes, one of its own minds or of `mods.minds`";
                (!mind?.leaf().as_text().is_some_and(is_open)).then(|| (written, message.into()))
            }
            _ => None,
        }
    };
    tree.entries_at("plan.nodes")
        .filter(|_| !game.mods.scripts)
        .filter_map(|(_, node)| refusal(node))
        .collect()
}
