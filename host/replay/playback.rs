//! A stored run, played again from its frames or, if it is a sample game's, from its setup.

use super::Replay;
#[cfg(feature = "games")]
use crate::games::{Match, Setup};
use crate::runtime::profile::Profile;
use crate::runtime::record::Run;
use crate::{Error, Frame, Host, Project, Result, Values};

pub(crate) struct Playback<'a> {
    pub replay: Replay<'a>,
    /// Up to the first difference, it makes the very frames that it made before.
    #[cfg(feature = "games")]
    pub game: Option<Match>,
}

impl Run {
    /// Replays it under the project's files as they are now, with these values on top, to see where the time goes.
    pub fn profile(&self, project: &Project, values: &Values) -> Result<Profile> {
        let mut playback = Playback::new(self, project, Some(values))?;
        // Compiling and spawning happen once, and would be blamed on the mean tick.
        playback
            .skip(self.recording.as_ref().map_or(0, |it| ((it.steps.end - it.steps.start) / 2).min(10)))?;
        playback.host().set_profiling(true);
        while playback.step()? {}
        playback.host().profile().ok_or_else(|| Error::refused("nothing was profiled"))
    }
}

impl<'a> Playback<'a> {
    /// Under today's files and these values or, with `None`, just as it was.
    pub fn new(run: &'a Run, project: &Project, values: Option<&Values>) -> Result<Self> {
        let recording = run.recording.as_ref();
        let recording =
            recording.ok_or_else(|| Error::refused("this run was not recorded, so it cannot be replayed"))?;
        let mut replay = match values {
            Some(_) => Replay::new(recording, project)?,
            None => Replay::as_recorded(recording, project)?,
        };
        let values = values.cloned().unwrap_or_default();

        #[cfg(feature = "games")]
        if let Some(mut setup) = Setup::of(run) {
            if !values.is_empty() {
                project.settings(&setup.game, &setup.presets, &values)?;
            }
            setup.values.extend(values);
            let game = Match::new(&setup)?;
            game.begin_run(replay.host())?;
            return Ok(Self { replay, game: Some(game) });
        }
        if !recording.has_frames() && !replay.is_over() {
            return Err(Error::refused(
                "this run did not keep its frames, so only its own game can replay it",
            ));
        }
        replay.set(&values)?;
        Ok(Self {
            replay,
            #[cfg(feature = "games")]
            game: None,
        })
    }

    pub fn host(&mut self) -> &mut Host {
        self.replay.host()
    }

    /// Gives the host what came before the next frame, and gives that frame.
    pub fn next_frame(&mut self) -> Result<Option<Frame>> {
        if self.replay.is_over() {
            return Ok(None);
        }
        self.replay.give_inputs()?;
        #[cfg(feature = "games")]
        if let Some(game) = &mut self.game {
            return Ok(game.next_frame(self.replay.host()).cloned());
        }
        self.replay.next_frame()
    }

    /// Gives false once there are no more steps.
    pub fn step(&mut self) -> Result<bool> {
        let Some(frame) = self.next_frame()? else { return Ok(false) };
        self.replay.tick(&frame).map(|_| true)
    }

    pub fn skip(&mut self, steps: u64) -> Result<()> {
        (0..steps).try_for_each(|_| self.step().map(drop))
    }
}
