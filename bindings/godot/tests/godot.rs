//! Plays each file of `stories/` in a real, headless Godot. `GODOT` is the path of its program.

mod game;

use game::Game;

macro_rules! stories {
    ($($(#[$only:meta])* $name:ident,)*) => {$(
        #[test]
        $(#[$only])*
        fn $name() {
            Game::new().play(stringify!($name), &[]);
        }
    )*};
}

stories! {
    frames,
    operates,
    mistakes,
    presets,
    hooks,
    snapshots,
    squads,
    reload,
    demo,
    ready_made,
    manor,
    #[cfg(feature = "editor")]
    saves,
    #[cfg(feature = "editor")]
    scores,
    #[cfg(feature = "editor")]
    editor,
    #[cfg(not(feature = "editor"))]
    shipping,
}

#[test]
fn the_inspector_in_godots_editor_offers_minds_and_presets() {
    let game = Game::new();
    game.create_minds();
    game.play("inspector", &["--editor"]);
}

#[test]
fn an_export_carries_its_minds_as_a_pack() {
    let game = Game::new();
    game.create_minds();
    game.export().play("exported", &["--main-pack", "game.pck"]);
}

#[test]
#[should_panic(expected = "FAILED test_fails: expected 2, and got 1")]
fn a_story_that_goes_wrong_fails_its_test() {
    Game::new().play("broken_on_purpose", &[]);
}
