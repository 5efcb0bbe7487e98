//! The editor: a page in a browser that shows a running host, and changes it.
//!
//! A game serves it with [`Host::serve_editor`]. A [`Session`] launches a game in it.
//!
//! The page asks, and worker threads answer from what the game's thread has left on the desk. The game's thread
//! never waits for the page, except at a breakpoint, which is [between two ticks](Host::is_held_at).

mod attendant;
mod breakpoints;
mod calls;
mod desk;
mod errand;
mod evaluate;
mod game;
mod history;
mod methods;
mod past;
mod server;
mod session;
mod takes;
mod view;

pub use game::Relay;
pub use session::Session;

use crate::{Host, Result};

impl Host {
    /// Serves the editor on this machine's loopback, for as long as the host lives, and gives its address. Port 0
    /// is any that is free. Whoever has the address can change the project's files, so show it only to its user.
    ///
    /// The host watches its files from here on, and the agent that the page selects appears in
    /// [`Reply::trace`](crate::Reply::trace).
    ///
    /// ```
    /// let mut host = hotwit::Host::new(&hotwit::Project::stock()?, 1)?;
    /// println!("the editor is at {}", host.serve_editor(0)?);
    /// # Ok::<(), hotwit::Error>(())
    /// ```
    pub fn serve_editor(&mut self, port: u16) -> Result<String> {
        let mut attendant = attendant::Attendant::new(self, port, false)?;
        let address = attendant.address().to_owned();
        self.attach(Box::new(move |host, ticked| attendant.attend(host, None, ticked)));
        Ok(address)
    }

    /// Lets the editor work while the game is paused and does not tick. Each tick does this by itself.
    pub fn attend_editor(&mut self) {
        self.attend(false);
    }
}
