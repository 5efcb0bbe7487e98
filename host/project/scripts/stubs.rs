//! What lua-language-server needs of a stock script: its tables, and its functions without their bodies.

use super::module_of;
use super::outline::Outline;

pub fn stub(path: &str, source: &str) -> Option<String> {
    let outline = Outline::read(source)?;
    let mut bodies: Vec<_> = outline.bodies.iter().map(|body| (body.clone(), " ".to_owned())).collect();
    bodies.sort_by_key(|(body, _)| body.start);
    Some(format!("---@meta {}\n{}", module_of(path), outline.replacing(bodies)))
}
