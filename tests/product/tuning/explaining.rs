//! What tuning says of itself.

use super::stand_in::{HUNT, MARGIN, Yard, likes_meals};
use crate::fixture::hotwit;

#[test]
fn it_names_the_one_thing_that_is_liked_and_what_the_weights_do_about_it() {
    let yard = Yard::new();
    let best = yard.tune("default", 20, likes_meals);
    let (likes, shifts, effects) =
        (&best.explanation.likes, &best.explanation.shifts, &best.explanation.effects);
    assert_eq!((&*likes[0].words, &*likes[0].help), ("more meals", "Mice eaten."));
    assert!(likes[0].sureness.ends_with("sure"), "{likes:?}");
    assert!(likes[1..].iter().all(|other| other.chance < 0.5), "{likes:?}");
    assert_eq!(likes[0].scored.len(), 20);
    assert!(shifts.iter().any(|it| it.path == HUNT && it.gives[0] == "raises meals"), "{shifts:?}");
    assert!(
        effects.iter().any(|it| it.metric == "meals" && it.is_clear && it.to > it.from + 3.0),
        "{effects:?}"
    );
    assert!(
        best.advice.as_ref().is_some_and(|advice| advice.contains("unlikely to help")),
        "{:?}",
        best.caveat
    );

    let told = String::from_utf8(hotwit(yard.folder.path(), &["tune", "explain", "cat"]).stdout).unwrap();
    assert!(told.contains("You like more meals") && told.contains("5 ┤") && told.contains(HUNT), "{told}");
}

#[test]
fn a_taste_for_an_amount_is_told_as_one_and_early_on_more_scores_are_asked_for() {
    let (yard, taste) =
        (Yard::new(), |metrics: &hotwit::record::Metrics| 5.0 - (metrics["naps"] - 6.0).abs());
    assert_eq!(yard.tune("default", 3, taste).advice, None);
    let words = yard.tune("default", 11, taste).explanation.likes.swap_remove(0).words;
    let amount: f64 = words.strip_prefix("naps at about ").expect(&words).parse().unwrap();
    assert!((amount - 6.0).abs() < 1.0, "{words}");
}

#[test]
fn scores_that_follow_no_metric_are_noticed_and_still_followed() {
    let mut yard = Yard::new();
    // A game that never repeats itself, so that no probe can rule the weight out.
    yard.repeats = false;
    for _ in 0..14 {
        let (id, run) = yard.show("default");
        yard.goal("default").rate(&id, &run, (1.0 + 4.0 * run.weights[MARGIN]).round()).unwrap();
    }
    let best = yard.best("default");
    assert!(best.caveat.as_ref().is_some_and(|caveat| caveat.contains("no metric measures")), "{best:?}");
    assert_eq!(best.explanation.likes[0].words, format!("a higher {MARGIN}"));
    assert!(best.values[MARGIN].as_number() > Some(0.8), "{best:?}");
}
