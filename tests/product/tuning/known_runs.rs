//! Runs that have been played are kept, for as long as the game stays the same.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use hotwit::record::Metrics;
use hotwit::tuning::{Aim, Goal, Playable, Player, Tuner};
use hotwit::{Project, Result, Value, Values};

use super::commands::{cut_the_search, done};
use super::stand_in::HUNT;
use crate::fixture::{cat_folder, hotwit};

/// Its meals are ten times a weight, times a balance that its setup does not show.
#[derive(Default)]
struct Balanced {
    balance: AtomicU64,
    noise: f64,
    played: AtomicU64,
}

impl Playable for Balanced {
    fn setup(&self) -> Value {
        Value::Nil
    }

    fn can_change_unseen(&self) -> bool {
        true
    }

    fn player(&self, _: &Project, _: &[String]) -> Result<Box<dyn Player + '_>> {
        Ok(Box::new(self))
    }
}

impl Player for &Balanced {
    fn play(&mut self, values: &Values, _: u64) -> Result<Metrics> {
        let luck = (self.played.fetch_add(1, Relaxed) * 37 % 101) as f64 / 50.0 - 1.0;
        let weight = values.get(HUNT).and_then(Value::as_number).unwrap_or(1.0);
        Ok([("meals".into(), 10.0 * weight * self.balance.load(Relaxed) as f64 + self.noise * luck)].into())
    }
}

fn aiming_at_15(folder: &tempfile::TempDir) -> Goal {
    let mut goal = Goal::open(&Project::open(folder.path()).unwrap(), "cat", "default").unwrap();
    goal.aim([("meals".into(), Aim::Target(15.0))].into()).unwrap();
    goal
}

#[test]
fn a_game_that_has_changed_is_searched_afresh_and_one_that_has_not_is_left_alone() {
    for noise in [0.0, 1.0] {
        let (folder, game) = (cat_folder(), Balanced { noise, ..Balanced::default() });
        let goal = aiming_at_15(&folder);
        let best = || Tuner::new(&goal).playing(&game).recommend().unwrap().values[HUNT].as_number().unwrap();
        for balance in [1, 2] {
            game.balance.store(balance, Relaxed);
            let weight = best();
            assert!((10.0 * weight * balance as f64 - 15.0).abs() < 1.0, "{weight} at {balance}");
            let before = game.played.load(Relaxed);
            assert!(best() == weight && game.played.load(Relaxed) - before <= 12);
        }
    }
}

#[test]
fn a_search_that_is_stopped_goes_on_where_it_was() {
    let search = |stop_at| {
        let (folder, game) = (cat_folder(), Balanced { balance: 1.into(), ..Balanced::default() });
        let (goal, stop) = (aiming_at_15(&folder), AtomicBool::new(false));
        let first = Tuner::new(&goal)
            .playing(&game)
            .until(&stop)
            .on_progress(|it| stop.store(it.played >= stop_at, Relaxed));
        assert_eq!(first.recommend().is_err(), stop_at == 150);
        (Tuner::new(&goal).playing(&game).recommend().unwrap().values, game.played.load(Relaxed))
    };
    assert_eq!(search(150), search(usize::MAX));
}

#[test]
fn no_flag_is_ignored_the_game_is_heard_and_undo_brings_back_a_score() {
    let folder = cat_folder();
    let at = folder.path();
    cut_the_search(
        at,
        "plan.first_sets = 2; plan.first_replays = 1; plan.runs_per_set = 1; plan.generations = 0",
    );
    let said = |line: &str| String::from_utf8(hotwit(at, &Vec::from_iter(line.split(' '))).stderr).unwrap();
    assert!(said("tune next cat --scene barn").contains("are for a sample game"));
    assert!(said("tune auto cat --seed 3").contains("takes no --seed"));

    let game = std::fs::read_to_string(at.join("play.py")).unwrap();
    std::fs::write(at.join("play.py"), game + "print('Miaow')\n").unwrap();
    let heard = said("tune next cat");
    assert!(heard.contains("Miaow") && !heard.contains("metrics"), "{heard}");

    for line in ["rate last 2", "rate last 3", "rate last 5"] {
        done(at, line);
    }
    for stars in [Some(3.0), Some(2.0), None] {
        done(at, "tune undo cat");
        let goal = Goal::open(&Project::open(at).unwrap(), "cat", "default").unwrap();
        assert_eq!(goal.last_judgement().and_then(|it| goal.stars(&it.key())), stars);
    }
}
