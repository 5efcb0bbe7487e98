//! A three-way merge of lines, in which two changes that only touch each other do not conflict.

const OURS: &str = "<<<<<<< ours\n";
const ORIGINAL: &str = "||||||| original\n";
const THEIRS: &str = "=======\n";
const END: &str = ">>>>>>> theirs\n";

/// The error has the text with its conflicts marked.
pub fn merge(base: &str, own: &str, today: &str) -> Result<String, String> {
    let marked = match diffy::merge(base, own, today) {
        Ok(merged) => return Ok(merged),
        Err(marked) => marked,
    };
    let mut parts = marked.split(OURS);
    let mut merged = parts.next().unwrap_or_default().to_owned();
    let mut is_clean = true;
    for part in parts {
        let settled = settle(part);
        is_clean &= settled.is_some();
        merged += &settled.unwrap_or_else(|| format!("{OURS}{part}"));
    }
    if is_clean { Ok(merged) } else { Err(merged) }
}

/// A text with marked conflicts, with all of them settled for ours, and then for theirs.
#[cfg(feature = "editor")]
pub fn settled(marked: &str) -> [String; 2] {
    [true, false].map(|is_for_ours| {
        let side = |part: &str| {
            let (ours, rest) = part.split_once(ORIGINAL)?;
            let (theirs, after) = rest.split_once(THEIRS)?.1.split_once(END)?;
            Some([if is_for_ours { ours } else { theirs }, after].concat())
        };
        marked.split(OURS).map(|part| side(part).unwrap_or_else(|| part.into())).collect()
    })
}

/// Joins the two sides of a conflict, if one has left the start of the original alone and the other its end.
fn settle(conflict: &str) -> Option<String> {
    let (ours, rest) = conflict.split_once(ORIGINAL)?;
    let (original, rest) = rest.split_once(THEIRS)?;
    let (theirs, after) = rest.split_once(END)?;
    let [ours, original, theirs] =
        [ours, original, theirs].map(|it| it.split_inclusive('\n').collect::<Vec<_>>());
    let joined = (0..=original.len()).find_map(|cut| {
        let (start, end) = original.split_at(cut);
        [(&theirs, &ours), (&ours, &theirs)].into_iter().find_map(|(early, late)| {
            Some([early.strip_suffix(end)?, late.strip_prefix(start)?].concat().concat())
        })
    });
    Some(joined? + after)
}
