//! One tick: gather a frame, leave out whatever is wrong in it, and pass on the reply.

use std::collections::BTreeSet;

use godot::prelude::*;
use hotwit::{Error, Frame, Host, Reply, Result};

use super::body::Reading;
use super::news::News;
use super::{Complaint, HotwitHost, complaint};
use crate::{living, path_of};

/// A frame, in the parts that can be left out one by one.
#[derive(Default)]
struct Parts {
    readings: Vec<Reading>,
    departed: Vec<u64>,
    news: Vec<News>,
    /// What is wrong with nodes, which is likely to be wrong on the next tick too.
    complaints: BTreeSet<Complaint>,
    refused_news: Vec<Complaint>,
}

#[godot_api(secondary)]
impl HotwitHost {
    /// Advances the agents by `delta` seconds. If a breakpoint holds that, it gives `false`, and the node finishes it later.
    #[func(gd_self)]
    pub fn tick(mut this: Gd<Self>, delta: f64) -> bool {
        let is_ready = match this.bind().is_ticking {
            true => Err(Error::refused("a tick is under way already")),
            false if !(0.0..f64::INFINITY).contains(&delta) => {
                Err(Error::refused(format!("delta is {delta}; expected a number of seconds, 0 or more")))
            }
            false => Ok(()),
        };
        if Self::check(&this, "tick", is_ready.and_then(|()| Self::with_core(&this, |_| Ok(())))).is_none() {
            return false;
        }
        this.bind_mut().is_ticking = true;
        let has_ticked = Self::step(&this, delta).is_some();
        if this.is_instance_valid() {
            this.bind_mut().is_ticking = false;
        }
        has_ticked
    }
}

impl HotwitHost {
    fn step(this: &Gd<Self>, dt: f64) -> Option<()> {
        Self::start_operates(this);
        Self::install_hooks(this);
        let mut parts = Self::gather(this)?;
        let reply = Self::with_core(this, |core| parts.offer(&mut core.host, dt)).transpose();
        let Some(reply) = reply else {
            living(this)?.bind_mut().news.splice(..0, parts.news);
            parts.refused_news.iter().for_each(|complaint| Self::complain(this, complaint));
            Self::stand(this, dt);
            return None;
        };
        let known = {
            let mut node = living(this)?;
            let mut node = node.bind_mut();
            if let Ok(reply) = &reply {
                node.roster.told.retain(|id, _| parts.departed.binary_search(id).is_err());
                node.roster.told.extend(parts.readings.into_iter().map(|it| (it.id, it.told)));
                node.operates.take_in(reply);
            }
            std::mem::replace(&mut node.roster.complaints, parts.complaints.clone())
        };
        Self::go_on(this);
        for complaint in parts.complaints.difference(&known).chain(&parts.refused_news) {
            Self::complain(this, complaint);
        }
        Self::check(this, "tick", reply).map(|reply| Self::dispatch(this, &reply))
    }

    fn gather(this: &Gd<Self>) -> Option<Parts> {
        let mut parts = Parts { departed: living(this)?.bind().roster.departed(), ..<_>::default() };
        let nodes = this.bind().roster.nodes.clone();
        for (id, nodes) in nodes {
            let Some(node) = living(&nodes[0]).filter(|node| node.is_inside_tree()) else { continue };
            let taken = |other| format!("{}: fixed_id {id} belongs to {}", path_of(other), path_of(&node));
            parts.complaints.extend(nodes[1..].iter().map(|other| (taken(other), Vec::new())));
            let takes_over = parts.departed.binary_search(&id).is_ok();
            let told = living(this)?
                .bind()
                .roster
                .told
                .get(&id)
                .filter(|_| !takes_over)
                .cloned()
                .unwrap_or_default();
            let pixels_per_metre = this.bind().pixels_per_metre;
            match Reading::new(id, &node, told, pixels_per_metre) {
                Ok(mut reading) => {
                    if takes_over {
                        reading.body = reading.body.anew();
                    }
                    parts.readings.push(reading);
                }
                Err(error) => drop(parts.complaints.insert(complaint(&path_of(&node), error))),
            }
        }
        parts.news = std::mem::take(&mut living(this)?.bind_mut().news);
        Some(parts)
    }
}

impl Parts {
    /// Gives nothing while a breakpoint holds the frame.
    fn offer(&mut self, host: &mut Host, dt: f64) -> Result<Option<Reply>> {
        let attempt = |host: &mut Host, frame: Frame| {
            #[cfg(feature = "editor")]
            if host.is_held_at(&frame) {
                return Ok(None);
            }
            host.tick(&frame).cloned().map(Some)
        };
        attempt(host, self.frame(dt)).or_else(|_| {
            self.sift(host);
            attempt(host, self.frame(dt))
        })
    }

    fn frame(&self, dt: f64) -> Frame {
        let mut frame = Frame::new(dt);
        for reading in &self.readings {
            frame.set.push(reading.body.clone());
            if let Some(casting) = &reading.casting {
                frame.merge(casting.clone());
            }
        }
        frame.remove.clone_from(&self.departed);
        for news in &self.news {
            frame.merge(news.frame.clone());
        }
        frame
    }

    /// The host refuses a frame whole, and one bad node must not stop the others.
    fn sift(&mut self, host: &mut Host) {
        self.readings.retain_mut(|reading| {
            let of_body = host.check(&Frame::default().with(reading.body.clone())).err();
            let of_casting = reading.casting.as_ref().and_then(|casting| host.check(casting).err());
            if of_casting.is_some() {
                reading.withhold_casting();
            }
            let is_sound = of_body.is_none();
            self.complaints.extend(
                of_body.into_iter().chain(of_casting).map(|it| complaint(&path_of(&reading.node), it)),
            );
            is_sound
        });
        self.news.retain(|news| {
            let fault = host.check(&news.frame).err();
            fault.map(|fault| self.refused_news.push(complaint(&news.from, fault))).is_none()
        });
    }
}
